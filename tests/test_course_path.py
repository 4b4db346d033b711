"""The way through the course, and through a lecture."""

import re
from pathlib import Path

import pytest
from tabs import Visit, drawn, node, screen

from mrviz.teach.course import OWN_LESSONS, built_in_lessons
from mrviz.teach.exercise_file import exercises
from mrviz.teach.lecture import lectures

LESSON = (Path(__file__).parent / "stored" / "lesson-format-1.toml").read_text("utf-8")
LECTURE = (Path(__file__).parent / "stored" / "lecture-format-1.toml").read_text("utf-8")
OPENING = ["why/0", "why/1", "why/2"] + [
    f"{name}/{n}"
    for name in ("write-a-mapper", "write-a-reducer", "choose-the-key")
    for n in (0, 1)
]


def main_links(**stored):
    page = node(screen(("open.link", "course"), **stored), "course-start").html
    return re.findall(r'mv-main" href="\./(.*?)".*?>(.*?)<', page.replace("&amp;", "&"))


def finish(tab):
    return tab.press("Show the answer").press("Now you try").press("Show me")


@pytest.fixture
def own(tmp_path, monkeypatch):
    (tmp_path / "lectures").mkdir()
    (tmp_path / "1-two-piles.toml").write_text(LESSON, "utf-8")
    monkeypatch.setenv(OWN_LESSONS, str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("finished", "last", "way_on"),
    [
        ([], "", ("course?lesson=why", "Start")),
        (OPENING[:4], "", ("course?lesson=write-a-mapper&part=2", "Continue")),
        (OPENING, "choose-the-key", ("exercises?exercise=word-lengths", "Continue")),
        (OPENING, "whole-flow", ("course?lesson=whole-flow", "Continue")),
        (["streaming/0"], "streaming", ("course?lesson=why", "Continue")),
    ],
)
def test_the_course_has_one_way_on(finished, last, way_on):
    assert main_links(finished=finished, saved={"last-lesson": last}) == [way_on]


def test_progress_counts_lessons_and_exercises():
    total = len(built_in_lessons()) + len(exercises())
    assert f">5 of {total} " in drawn("course", finished=[*OPENING, "exercise/anagrams"])
    done = [f"{one.name}/{n}" for one in built_in_lessons() for n in range(len(one.parts))]
    done += [f"exercise/{name}" for name in exercises()]
    assert main_links(finished=done) == [("practice", "Practice questions")]


def test_every_exercise_stands_once_in_the_course():
    placed = [name for lesson in built_in_lessons() for name in lesson.exercises]
    assert sorted(placed) == sorted(exercises())


def test_a_lesson_leads_to_its_exercise_but_not_in_a_lecture():
    tab = finish(Visit("course?lesson=choose-the-key&part=2")).follow("Next: an exercise")
    assert tab.address == "exercises?exercise=word-lengths"
    tab = finish(Visit("course?lesson=mean-of-means&lecture=1")).follow("Next in the lecture")
    assert tab.address == "course?lesson=no-order&lecture=1"


def test_a_teachers_lesson_names_an_exercise_that_is_missing(own):
    text = LESSON.replace("about =", 'exercises = ["anagrams", "nope"]\nabout =')
    (own / "1-two-piles.toml").write_text(text, "utf-8")
    page = drawn("course")
    assert "There is no exercise &#x27;nope&#x27;" in page and page.count("Exercise: Anagrams") == 2


@pytest.mark.parametrize("number", lectures()[0])
def test_every_stop_of_a_lecture_leads_back_to_the_one_before(number):
    lecture = lectures()[0][number]
    last = re.findall(rf"href='\./([^']*lecture={number}[^']*)'", drawn("course"))[-1]
    tab, seen = Visit(last.replace("&amp;", "&")), []
    while "data-clicker-back" in tab.text:
        assert f"lecture={number}" in tab.address and "was ignored" not in tab.text
        seen.append(int(re.search(rf"Lecture {number} \((\d+) of", tab.text)[1]))
        tab.follow("The part before" if "The part before" in tab.text else "Back in the lecture")
    assert list(dict.fromkeys([*seen, 1])) == list(range(len(lecture.stops), 0, -1))
    assert tab.address == Visit(f"course?lecture={number}").address


def test_a_teachers_lecture_of_format_1_runs_through_a_link_and_a_lesson(own):
    (own / "lectures" / "1-week-one.toml").write_text(LECTURE, "utf-16")
    tab = Visit("course?lecture=1")
    assert tab.address == "course?lesson=two-piles&lecture=1"
    finish(tab).follow("Next in the lecture").do("reducers", "4")
    assert ">Word count</h1>" in tab.reload().text and tab.value_of("reducers") == "4"
    assert tab.follow("Next in the lecture").address == "course?lesson=skew&lecture=1"
    assert [one.title for one in lectures()[0].values()][:2] == [
        "Week one",
        "Patterns and algorithms",
    ]


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("week.toml", "", "", "week.toml: Start the file's name with the lecture's number"),
        ("7.toml", '"skew"', '"skwe"', "7.toml, stop 3, lesson: There is no lesson 'skwe'"),
        ("7.toml", '"skew"', '"two-piles"', "stop 3, lesson: An earlier stop has this lesson"),
        ("7.toml", "index.html", "course.html", "stop 2, link: Give a link to Explore"),
        ("7.toml", "https://", "https://[", "stop 2, link: It is not a link"),
        ("7.toml", 'title = "Word count"', "", "stop 2, title: It is missing"),
    ],
)
def test_a_faulty_lecture_names_its_file_and_field(own, name, old, new, complaint):
    (own / "lectures" / name).write_text(LECTURE.replace(old, new), "utf-8")
    found, (problem,) = lectures()
    assert "7" not in found and complaint in problem
    assert problem.partition(":")[0] in drawn("course")


def test_a_lecture_that_does_not_exist_is_named():
    assert "There is no lecture &#x27;99&#x27;" in drawn("course?lecture=99")
    assert Visit("course?lesson=skew&lecture=99").address == "course?lesson=skew"
    assert "lecture" not in Visit("?job=word-count&lecture=1&stop=99").address
