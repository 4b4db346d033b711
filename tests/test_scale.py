"""The first lesson's picture of much data on many machines."""

import re

import pytest
from tabs import Visit, drawn

from mrviz.cluster.scale import Scale
from mrviz.jobs.catalog import PACKAGE
from mrviz.model.limits import Refusal
from mrviz.teach.lesson_file import read_lesson
from mrviz.views.cluster.scale import scale_fact, scale_picture

WHY = (PACKAGE / "teach" / "lessons" / "01-why.toml").read_text("utf-8")


@pytest.mark.parametrize(
    ("scale", "share", "time", "how_often"),
    [
        # A million megabytes at 100 a second take 10,000 seconds, which is 2.78 hours.
        (Scale(1, 1), "1 terabyte", "2.8 hours", "never"),
        (Scale(1, 100, 1000), "10 gigabytes", "1.7 minutes", "every 10 days"),
        (Scale(1, 10_000, 100), "100 megabytes", "1 second", "100 times a day"),
        (Scale(1000, 1, 1000), "1,000 terabytes", "116 days", "every 1,000 days"),
        (Scale(100, 1000, 1000), "100 gigabytes", "17 minutes", "once a day"),
    ],
)
def test_the_arithmetic_is_that_of_a_pencil(scale, share, time, how_often):
    facts = [scale_fact(scale, name) for name in ("share", "time", "how-often")]
    assert facts == [share, time, how_often]


def test_each_failure_of_a_month_has_a_cross_on_a_machine_of_its_own():
    crosses = re.findall(r"M(\d+)\.1 (\d+)\.1", scale_picture(Scale(1, 1000, 500)))
    assert len(set(crosses)) == 60  # two a day
    assert all(int(x) < 50 and int(y) < 20 for x, y in crosses)


@pytest.mark.parametrize(
    ("part", "answer"), [(1, "<b>1.7 minutes</b>"), (2, "fails once a day"), (2, "about 30")]
)
def test_the_picture_hides_what_is_asked(part, answer):
    address = f"course?lesson=why&part={part}"
    assert answer not in drawn(address) and answer in drawn(address, ("answer", "1"))


def test_only_the_goals_sliders_move_and_a_link_keeps_them():
    tab = Visit("course?lesson=why&answer=1").do("scale.machines", "4").press("Now you try")
    tab.do("scale.lifetime", "1").do("scale.terabytes", "9").do("scale.terabytes", "2")
    assert tab.address == "course?lesson=why&answer=1&trying=1&terabytes=100"
    assert "100 terabytes of data on 100 machines" in drawn(f"{tab.address}&machines=7")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("machines = 100 }", "machines = 50 }", "scale: machines must be one of 1, 10, 100"),
        ("machines = 100 }", "disks = 100 }", "scale: There is no field 'disks'"),
        ('fact = "time"', 'fact = "calls"', "question.fact: A scale has no fact 'calls'"),
        ('"terabytes", "machines"]', '"lifetime"]', "goal.controls: Choose"),
    ],
)
def test_a_faulty_scale_names_its_field(old, new, complaint):
    with pytest.raises(Refusal, match=rf"^why\.toml, part 1, {complaint}"):
        read_lesson("why.toml", WHY.replace(old, new).encode())
