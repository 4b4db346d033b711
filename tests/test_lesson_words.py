"""The built-in lessons are written in short steps, and explain a term before they lean on it."""

import re

import pytest

from mrviz.teach.course import built_in_lessons

LESSONS = built_in_lessons()
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
NEW_TERM = re.compile(r"\*\*(.+?)\*\*")
TERMS = [
    *("Hadoop", "split", "map task", "partition", "shuffle", "part file", "partitioner", "hash"),
    *("skew", "hot key", "combiner", "composite key", "secondary sort", "grouping", "setup"),
    *("cleanup", "stripe", "round", "driver", "side file", "counter", "cluster", "block"),
    *("replica", "straggler", "attempt", "speculation", "spill", "Streaming"),
    *("master", "heartbeat", "timeout", "commit", "recovery", "name node", "deterministic"),
    *("SQL", "replication rate", "reducer size", "Bloom filter", "mrjob", "Spark"),
    *("associative", "commutative"),
]


def prose(text):
    """Replace code and facts by one word, so that `line.split()` is no use of the term split."""
    return re.sub(r"`.*?`|\{.*?\}", "code", text)


def texts_in_order():
    for lesson in LESSONS:
        for part in lesson.parts:
            asked, goal = part.question, part.goal
            reasons = [choice.why for choice in asked.choices]
            texts = *part.intro, asked.ask, *reasons, asked.explain, goal.text, goal.done
            yield from ((lesson.name, prose(text)) for text in texts)


@each_lesson
def test_an_intro_is_two_or_three_short_steps(lesson):
    for part in lesson.parts:
        assert 2 <= len(part.intro) <= 3
        assert len(prose(" ".join(part.intro)).split()) <= 66
        for step in map(prose, part.intro):
            assert len(step.split()) <= 30, step
            assert len(re.findall(r"[.?](?: |$)", step)) <= 2, step
            assert len(NEW_TERM.findall(step)) <= 1, step


@each_lesson
def test_an_explanation_is_short(lesson):
    for part in lesson.parts:
        assert len(prose(part.question.explain).split()) <= 45, part.question.explain


@pytest.mark.parametrize("term", TERMS)
def test_a_term_is_explained_where_the_course_first_uses_it(term):
    used = re.compile(rf"\b{term}s?\b", re.IGNORECASE)
    name, first = next(one for one in texts_in_order() if used.search(one[1]))
    assert any(map(used.fullmatch, NEW_TERM.findall(first))), f"{name}: {first}"
