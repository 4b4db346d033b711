"""A wrong answer is described key by key."""

import pytest

from mrviz.engine.pipeline import run
from mrviz.model.limits import APP
from mrviz.model.scenario import InputFile, Job, Scenario, Settings
from mrviz.teach.right_answer import RightAnswer
from mrviz.teach.wrong_answer import compare_by_key, difference


def writing(*pairs):
    """The trace of a job that writes just these pairs."""
    job = Job("fixed", f"def mapper(offset, line):\n    yield from {pairs!r}\n")
    return run(Scenario(job, (InputFile("input.txt", b"x\n"),), Settings(reducers=0)), APP)


def answer(*pairs):
    return RightAnswer.of(writing(*pairs), None, None)


@pytest.mark.parametrize(
    ("written", "right", "said"),
    [
        ([(2, 1), (4, 3.0)], [(4, 3), (2, 1)], ""),
        ([], [(4, 3)], "The job wrote nothing."),
        (
            [(4, 3)],
            [(12, 1)],
            "The key “12” is missing. The key “4” is not in the right answer.",
        ),
        (
            [("a b", 2), ("c", 5), ("d", 5)],
            [("a b", 1), ("c", 1), ("d", 1)],
            "The key “a b” has the value “2”, and should have “1”. "
            "The keys “c” and “d” have wrong values too.",
        ),
        ([(4.0, 2)], [(4, 3)], "The key “4” has the value “2”, and should have “3”."),
        ([("a", None)], [("a", 3)], "The key “a” has no value, and should have “3”."),
        ([(0, 1)], [(n, 1) for n in range(6)], "The keys “1”, “2”, “3” and 2 more are missing."),
        ([("a", 1), ("a", 1)], [("a", 1)], "The key “a” has a line too many, with the value “1”."),
        ([("a", 1)], [("a", 1), ("a", 2)], "The key “a” needs another line, with the value “2”."),
        (
            [("a 1", None)],
            [("a", 1)],
            "The job wrote “a 1”, but a tab must separate key and value.",
        ),
    ],
)
def test_a_message_names_the_keys_and_never_pairs_unrelated_ones(written, right, said):
    assert difference(writing(*written), answer(*right)) == said


def test_each_line_of_both_answers_stands_in_one_row():
    rows = compare_by_key(["z\t9", "b\t7", "a\t1.0"], answer(("a", 1), ("b", 2), ("c", 3)))
    assert rows == [
        ("right", "a\t1", "a\t1.0"),
        ("wrong", "b\t2", "b\t7"),
        ("missing", "c\t3", None),
        ("extra", None, "z\t9"),
    ]
