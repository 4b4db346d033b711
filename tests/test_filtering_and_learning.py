"""The jobs that filter and learn, each against an independent calculation."""

import json
import math
import random
import re
import sqlite3
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from support import scenario, zipf

import mrviz
from mrviz.cli import main
from mrviz.engine.constants import with_constants
from mrviz.engine.pipeline import run
from mrviz.engine.rounds import output_pairs
from mrviz.jobs import bloom_join
from mrviz.model.limits import Refusal
from mrviz.model.scenario import InputFile
from mrviz.model.trace import rounds_of
from mrviz.teach.questions import gradient_step
from mrviz.views.figure.story import build_story
from mrviz.views.view import start_view

CUT_UP = {"reducers": 3, "split_lines": 7, "spill_every": 5, "ties": "shuffled"}
each_setting = pytest.mark.parametrize("settings", [{}, CUT_UP], ids=["whole", "cut up"])


def ran(job, files=None, settings=None, **constants):
    """Run a job on one text, on several by name, or else on its sample."""
    given = scenario(job, "", **settings or {}) if files is not None else scenario(job)
    if files is not None:
        texts = files if isinstance(files, dict) else {"in.txt": files}
        given = replace(given, files=tuple(InputFile(n, t.encode()) for n, t in texts.items()))
    source = with_constants(given.job.source, tuple((n, str(v)) for n, v in constants.items()))
    made = run(replace(given, job=replace(given.job, source=source)))
    assert made.failure is None
    return made


def pairs(made):
    return list(output_pairs(rounds_of(made)[-1]))


def kept(made):
    return sorted("".join(made.outputs.values()).splitlines())


def csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def test_grep_on_its_sample():
    assert kept(ran("grep")) == ["ERROR disk", "ERROR fan", "ERROR net"]


@pytest.mark.parametrize("pattern", [r"w7\b", "^w1 ", r"(w\d+) \1$", "nothing"])
def test_grep_keeps_the_matching_lines(pattern):
    text = zipf(3000, per_line=3)
    made = ran("grep", text, {"reducers": 0, "split_lines": 90}, PATTERN=pattern)
    assert kept(made) == sorted(m[0] for m in re.finditer(f"(?m)^.*?(?:{pattern}).*$", text))
    assert bool(kept(made)) == (pattern != "nothing")


def test_a_pattern_from_a_browser_runs_only_in_the_sandbox():
    view = start_view("grep")
    assert not view.scenario.job.sandboxed
    assert view.with_settings({"PATTERN": "WARN"}).scenario.job.sandboxed


def sampled(rate, **settings):
    text = "".join(f"{n}\n" for n in range(4000))
    return list(map(int, kept(ran("random-sample", text, {"reducers": 0} | settings, RATE=rate))))


@pytest.mark.parametrize("rate", [0, 1, 25, 80, 100])
def test_a_sample_takes_its_share_from_each_half_of_the_file(rate):
    lines, share = sampled(rate), rate / 100
    for half in (0, 1):
        count = sum(n // 2000 == half for n in lines)
        assert abs(count - 2000 * share) <= 4 * math.sqrt(2000 * share * (1 - share))


def test_a_sample_is_the_same_however_often_and_wherever_its_tasks_run():
    assert sampled(25) == sampled(25, seed=5) == sampled(25, split_size=999)
    assert set(sampled(25)) < set(sampled(30))


def test_equal_lines_and_equal_files_are_sampled_apart():
    made = ran("random-sample", dict.fromkeys("ab", "x\n" * 400), {"reducers": 0})
    first, second = ([bool(call.outputs) for call in calls] for calls in made.mapped)
    assert first != second and 60 < sum(first) < 140


def shop(customers=200, orders=1500):
    draw = random.Random(1)
    names = [(f"c{n}", f"name {n}") for n in draw.sample(range(5000), customers)]
    return names, [(f"c{draw.randrange(5000)}", f"item, {n}") for n in range(orders)]


@each_setting
@pytest.mark.parametrize(("bits", "hashes"), [(1, 2), (500, 1), (1000, 3), (100_000, 4)])
def test_a_bloom_filter_changes_the_shuffle_and_never_the_answer(settings, bits, hashes):
    names, orders = shop()
    database = sqlite3.connect(":memory:")
    for table, rows in ("c", names), ("o", orders):
        database.execute(f"create table {table} (id, text)")
        database.executemany(f"insert into {table} values (?, ?)", rows)
    joined = database.execute("select c.text, o.text from c join o using (id)").fetchall()
    database.close()
    files = {"customers.csv": csv(names), "orders.csv": csv(orders)}
    made = ran("bloom-join", files, settings, BITS=bits, HASHES=hashes)
    assert joined and sorted(pairs(made)) == sorted(joined)

    last = made.rounds[-1]
    wasted, unwanted = last.job_counters["false positives"], len(orders) - len(joined)
    assert last.counters["REDUCE_INPUT_RECORDS"] == len(names) + len(joined) + wasted
    assert last.job_counters["dropped"] == unwanted - wasted
    in_theory = (1 - math.exp(-hashes * len(names) / bits)) ** hashes
    assert wasted / unwanted == pytest.approx(in_theory, abs=0.04)


def test_the_false_positive_that_the_lesson_names():
    assert bloom_join.bits("c9") == [1, 4]
    assert 1 in bloom_join.bits("c2") and 4 in bloom_join.bits("c1")


def test_naive_bayes_on_its_sample_by_pencil():
    """Each label has half of the messages, and 5 words. There are 5 different words."""
    by_pencil = {"spam": 1 / 2 * 4 / 10 * 1 / 10, "ham": 1 / 2 * 1 / 10 * 3 / 10}
    assert {k: math.exp(v) for k, v in pairs(ran("naive-bayes"))} == pytest.approx(by_pencil)


@each_setting
def test_naive_bayes_against_exact_fractions(settings):
    draw = random.Random(2)
    rows = [(draw.choice("aaabbc"), line) for line in zipf(400, per_line=5).splitlines()]
    vocabulary, expected = {word for _, text in rows for word in text.split()}, {}
    for label in "abc":
        texts = [text for one, text in rows if one == label]
        words, chance = " ".join(texts).split(), Fraction(len(texts), len(rows))
        for word in ("w1", "w2", "w1", "w9"):
            chance *= Fraction(words.count(word) + 1, len(words) + len(vocabulary))
        expected[label] = math.log(chance)
    made = ran("naive-bayes", csv(rows), settings, MESSAGE="W1, w2 * unseen w1 w9!")
    assert dict(pairs(made)) == pytest.approx(expected)


@each_setting
def test_gradient_descent_takes_numpy_s_steps_to_the_least_squares_line(settings):
    draw = np.random.default_rng(4)
    x = draw.normal(size=30).round(3)
    y = (2 * x - 1 + draw.normal(size=30)).round(3)
    made = ran("gradient-descent", csv(zip(x, y)), settings, STEP=0.02, ROUNDS=30)
    a, line = np.column_stack([x, np.ones(30)]), np.zeros(2)
    for one in made.rounds:
        misses = a @ line - y
        line -= 0.02 * a.T @ misses
        assert one.job_counters["error, in billionths"] / 1e9 == pytest.approx(misses @ misses)
        assert dict(output_pairs(one)) == pytest.approx({"slope": line[0], "intercept": line[1]})
    assert len(made.rounds) == 30 and np.allclose(line, np.linalg.lstsq(a, y, rcond=None)[0])


def test_the_picture_has_each_round_s_line_and_hides_an_answer():
    made = ran("gradient-descent")
    first, second, *_ = states = build_story(made)["picture"]["states"]
    assert [first[when]["equation"] for when in ("before", "after")] == [
        "y = 0x + 0",
        "y = 1.3x + 1.2",
    ]
    assert second["before"] == first["after"] and not any(one["is_worse"] for one in states)
    (hidden,) = build_story(made, stop="group", round=0)["picture"]["states"]
    assert hidden["after"] is None


@pytest.mark.parametrize(
    ("text", "step"),
    [(None, 0.3), (None, 0.5), (None, 10), ("1700000000,250000\n1800000000,310000\n", 0.1)],
)
def test_too_large_a_step_ends_with_a_warning_and_a_picture(text, step):
    made = ran("gradient-descent", text, STEP=step, ROUNDS=50)
    picture = build_story(made)["picture"]
    json.dumps(picture, allow_nan=False)
    assert len(made.rounds) < 50 and picture["states"][-1]["is_worse"]


def test_only_a_growing_error_is_warned_of(capsys):
    for step, is_warned in (0.2, False), (0.3, True):
        main(["run", "gradient-descent", "--set", f"STEP={step}"])
        assert ("Make STEP smaller" in capsys.readouterr().err) == is_warned


@pytest.mark.parametrize("seed", range(12))
def test_the_practice_question_by_pencil(seed):
    asked = gradient_step.make(random.Random(seed))
    points = [tuple(map(int, line.split(","))) for line in asked.given]
    step = Fraction(re.search(r"subtracts (\S+)", asked.text)[1])
    total = sum(x * y if "is the slope" in asked.text else y for x, y in points)
    assert Fraction(asked.answer) == step * total
    assert asked.is_right(f"{float(step * total):.3f}") and not asked.is_right(f"-{asked.answer}")


# A user's own files. In their text, " / " stands for a line break.


def own(job, text, **options):
    result = mrviz.run(job, text={"in.csv": text.replace(" / ", "\n") + "\n"}, **options)
    assert result.error is None
    return sorted("".join(result.outputs.values()).splitlines())


INBOX = [
    ("spam", "win cash"),
    ("ham", "lunch now"),
    ("spam", "win now win"),
    ("ham", "cash for lunch"),
]


@pytest.mark.parametrize(
    ("titles", "form"),
    [
        ("", "{0} {1}"),
        ("", "{0}\t{1}"),
        ("", '{0}\t"{1}, ;'),
        ("", "{1},{0}"),
        ("", "{0};{1}, !"),
        ("", '"{1}, !",{0}'),
        ("label,text / ", "{0},{1}, !"),
        ("label text / ", "{0} {1}"),
        ("v1,v2,,, / ", "{0},{1},,,"),
        ("id,Message,Category / ", "{2},{1},{0}"),
        ("My inbox / review;sentiment / ", '"{1}\n!";{0}'),
    ],
)
def test_messages_as_people_save_them(titles, form):
    text = titles + " / ".join(form.format(*row, n) for n, row in enumerate(INBOX))
    assert own("naive-bayes", text) == kept(ran("naive-bayes"))


def test_a_comma_in_some_messages_is_part_of_them():
    text = "spam,win, cash / ham,lunch now / spam,win,now,win / ham,cash for lunch"
    assert own("naive-bayes", text) == kept(ran("naive-bayes"))


def test_unknown_titles_are_asked_about():
    text = "Art,Inhalt / " + " / ".join(map(",".join, INBOX))
    with pytest.raises(Refusal, match="could be a title or data"):
        own("naive-bayes", text)
    assert own("naive-bayes", text, first_row=2) == kept(ran("naive-bayes"))


@pytest.mark.parametrize(
    "text",
    [
        "x,y / -1,1 / 0,2 / 1,4 / 2,5",
        "y;x / 1;-1 / 2;0 / 4;1 / 5;2",
        "id,x,y,z / 1,-1,1,9 / 2,0,2,7 / 3,1,4,8 / 4,2,5,1",
        "day\tsales / -1\t1 / 0\t2 / 1\t4 / 2\t5",
        "(-1, 1) / (0, 2) / (1, 4) / (2, 5)",
    ],
)
def test_points_as_people_save_them(text):
    assert own("gradient-descent", text) == kept(ran("gradient-descent"))


def test_two_of_many_columns_can_be_chosen():
    text = "a,b,c / 1,9,-1 / 2,7,0 / 4,8,1 / 5,1,2"
    assert own("gradient-descent", text, point_columns="c+a") == sorted(
        kept(ran("gradient-descent"))
    )


@pytest.mark.parametrize(
    ("job", "text", "cause"),
    [
        ("naive-bayes", "the cat sat / a dog ran / we all ate", "No column clearly holds"),
        ("naive-bayes", "win / cash / lunch", "only one column"),
        ("naive-bayes", 'label,text / "a,b",hi', "label 'a,b' holds a comma"),
        ("naive-bayes", "spam,17,win cash / ham,4,hi you / spam,9,win now", "text column"),
        ("gradient-descent", "5,2,3 / 4,5,6", "has 3 numbers.*x and then y"),
        ("gradient-descent", "5 / 4", "has 1 number"),
        ("gradient-descent", "x,y / 1,2 / 3,NA", "Row 3 .* NA is not a number"),
        ("gradient-descent", "x,y / 1,NA / 3,4", "Row 2 .* NA is not a number"),
        ("bloom-join", "c1,tea", "needs a file of customers"),
    ],
)
def test_input_that_cannot_be_read_is_refused_with_the_cause(job, text, cause):
    with pytest.raises(Refusal, match=cause):
        own(job, text)
