"""A job in the sandbox: it gives what plain Python gives, and it cannot get out or run away."""

import json
import textwrap
import threading
from dataclasses import replace
from types import SimpleNamespace

import mmh3
import pytest
from student_jobs import BODIES, MODULES
from support import SAMPLES, WORDS, lines, scenario

from mrviz.analysis.probe import run_and_probe as run
from mrviz.analysis.what_if import busiest_loads
from mrviz.jobs import catalog
from mrviz.model import limits
from mrviz.model.limits import Refusal
from mrviz.runners.sandbox import clock, host
from mrviz.runners.sandbox.modules import IMPORTABLE
from mrviz.runners.sandbox.request import STOP
from mrviz.views.failures import describe_failure
from mrviz.views.words import show

LINE = "the rain, the café ran"


def sandboxed(chosen):
    return run(replace(chosen, job=replace(chosen.job, sandboxed=True)))


def mapper(body):
    """The body starts on line 4, and runs for the line b."""
    start = "def mapper(offset, line, context):\n    context.write(line, 1)\n"
    return f"{start}    if line == 'b':\n{textwrap.indent(body, ' ' * 8)}"


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr(limits, "SANDBOX_SECONDS", 0.5)


@pytest.mark.parametrize(("job", "sample"), SAMPLES)
@pytest.mark.parametrize(
    "settings", [{}, {"reducers": 3, "spill_every": 2, "combiner": "reducer"}, {"reducers": 0}]
)
def test_a_built_in_job_leaves_the_same_trace_inside_and_outside(job, sample, settings):
    chosen = catalog.built_in(job).scenario(sample)
    chosen = replace(chosen, settings=replace(chosen.settings, **settings))
    inside, outside = sandboxed(chosen), run(chosen)
    rounds = [replace(a, scenario=b.scenario) for a, b in zip(inside.rounds, outside.rounds)]
    assert replace(inside, scenario=chosen, rounds=rounds) == outside
    assert len(inside.rounds) == len(outside.rounds)
    assert busiest_loads(inside, [1, 2, 5]) == busiest_loads(outside, [1, 2, 5])


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_a_students_python_gives_what_plain_python_gives(body):
    names = {"line": LINE, "words": LINE.split(), "context": SimpleNamespace(file="0.txt")}
    exec(body, names)
    inside = f"words = line.split()\n{body}\ncontext.write(repr(result), None)"
    job = f"def mapper(offset, line, context):\n{textwrap.indent(inside, '    ')}"
    made = sandboxed(scenario(job, LINE, reducers=0))
    assert lines(made) == [repr(names["result"])]


@pytest.mark.parametrize("line", ["import mrviz", "from mrviz import run", "import urllib"])
def test_an_unused_import_of_a_package_on_offer_does_no_harm(line):
    assert lines(sandboxed(scenario(f"{line}\n{WORDS}", "a"))) == ["a\t1"]


@pytest.mark.parametrize("line", ["%%mrviz in.txt --reducers 2", "%load_ext mrviz", "!pip list"])
def test_a_pasted_notebook_command_is_named(line):
    said = describe_failure(sandboxed(scenario(f"{line}\n{WORDS}", "a")).failure)
    assert f"{line.split()[0]} is a command for a notebook" in said and "See line 1 " in said


def test_every_module_on_offer_is_tried():
    assert set(IMPORTABLE) <= set(MODULES)


@pytest.mark.parametrize("loop", ["enumerate(values)", "zip(range(9), values)"])
def test_the_key_follows_the_value_however_the_values_are_read(loop):
    job = f"""
def mapper(offset, line, context): context.write(("k", int(line)), 0)
def group_key(key): return key[0]
def reducer(key, values, context):
    for n, _ in {loop}: context.write(n, context.key[1])
"""
    assert lines(sandboxed(scenario(job, "7\n5\n"))) == ["0\t5", "1\t7"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("for word in line.split: pass", "'builtin_function_or_method' object is not iterable"),
        ("while True: pass", "a loop that never ends"),
        ("while True: print('x' * 999)", "a loop that never ends"),
        ("while True: __import__('time').sleep(60)", "a loop that never ends"),
        ("__import__('re').match('(a*)*b', 'a' * 60)", "a loop that never ends"),
        ("max(iter(int, 1))", "a loop that never ends"),
        ("(f := lambda n: n and f(n - 1) + f(n - 1))(99)", "a loop that never ends"),
        ("while True: context.write(1, 1)", "about 250,000 for one call"),
        ("'x' * 10**9", "MB of memory"),
        ("'x' * 10**10", "MB of memory"),
        ("(lambda f: f(f))(lambda f: f(f))", "called itself"),
        ("(f := lambda n: list(map(f, [n])))(1)", "called itself"),
        ("open('notes.txt')", "cannot use files"),
        ("import os; os.environ['HOME']", "or the environment"),
        ("import pathlib; pathlib.Path('notes.txt').read_text()", "cannot use files"),
        ("import numpy", "no module numpy. A job here can import"),
        ("import socket", "no module socket"),
        ("from urllib import request", "no module urllib"),
        ("from mrviz import runners", "no module mrviz.runners"),
        ("import mrviz; mrviz.run('word-count')", "a job cannot call it"),
    ],
)
def test_a_runaway_or_a_reach_outside_names_its_line(body, message, monkeypatch):
    if "never ends" in message:
        monkeypatch.setattr(limits, "SANDBOX_SECONDS", 0.5)
    trace = sandboxed(scenario(mapper(body), "a\nb\n"))
    said = describe_failure(trace.failure)
    assert message in said and "'b' at byte 2" in said and "See line 4 " in said
    assert trace.pairs.keys == ["a"]
    assert len(trace.printed) <= limits.MAX_PRINTED_CHARACTERS
    assert lines(sandboxed(scenario(WORDS, "a"))) == ["a\t1"]


def test_memory_that_fills_up_bit_by_bit_names_its_line():
    job = mapper("while True: kept.append(bytes(2000))") + "\nkept = []"
    failure = sandboxed(scenario(job, "a\nb\n")).failure
    assert (failure.kind, failure.line) == ("memory", 4)


@pytest.mark.parametrize(
    ("job", "line"),
    [
        (mapper("while True:\n    try: 1 / 0\n    except: pass"), (4, 5, 6)),
        (f"{WORDS}while True: pass", (5,)),
        (f"{WORDS}def partitioner(key, reducers):\n    while True: pass", (6,)),
    ],
)
def test_an_endless_loop_is_stopped_wherever_it_is(job, line, short_limit):
    failure = sandboxed(scenario(job, "a\nb\n", reducers=2)).failure
    assert failure.kind == "time" and failure.line in line


def test_a_wrong_signature_names_its_line():
    failure = sandboxed(scenario("\n\ndef mapper(line):\n    pass", "a")).failure
    assert (failure.kind, failure.line) == ("signature", 3)


def test_the_guest_has_no_folder_and_no_timer_behind_its_plain_messages(tmp_path):
    (tmp_path / "notes.txt").write_text("private")
    body = f"import os; os.open({str(tmp_path / 'notes.txt')!r}, os.O_RDONLY)"
    assert "FileNotFound" in describe_failure(sandboxed(scenario(mapper(body), "b")).failure)
    real = "import sys; sys.modules['_imp'].create_builtin(sys.modules['time'].__spec__).sleep(99)"
    assert sandboxed(scenario(mapper(real), "b")).failure.kind == "time"


def test_only_processor_time_counts(monkeypatch):
    spent = SimpleNamespace(process_time=lambda: 0.0)
    monkeypatch.setattr(clock, "time", spent)
    counted = clock.Clock(4, _began=0.0)
    spent.process_time = lambda: 3.9
    assert counted.tick(1) > 0 and not counted.is_overdue()
    spent.process_time = lambda: 4.1
    assert counted.tick(2) == STOP and not counted.is_overdue()
    spent.process_time = lambda: 5.1
    assert counted.is_overdue()


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("x = 'x' * 10**6\nfor n in range(40): context.write(x, 1)", "output"),
        ("context.write({}, 1)", "unsendable"),
        ("context.write(10**5000, 1)", "unsendable"),
        ("raise KeyboardInterrupt", "error"),
        ("import os; os._exit(0)", "garbled"),
        ("context._trace.segment_bytes.append([6])", "garbled"),
        ("context._trace.labels[1] = 2", "garbled"),
    ],
)
def test_what_comes_back_is_bounded_and_checked(body, kind):
    assert sandboxed(scenario(mapper(body), "a\nb\n")).failure.kind == kind


@pytest.mark.parametrize(
    ("path", "forged"),
    [
        (("keys",), 7),
        (("values",), []),
        (("key_type",), "pickle"),
        (("mapped", 0, 2), [0, 10**12]),
        (("mapped", 0, 0), [0, 9]),
        (("spills", 0, 0, 0), 1),
        (("spills", 0, 0, 2), "/////w=="),
        (("spills", 0), [[0, 0, [0, 4], None]] * 9),
        (("reduced",), []),
        (("reduced", 0, 1), "AgAAAAEAAAA="),
        (("outputs",), {"../escaped": ""}),
        (("counters",), {"SPILLED_RECORDS": "many"}),
        (("failure",), {"kind": "other"}),
    ],
)
def test_a_forged_trace_is_refused(path, forged, monkeypatch):
    def forging(*arguments):
        sent = part = json.loads(honest(*arguments)[0])
        *outer, last = "trace", *path
        for name in outer:
            part = part[name]
        part[last] = forged
        return json.dumps(sent), "time"

    honest = host._current_runtime().run
    monkeypatch.setattr(host._current_runtime(), "run", forging)
    assert sandboxed(scenario(WORDS, "a b")).failure.kind == "garbled"


def test_an_object_that_cannot_leave_is_shown_by_its_type():
    trace = sandboxed(scenario(mapper("context.write([(2, [True])], {1})"), "b"))
    assert trace.pairs.keys[1] == [(2, [True])]
    assert show(trace, trace.pairs.values[1]) == "<set>"


def test_prints_are_kept_and_state_is_not_shared_between_tasks_or_runs():
    job = "seen = []\ndef mapper(o, line, c):\n    seen.append(line)\n    print(seen)"
    assert sandboxed(scenario(job, "a\nb", "c")).printed == "['a']\n['a', 'b']\n['c']\n"
    job = "import math\ndef mapper(o, l, c):\n    c.write(hasattr(math, 'x'), 0)\n    math.x = 1"
    assert [lines(sandboxed(scenario(job, "a", reducers=0))) for _ in "ab"] == [["false\t0"]] * 2


def test_chance_differs_from_run_to_run():
    job = "import random\ndef mapper(o, l, c): c.write(random.getrandbits(60), 0)"
    assert lines(sandboxed(scenario(job, "a"))) != lines(sandboxed(scenario(job, "a")))


def test_mmh3_has_no_limit_on_its_calls():
    total = "sum(mmh3.hash(str(n)) for n in range(11_000))"
    job = f"import mmh3\ndef mapper(o, l, c): c.write({total}, 0)"
    expected = eval(total, {"mmh3": mmh3})
    assert lines(sandboxed(scenario(job, "a"))) == [f"{expected}\t0"]


def test_settings_that_cannot_run_are_refused_from_inside():
    with pytest.raises(Refusal, match="one cut point fewer"):
        sandboxed(scenario(WORDS, "a", reducers=3, partitioner="range", cut_points=("a",)))


def test_threads_that_share_the_sandbox_get_their_own_answers():
    got = {}

    def count(word):
        got[word] = lines(sandboxed(scenario(WORDS, word)))

    threads = [threading.Thread(target=count, args=[word]) for word in "abcd"]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert got == {word: [f"{word}\t1"] for word in "abcd"}
