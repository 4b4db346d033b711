"""Recording one call line by line. The expected steps were worked out from each job's text."""

import json
from dataclasses import replace

import pytest
from support import JOBS, WORDS, lines, run, scenario, zipf
from tabs import Visit, node

from mrviz.analysis.calls import in_order
from mrviz.model.call_id import ROLES, CallId
from mrviz.model.recording import MOST_STEPS
from mrviz.model.trace import rounds_of
from mrviz.runners.sandbox import host
from mrviz.views.figure.line_by_line import line_by_line
from mrviz.views.figure.scene import build_scene
from mrviz.views.finding_calls import call_for_key, call_that_failed, call_that_wrote

# WORDS has lines 1 to 4, so a function that follows it starts on line 5.
RESET = f"""{WORDS}def reducer(word, counts, context):
    for count in counts:
        total = 0
        total += count
    print("done", word)
    context.write(word, total)
"""
SUM = f"{WORDS}def reducer(word, counts, context):\n    context.write(word, sum(counts))\n"
MRJOB = """from mrjob.job import MRJob
class Job(MRJob):
    def mapper_init(self):
        self.seen = 0
    def mapper(self, _, line):
        for word in line.split():
            self.seen += 1
            yield word, self.seen
    def reducer(self, word, numbers):
        yield word, sum(numbers)
"""
SCRIPTS = """# --- Streaming: mapper.py ---
import sys
for line in sys.stdin:
    for word in line.split():
        print(word, 1, sep="\\t")
# --- Streaming: reducer.py ---
import sys
for line in sys.stdin:
    word, count = line.split()
    print("saw", word, file=sys.stderr)
    print(word, 1 // (word != "bad"), sep="\\t")
"""


def traced(source, *texts, sandboxed=True, **settings):
    made = scenario(source, *texts, **settings)
    return run(replace(made, job=replace(made.job, sandboxed=sandboxed)))


@pytest.fixture(params=[False, True], ids=["here", "sandbox"])
def job(request):
    return lambda *given, **settings: traced(*given, sandboxed=request.param, **settings)


def shown(trace, name):
    return line_by_line(trace, CallId.parse(name))


def numbers(call):
    return [step["lines"][0] for step in call["steps"]]


def changes(call):
    return [
        {one.name: one.text for one in step["variables"] if one.is_changed}
        for step in call["steps"]
    ]


def column(call, name):
    return [step[name] for step in call["steps"]]


def test_a_total_that_is_reset_in_its_loop_is_seen_at_its_line(job):
    call = shown(job(RESET, "b a b"), "0.reduce.0.0.1")
    assert (call["title"], call["place"]) == ("Reducer 0, key b", "Call 2 of 2")
    assert (call["previous"], call["next"]) == ("0.reduce.0.0.0", "")
    assert numbers(call) == [5, 6, 7, 8, 6, 7, 8, 6, 9, 10]
    zero, one = {"total": "0"}, {"total": "1"}
    assert changes(call) == [{}, {"count": "1"}, zero, one, {}, zero, one, {}, {}, {}]
    assert call["steps"][5]["variables"][-1] == ("total", "0", True, "1")
    assert column(call, "read") == [0, 1, 1, 1, 2, 2, 2, 2, 2, 2]
    assert column(call, "printed") == 8 * [[]] + [["done b"], []]
    assert (column(call, "written"), call["writes"]) == (9 * [0] + [1], ["b: 1"])
    assert (call["code"], call["failsAt"], call["note"]) == ([5, 6, 7, 8, 9, 10], None, "")


def test_a_caption_says_which_way_an_if_or_a_loop_went(job):
    source = """def mapper(offset, line, context):
    for word in line.split():
        try:
            if int(word) > 1:
                context.write(word, 1)
        except ValueError:
            pass
"""
    captions = column(shown(job(source, "1 2 x"), "0.map.0.0.0"), "caption")
    assert [text for text in captions if text.startswith("Line 4")] == [
        "Line 4 has run. Its condition is false.",
        "Line 4 has run. Its condition is true.",
        "Line 4 has run.",
    ]
    assert [text for text in captions if "loop" in text] == captions[-1:]


def test_a_helper_module_is_entered_and_a_long_statement_is_one_step(job):
    source = """from text import words
def mapper(offset, line):
    found = [word.upper()
             for word in words(line)]
    yield found[0], len(found)
# --- Module: text.py ---
def words(line):
    return line.split()
"""
    call = shown(job(source, "a b c"), "0.map.0.0.0")
    assert column(call, "lines") == [(2, 2), (3, 4), (7, 7), (8, 8), (3, 4), (5, 5)]
    assert changes(call)[4] == {"found": "['A', 'B', 'C']"}
    assert column(call, "written") == [0, 0, 0, 0, 0, 1]


def test_hooks_and_a_combiner_see_the_globals_of_their_task(job):
    source = """seen = []
def mapper_setup(context):
    seen.append("start")
def mapper(offset, line, context):
    seen.append(line)
def mapper_cleanup(context):
    context.write("n", len(seen))
def combiner(key, values, context):
    context.write(key, sum(values) + len(seen))
"""
    trace = job(source, "a\nb")
    assert changes(shown(trace, "0.map.0.0.setup")) == [{}, {"seen": "['start']"}]
    assert changes(shown(trace, "0.map.0.0.1")) == [{}, {"seen": "['start', 'a', 'b']"}]
    cleanup = shown(trace, "0.map.0.0.cleanup")
    assert (cleanup["writes"], cleanup["place"]) == (["n: 3"], "Call 4 of 4")
    assert shown(trace, "0.combine.0.0.0")["writes"] == ["n: 6"]
    assert "no code of its own" in shown(trace, "0.reduce.0.0.0")["note"]


def test_an_mrjob_class_shows_its_attributes_and_its_decoded_values(job):
    trace = job(MRJOB, "a\nb a")
    call = shown(trace, "0.map.0.0.1")
    assert numbers(call) == [5, 6, 7, 8, 6, 7, 8, 6]
    assert changes(call)[2] == {"self.seen": "2"}
    assert column(call, "written") == [0, 0, 0, 1, 1, 1, 2, 2]
    call = shown(trace, call_that_wrote(trace, "a\t4"))
    assert (call["values"], column(call, "read")) == (["1", "3"], [0, 2])
    assert call_for_key(trace, "b") == call_that_wrote(trace, '"b"\t2') == "0.reduce.0.0.1"


def test_a_script_is_recorded_from_the_line_of_its_call_to_its_end(job):
    trace = job(SCRIPTS, "a\nb c")
    assert numbers(shown(trace, "0.map.0.0.0"))[:4] == [2, 3, 4, 5]
    call = shown(trace, "0.map.0.0.1")
    assert numbers(call) == [3, 4, 5, 4, 5, 4, 3]
    assert (column(call, "written"), call["writes"]) == ([0, 0, 1, 1, 2, 2, 2], ["b: 1", "c: 1"])
    call = shown(trace, "0.reduce.0.0.2")
    assert (numbers(call), call["values"]) == ([8, 9, 10, 11, 8], ["'c\\t1'"])
    assert column(call, "printed") == [[], [], ["saw c"], [], []]


@pytest.mark.parametrize(
    ("source", "name", "line", "said"),
    [
        (f"{WORDS}        1 / (word != 'bad')", "0.map.0.0.1", 5, "ZeroDivisionError"),
        (RESET.replace("= 0", "= 1 // (word != 'bad')"), "0.reduce.0.0.1", 7, "ZeroDivisionError"),
        (f"{WORDS}def combiner(k, v, c):\n    len(v)", "0.combine.0.0.0", 6, "len(v) does not"),
        (f"{WORDS}def mapper_cleanup(c):\n    c.nothing", "0.map.0.0.cleanup", 6, "nothing"),
        (f"{WORDS}    context.write('x', offset or 'y')", "0.map.0.0.0", 5, "type"),
        (SCRIPTS, "0.reduce.0.0.0", 11, "ZeroDivisionError"),
        (SCRIPTS.replace("word, 1, ", "word, 1 // (word != 'bad'), "), "0.map.0.0.1", 5, "Zero"),
        (SCRIPTS.replace("reducer.py", "combiner.py"), "0.combine.0.0.0", 11, "Zero"),
        (MRJOB.replace("sum(numbers)", "numbers[0]"), "0.reduce.0.0.0", 10, "numbers[0] does"),
    ],
    ids=["map", "reduce", "combine", "hook", "type", "script", "map-script", "combiner", "mrjob"],
)
def test_a_failure_opens_at_its_line(job, source, name, line, said):
    trace = job(source, "a\nc bad")
    assert call_that_failed(trace) == name
    call = shown(trace, name)
    step = call["steps"][call["failsAt"]]
    assert step["lines"][0] == line
    assert f"The job fails at line {line}." in step["caption"]
    assert said in step["caption"]


def test_a_long_call_is_cut_at_the_limit_but_keeps_the_line_that_failed(job):
    source = "def mapper(offset, line, context):\n    for n in range(900):\n        m = n\n"
    call = shown(job(source, "a"), "0.map.0.0.0")
    assert len(call["steps"]) == MOST_STEPS
    assert call["note"] == "Only the first 1,000 steps are recorded."
    call = shown(job(f"{source}    int(line)", "a"), "0.map.0.0.0")
    assert (call["failsAt"], numbers(call)[-1]) == (MOST_STEPS, 4)
    assert ("m", "899", False, "") in call["steps"][-1]["variables"]


def test_an_endless_loop_is_shown_as_far_as_the_limit():
    made = scenario("def mapper(offset, line, context):\n    while line:\n        offset += 1", "a")
    trace = run(replace(made, job=replace(made.job, sandboxed=True, seconds=1)))
    call = shown(trace, call_that_failed(trace))
    assert numbers(call)[:5] == [1, 2, 3, 2, 3]
    assert "never ends" in call["steps"][call["failsAt"]]["caption"]


def test_a_job_that_uses_chance_gets_no_false_story(job):
    source = "import random\ndef mapper(offset, line, context):\n    x = random.random()\n"
    call = shown(job(f"{source}    context.write(line, x)", "a"), "0.map.0.0.0")
    assert not call["steps"]
    assert "did something else" in call["note"]
    call = shown(job(f"{source}    context.write(line, 1)", "a"), "0.map.0.0.0")
    assert "may have held other values" in call["note"]


def test_looking_at_a_variable_uses_nothing_up_and_sees_a_change_deep_in_a_list(job):
    source = f"""{WORDS}def reducer(word, counts, context):
    doubled, many = (2 * n for n in counts), [0] * 500
    many[300] = 1
    context.write(word, sum(doubled))
"""
    call = shown(job(source, "a a"), "0.reduce.0.0.0")
    assert (list(changes(call)[2]), call["writes"]) == (["many"], ["a: 4"])


def test_a_folded_call_gets_its_chips():
    trace = traced(SUM, zipf(2000) + "the last line\n", sandboxed=False)
    assert "last\t1" in lines(trace)
    assert not any(chip["key"] == ["last"] for chip in build_scene(trace)["chips"].values())
    for name, keys in [
        (call_that_wrote(trace, "last\t1"), ["last"]),
        ("0.map.0.0.200", ["the", "last", "line"]),
    ]:
        call, chips = shown(trace, name), build_scene(trace, focus=CallId.parse(name))["chips"]
        assert [chips[chip]["key"][0] for (chip,) in call["outputChips"]] == keys
        assert [chips[chip]["kind"] for (chip,) in call["inputChips"]] in (["pair"], ["line"])


@pytest.mark.parametrize("name", JOBS)
def test_the_last_call_of_each_step_of_a_built_in_job_is_recorded(name):
    trace = run(scenario(name))
    for one in rounds_of(trace)[:3]:
        for step in ROLES:
            for first, some in [(first, some) for first, some in in_order(one, step) if some][-1:]:
                call = line_by_line(trace, first._replace(call=some[-1]))
                assert call["steps"] or "no code" in call["note"], call


@pytest.mark.parametrize(
    "name", ["1.map.0.0.0", "0.map.1.0.0", "0.map.0.0.1", "0.combine.0.0.0", "0.map.0.0.setup"]
)
def test_a_call_that_the_run_did_not_make_has_no_steps(name):
    assert shown(traced(SUM, "a", sandboxed=False), name) == {"id": name}


@pytest.mark.parametrize(
    "forged",
    [
        [[[2, 2, "f", "line", [["a", 1, True, ""]], 0, 0, ""]], [], 0, [], 0, "whole"],
        [[[-1, 2, "f", "line", [], 0, 0, ""]], [], 0, [], 0, "whole"],
        [1002 * [[2, 2, "f", "line", [], 0, 0, ""]], [], 0, [], 0, "whole"],
        [[], [], 0, [], 0, "other"],
    ],
    ids=["type", "line", "length", "ending"],
)
def test_a_recording_of_the_wrong_form_is_not_shown(forged, monkeypatch):
    trace, reply = traced(SUM, "a"), json.dumps({"recording": forged})
    monkeypatch.setattr(host._current_runtime(), "run", lambda request: (reply, "time"))
    call = shown(trace, "0.map.0.0.0")
    assert not call["steps"]
    assert "runs its task again" in call["note"]


def recording_in(visit):
    return json.loads(node(visit.screen, "figure").data["lines"])


def test_a_call_is_recorded_only_on_demand_and_stays_open_after_a_run_and_a_reload():
    visit = Visit("edit?job=word-count").do("run", RESET)
    assert recording_in(visit) is None
    visit.press("Reducer 0, key")
    assert "step=reduce" in visit.address
    assert numbers(recording_in(visit))[:3] == [5, 6, 7]
    assert numbers(recording_in(visit.do("run", SUM).reload())) == [5, 6]
    assert recording_in(visit.do("position", "step=reduce")) is None


def test_a_lesson_records_no_call_past_its_question():
    visit = Visit("course?lesson=whole-flow").do("lines", "0.reduce.0.0.0")
    assert recording_in(visit) == {"id": "0.reduce.0.0.0"}
    assert recording_in(visit.do("answer", "1").do("lines", "0.reduce.0.0.0"))["steps"]
