"""The same job in other systems: which lines each step lights, and where the pages offer them."""

import pytest
from tabs import Visit, node

from mrviz.model.limits import Refusal
from mrviz.teach.lesson_file import read_lesson
from mrviz.views.listings import folder_of, jobs_with_listings, listing
from mrviz.views.view import SYSTEMS

WIDEST = 56  # player/listing.css fits this many characters in a line


def lines_of(file):
    return ["".join(text for _, text in pieces) for pieces in file["source"]]


def lit(job, system, step):
    shown = listing(job, system)
    lines = [line.strip() for file in shown["files"] for line in lines_of(file)]
    return [lines[number - 1] for number in shown["steps"][step]["lines"]]


def offered(visit):
    return node(visit.screen, "figure").data["listings"]


@pytest.mark.parametrize("job", jobs_with_listings())
def test_every_file_is_shown_whole_in_lines_that_fit(job):
    shown = {f["name"]: lines_of(f) for system in SYSTEMS for f in listing(job, system)["files"]}
    programs = [path for path in folder_of(job).glob("*.*") if path.name != "steps.toml"]
    assert shown == {path.name: path.read_text("utf-8").splitlines() for path in programs}
    assert [line for lines in shown.values() for line in lines if len(line) > WIDEST] == []


@pytest.mark.parametrize("job", jobs_with_listings())
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_step_with_no_lines_says_why(job, system):
    reasons = "by itself", "has no", "does not"
    for name, step in listing(job, system)["steps"].items():
        assert step["lines"] == sorted(set(step["lines"])), name
        assert step["lines"] or any(reason in step["note"] for reason in reasons), name
    assert lit(job, system, "map") and lit(job, system, "reduce")


def test_a_step_lights_its_lines_in_every_file():
    assert lit("word-count", "streaming", "map") == [
        "for line in sys.stdin:",
        "for word in line.split():",
        'print(f"{word}\\t1")',
        '-mapper "python3 mapper.py" \\',
    ]
    group = lit("secondary-sort", "java", "group")
    assert group[0] == "public static class SameWord"
    assert group[-3:] == ["}", "}", "job.setGroupingComparatorClass(SameWord.class);"]
    assert lit("word-count", "mrjob", "combine-again")[0] == "def combiner(self, word, counts):"


def test_explore_keeps_the_system_in_its_address_and_from_job_to_job():
    visit = Visit("?job=word-count&show=code")
    assert offered(visit)["listing"] is None and "beside" not in visit.address
    assert "class WordCount" not in visit.text
    assert "beside=java" in visit.do("beside", "java").reload().address
    assert offered(visit)["listing"]["files"][0]["name"] == "WordCount.java"
    assert offered(visit.do("job", "letter-count")) is None
    assert offered(visit.do("job", "secondary-sort"))["listing"]["files"][0]["name"] == (
        "SecondarySort.java"
    )
    assert "beside" not in visit.do("beside", "").address


def test_a_link_with_an_unknown_system_says_so():
    visit = Visit("?job=word-count&show=code&beside=cobol")
    assert "beside takes streaming, mrjob, java, pyspark" in visit.text


def test_a_lesson_keeps_the_student_s_choice_through_its_phases():
    visit = Visit("course?lesson=word-count-five-ways")
    assert offered(visit)["chosen"] == "java" and "beside" not in visit.address
    visit.do("beside", "mrjob").press("Never").press("Now you try").press("Show me")
    assert offered(visit.reload())["chosen"] == "mrjob"
    assert offered(visit.press("Back to the answer"))["chosen"] == "mrjob"
    assert offered(visit.do("beside", "").reload())["listing"] is None


def test_the_first_lessons_offer_no_other_system():
    assert offered(Visit("course?lesson=why&part=3&show=code")) is None


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ('beside = "cobol"', "Use one of: streaming, mrjob, java, pyspark"),
        ('beside = "java"\nrun = { job = "join" }', "have listings: secondary-sort, word-count"),
    ],
)
def test_a_lesson_file_is_told_what_beside_takes(part, message):
    with pytest.raises(Refusal, match=message):
        read_lesson("own.toml", f'format = 1\ntitle = "Own"\n[[part]]\n{part}'.encode())
