import os
import sys
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from support import SAMPLES, WORDS, lines, scenario

from mrviz import catalog, limits
from mrviz.engine import priority
from mrviz.engine.pipeline import run
from mrviz.engine.sandbox import SandboxRunner
from mrviz.engine.scenario import Job


def sandboxed(chosen):
    return run(replace(chosen, job=replace(chosen.job, sandboxed=True)))


def mapper(body):
    indented = "".join(f"        {line}\n" for line in body.split("\n"))
    start = "def mapper(offset, line, context):\n    context.write(line, 1)\n"
    return f"{start}    if line == 'b':\n{indented}"


@pytest.mark.parametrize(("job", "sample"), SAMPLES)
@pytest.mark.parametrize(
    "settings", [{}, {"reducers": 3, "spill_every": 2, "combiner": "reducer"}, {"reducers": 0}]
)
def test_a_built_in_job_leaves_the_same_trace_inside_and_outside(job, sample, settings):
    chosen = catalog.built_in(job).scenario(sample)
    chosen = replace(chosen, settings=replace(chosen.settings, **settings))
    assert replace(sandboxed(chosen), scenario=chosen) == run(chosen)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("while True: pass", "a loop that never ends"),
        ("while True: print('x' * 999)", "a loop that never ends"),
        ("'x' * 10**10", "MB of memory"),
        ("(lambda f: f(f))(lambda f: f(f))", "called itself"),
        ("open('notes.txt')", "cannot use files"),
        ("import os; os.environ['HOME']", "or the environment"),
        ("import pathlib; pathlib.Path('notes.txt').read_text()", "cannot use files"),
        ("import heapq", "Use sorted()"),
        ("from urllib.parse import urlparse", "import host"),
        ("import numpy", "can import re, math"),
    ],
)
def test_a_runaway_or_a_reach_outside_ends_in_a_plain_message(body, message, monkeypatch):
    sandboxed(scenario(WORDS, "a"))  # the pool starts with the real limits
    if "while" in body:
        monkeypatch.setattr(limits, "SANDBOX_SECONDS", 0.5)
    trace = sandboxed(scenario(mapper(body), "a\nb\n"))
    assert message in trace.failure.message
    assert "'b' at byte 2" in trace.failure.record
    assert trace.failure.line == 4 or "while" in body
    assert trace.pairs.keys == ["a"]
    assert len(trace.printed) <= limits.MAX_PRINTED_CHARACTERS
    monkeypatch.undo()
    assert lines(sandboxed(scenario(WORDS, "a"))) == ["a\t1"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True: context.write(1, 1)", "about 250,000 for one call"),
        ("for n in range(260_000): context.write(1, 1)", "Too many pairs"),
        ("x = 'x' * 10**6\nfor n in range(60): context.write(x, 1)", "wrote more than 40 MB"),
        ("context._ends.append('x')", "context's insides"),
        ("context.write({}, 1)", "not one that Hadoop"),
    ],
)
def test_what_comes_back_is_bounded_and_checked(body, message):
    assert message in sandboxed(scenario(mapper(body), "a\nb\n")).failure.message


def test_yield_in_a_helper_says_what_to_write():
    failure = sandboxed(scenario(WORDS + "def helper():\n    yield 1", "a")).failure
    assert "context.write" in failure.message and failure.line == 6


def test_prints_are_kept_and_state_is_not_shared_between_tasks():
    job = "seen = []\ndef mapper(o, line, c):\n    seen.append(line)\n    print(seen)"
    assert sandboxed(scenario(job, "a\nb", "c")).printed == "['a']\n['a', 'b']\n['c']\n"


def test_the_advice_on_modules_is_true():
    modules = "re, math, json, csv, datetime, statistics, itertools, functools, collections, mmh3"
    assert sandboxed(scenario(f"import {modules}\n{WORDS}", "a")).failure is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux slows a worker")
def test_every_thread_of_a_long_job_gives_way_and_the_next_job_does_not(monkeypatch):
    def policies(seconds):
        monkeypatch.setattr(priority, "FULL_SPEED_SECONDS", seconds)
        with closing(SandboxRunner(Job("job", "", sandboxed=True), 10)) as runner:
            runner.describe()
            for timer in threading.enumerate():
                if isinstance(timer, threading.Timer) and timer.interval < 1:
                    timer.join()
            threads = os.listdir(f"/proc/{runner._session.worker_pid}/task")
            return {os.sched_getscheduler(int(thread)) for thread in threads}

    assert policies(0.2) == {os.SCHED_IDLE}
    assert policies(60) == {os.sched_getscheduler(0)}
