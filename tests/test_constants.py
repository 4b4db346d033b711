"""A job's constants, changed from the command line, Python, a link, a control and a lesson."""

import ast
import base64
import gzip
import json
import random
import re
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tabs import Visit, drawn, node

import mrviz
from mrviz import links, runners
from mrviz.cli import main
from mrviz.engine.constants import constants_of, with_constants
from mrviz.jobs import catalog
from mrviz.model.limits import Refusal
from mrviz.teach.course import OWN_LESSONS
from mrviz.teach.lesson_file import read_lesson
from mrviz.ui.compute import functions
from mrviz.ui.compute.requests import RunJob
from mrviz.ui.hosts.streamlit import runner
from mrviz.views.view import start_view

OWN = '''"""Keep the long words."""

LEAST = 4  # letters
MARK = "!"


def mapper(offset, line):
    for word in line.split():
        if len(word) >= LEAST:
            yield word + MARK, 1
'''


def lines(result):
    assert result.error is None
    return sorted("".join(result.outputs.values()).splitlines())


def test_what_is_a_constant():
    source = (
        "A = 1\nB: float = -0.5\nC_2 = 'é'; D = 7  # days\nlower = 1\nE = True\nF = 10**9\n"
        "G = H = 1\nI = 1\nI = A\nJ = [1]\nif A:\n    K = 1\ndef f():\n    L = 1\n"
    )
    found = constants_of(source)
    assert {name: one.value for name, one in found.items()} == {
        "A": 1,
        "B": -0.5,
        "C_2": "é",
        "D": 7,
    }
    assert found["D"].comment == "days"


@pytest.mark.parametrize("start", ["", "# é\r\n", "\r", "\f\n"])
def test_only_the_value_changes(start):
    source = start + "T = 'é'; K = 2  # K = 2\r\nJ = 2"
    changed = with_constants(source, (("K", "-30"), ("T", "ab")))
    assert changed == start + 'T = "ab"; K = -30  # K = 2\r\nJ = 2'


def test_a_constant_changes_in_each_script_that_shares_it():
    source = "".join(
        f"# --- Streaming: {name}.py ---\nN = {n}\n"
        for name, n in (("mapper", 2), ("combiner", 9), ("reducer", 2))
    )
    assert with_constants(source, (("N", "5"),)) == source.replace("N = 2", "N = 5")


@given(st.text(max_size=40) | st.text("\"'\\\n\r#{}();,:= x", max_size=20))
def test_any_text_stays_one_text_in_the_job_and_in_a_link(text):
    view = start_view("shortest-paths").with_settings({"START": text})
    again, problems = links.from_params(dict(parse_qsl(links.query(view))))
    assert (again, problems) == (view, [])
    wanted = ast.parse(view.program.source)
    next(one for one in wanted.body if isinstance(one, ast.Assign)).value.value = text
    assert ast.dump(ast.parse(view.scenario.job.source)) == ast.dump(wanted)


@pytest.mark.parametrize(
    ("job", "constants", "expected"),
    [
        ("top-words", {"TOP": 1}, ["the\t5"]),
        ("shortest-paths", {"START": "A"}, ["A\t0", "B\t2", "C\t3", "S\tInfinity"]),
        ("shortest-paths", {"START": "C"}, ["A\tInfinity", "B\tInfinity", "C\t0", "S\tInfinity"]),
        ("pagerank", {"FOLLOW": 0}, [f"{page}\t0.25" for page in "ABCD"]),
        ("k-means", {"K": 1}, [f"0\t[{32 / 7}, {25 / 7}]"]),
    ],
)
def test_the_built_in_algorithms_turn(job, constants, expected):
    assert lines(mrviz.run(job, set=constants)) == expected


@pytest.mark.parametrize(
    ("job", "constants", "message"),
    [
        ("k-means", {"k": 3}, "no constant 'k'. It has: K."),
        ("word-count", {"K": 3}, "no constant 'K'. One is a line such as K = 2."),
        ("k-means", {"K": 2.5}, "K takes a whole number, such as 2, not '2.5'."),
        ("k-means", {"K": "print(1)"}, "K takes a whole number"),
        ("k-means", {"K": 0}, "K must be 1 or more, not 0."),
        ("pagerank", {"FOLLOW": "nan"}, "FOLLOW takes a number"),
        ("pagerank", {"FOLLOW": 85}, "FOLLOW must be from 0 to 1, not 85."),
        ("shortest-paths", {"START": "x" * 201}, "START takes at most 200 characters."),
        ("k-means", "K", "set takes NAME=VALUE, not 'K'."),
    ],
)
def test_a_wrong_name_or_value_is_named(job, constants, message):
    with pytest.raises(Refusal) as refused:
        mrviz.run(job, set=constants)
    assert message in str(refused.value)


def test_a_start_that_is_no_node_and_a_broken_job_say_so():
    assert "there is no node Z" in mrviz.run("shortest-paths", set={"START": "Z"}).error
    assert "line 2" in mrviz.run("K = 1\ndef mapper(:\n", text="a", set={"K": 2}).error


def test_the_command_line_sets_several(tmp_path, capsys):
    (job := tmp_path / "long.py").write_text(OWN)
    (text := tmp_path / "in.txt").write_text("an old horse")
    flags = ["--set", "LEAST=3", "--set", "MARK=a=b, c:"]
    assert main(["run", str(job), str(text), *flags]) == 0
    assert capsys.readouterr().out == "horsea=b, c:\t1\nolda=b, c:\t1\n"


def test_the_check_runs_the_changed_job_and_its_flags_say_so(tmp_path, capsys):
    (job := tmp_path / "first.py").write_text(
        "KEEP = 0\ndef mapper(offset, line):\n    yield 'all', line\n"
        "def reducer(key, values):\n    yield key, ''.join(list(values)[:KEEP])\n"
    )
    (text := tmp_path / "in.txt").write_text("a\nb\nc\n")
    assert main(["check", str(job), str(text)]) == 0
    assert main(["check", str(job), str(text), "--set", "KEEP=1"]) == 1
    assert "--set KEEP=1" in capsys.readouterr().out


def test_a_link_keeps_constants_for_its_own_job_and_for_a_pinned_run():
    pinned = replace(start_view("word-count"), code=OWN).with_settings({"MARK": "?"})
    view = replace(pinned.with_settings({"LEAST": 2}), pinned=pinned)
    params = links.to_params(view)[0]
    assert params["set"] == "LEAST:2,MARK:?"
    assert links.from_params(params) == (view, [])


def test_a_wrong_constant_spoils_only_itself_in_a_link():
    view, problems = links.from_params({"job": "k-means", "set": "Q:3", "reducers": "3"})
    assert view == start_view("k-means").with_settings({"reducers": 3})
    assert problems == ["This job has no constant 'Q'. It has: K."]


def test_a_job_with_other_constants_keeps_its_title():
    view = start_view("top-words").with_settings({"TOP": 1})
    assert catalog.title_of(view.scenario.job) == "Top words"


def editor_code(visit):
    return node(visit.screen, "editor").data["code"]


def test_a_control_changes_the_run_the_code_and_the_address():
    visit = Visit("edit?job=top-words")
    assert visit.value_of("set.TOP") == "3"
    visit.do("set.TOP", "1").reload()
    assert (visit.value_of("set.TOP"), visit.results()) == ("1", ["the5"])
    assert "\nTOP = 1  #" in editor_code(visit) and "set=TOP%3A1" in visit.address
    assert "set=" not in visit.do("set.TOP", "3").address


def test_a_refused_value_stays_in_its_box():
    visit = Visit("?job=pagerank").do("set.FOLLOW", "0,5")
    assert "FOLLOW takes a number, such as 0.85" in visit.text
    assert visit.value_of("set.FOLLOW") == "0,5" and "set=" not in visit.address


def test_a_constant_that_is_typed_in_the_editor_moves_its_control():
    visit = Visit("edit?job=top-words").do("set.TOP", "1")
    visit.do("run", editor_code(visit).replace("TOP = 1", "TOP = 2"))
    assert (visit.value_of("set.TOP"), visit.value_of("job")) == ("2", "Top words")
    visit.do("run", editor_code(visit).replace("TOP = 2", "TOP = 4  # mine"))
    assert (visit.value_of("set.TOP"), len(visit.results())) == ("4", 4)


@pytest.mark.parametrize("padding", ["", f"# {random.Random(0).randbytes(9000).hex()}\n"], ids=len)
def test_one_s_own_job_has_controls_even_if_no_link_can_hold_it(padding):
    visit = Visit("edit?job=word-count").do("run", OWN + padding)
    visit.do("set.LEAST", "5").do("set.MARK", "<b>").reload()
    assert set(visit.results()) == {"river<b>1"}
    assert visit.value_of("set.MARK") == "<b>" and "ignored" not in visit.text


def test_a_pinned_run_is_compared_by_its_constants():
    visit = Visit("?job=top-words").do("pin", "on").do("set.TOP", "1").reload()
    assert "Changed from the pinned run: TOP. The answer differs in 2 lines." in visit.text


def test_export_has_the_changed_job():
    view = start_view("top-words").with_settings({"TOP": 1})
    page = functions.exported_page(runners.run(view.scenario), view)
    packed = re.search('id="scenes"[^>]*>(.*?)<', page)[1]
    for shown in json.loads(gzip.decompress(base64.b64decode(packed)))["scenes"].values():
        code = ["".join(text for _, text in line) for line in shown["scene"]["source"]]
        assert "TOP = 1  # how many words to find" in code


def test_the_server_leaves_a_job_with_other_constants_to_a_worker():
    view = start_view("word-pairs")
    assert runner._is_light(RunJob(view.scenario))
    assert not runner._is_light(RunJob(view.with_settings({"NEAR": 10**9}).scenario))


LESSON = b"""
format = 1
title = "Top"
[[part]]
intro = "The top two."
run = { job = "top-words", settings = { TOP = 2 } }
[part.question]
stop = "map"
reveal = "output"
ask = "How many lines?"
fact = "counter REDUCE_OUTPUT_RECORDS"
choices = [{ value = 2 }, { value = 3, why = "TOP is 2." }]
explain = "Two."
[part.goal]
text = "Get three."
controls = ["TOP"]
needs = { "counter REDUCE_OUTPUT_RECORDS" = 3 }
solution = { TOP = 3 }
done = "Three."
"""


def test_a_lesson_can_name_constants():
    part = read_lesson("top.toml", LESSON).parts[0]
    assert (part.view.constants["TOP"].value, part.goal.solution.constants["TOP"].value) == (2, 3)
    with pytest.raises(Refusal, match="no constant 'TIP'"):
        read_lesson("top.toml", LESSON.replace(b"TOP = 2", b"TIP = 2"))


def test_a_student_turns_a_lesson_s_constant(tmp_path, monkeypatch):
    (tmp_path / "top.toml").write_bytes(LESSON)
    monkeypatch.setenv(OWN_LESSONS, str(tmp_path))
    visit = Visit("course?lesson=top&answer=1&trying=1")
    assert visit.do("set.TOP", "1").reload().results() == ["the5"]
    visit.do("set.TOP", "3").reload()  # the job's own value, but not the lesson's
    assert visit.value_of("set.TOP") == "3" and "Three." in visit.text


def test_the_constants_of_a_job_that_is_not_held_do_not_reach_the_built_in_job():
    page = drawn("?job=bloom-join&set=BITS:0&draft=x")
    assert "this browser does not hold it" in page
    assert "ZeroDivisionError" not in page and "set=" not in page.partition("\n")[0]


def test_a_built_in_lessons_own_constants_have_a_range():
    page = drawn("course?lesson=three-way-join&answer=1&trying=1&set=ITEM_SHARE:300")
    assert "ITEM_SHARE must be from 0 to 100, not 300" in page
