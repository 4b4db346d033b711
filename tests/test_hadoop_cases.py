"""Replay every run recorded on real Hadoop, and compare all that Hadoop guarantees."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hadoop.recorder.record import comparable, file_bytes

from mrviz.engine.context import TaskContext
from mrviz.engine.reduce import groups_of, reduce_task
from mrviz.jobs import catalog
from mrviz.model.limits import APP
from mrviz.model.scenario import InputFile, Job, Scenario, Settings
from mrviz.model.trace import Pairs, Trace
from mrviz.runners import run
from mrviz.views.failures import cause

CASES = sorted((Path(__file__).parent / "hadoop" / "cases").glob("*.json"))
IN_BOTH = pytest.mark.parametrize("sandboxed", [False, True], ids=["plain", "sandbox"])

NUMBER_COUNT = """
from mrviz.helpers import tokens
key_type = "{}"
def mapper(offset, line, context):
    for token in tokens(line):
        context.write(int(token), 1)
def reducer(number, counts, context):
    context.write(number, sum(counts))
combiner = reducer
"""
HOOKS = """
calls = []
def mapper_setup(): yield "map-setup", 1
def mapper(offset, line):
    calls.append(line)
    yield from ((word, 1) for word in line.split())
def mapper_cleanup(context): context.write("map-cleanup", len(calls))
def combiner(word, counts): yield word, sum(counts)
def reducer_setup(context): context.write("reduce-setup", 1)
def reducer(word, counts):
    calls.append(word)
    yield word, sum(counts)
def reducer_cleanup(): yield "reduce-cleanup", len(calls)
"""
JAVA_ABS = """
from mrviz.helpers import int32
def partitioner(key, reducers):
    code = int32(abs(string_hash(key[0])))
    return code % reducers if code >= 0 else -(-code % reducers)
"""


def load(path):
    return json.loads(path.read_bytes())


def job_for(config):
    """The shipped job, changed only where a case records a trap in the article's own code."""
    if config["job"] == "hooks":
        return Job("hooks", HOOKS)
    if config["job"] in ("int_count", "long_count"):
        return Job("numbers", NUMBER_COUNT.format(config["job"].removesuffix("_count")))
    job = catalog.built_in(config["job"].replace("_", "-")).job
    source = job.source
    # With two reducers, Math.abs and the shipped mask pick the same one.
    if config["partitioner"] == "word_abs" and config["reducers"] != 2:
        source += JAVA_ABS
    if config["combiner"] == "dedup_copied_key":
        source = source.replace("write(context.key, ", "write(key, ")
    return Job(job.name, source)


def scenario_for(case, sandboxed=False):
    config = case["config"]
    spilled = [task["spills"][0] for task in case["hadoop"]["maps"] if len(task["spills"]) > 1]
    settings = Settings(
        reducers=config["reducers"],
        split_size=config["split_size"],
        spill_every=spilled[0] if spilled else None,
        combiner={None: "none", "mean": "reducer"}.get(config["combiner"], "job"),
        partitioner={"hash": "hash", "total_order": "range"}.get(config["partitioner"], "job"),
        cut_points=tuple(map(str, config["cut_points"] or ())),
        grouping=config["grouping"] == "word",
        combiner_grouping=config["combiner_grouping"] == "word",
        secondary_sort=config["sort"] == "default",
    )
    files = tuple(InputFile(name, file_bytes(text)) for name, text in config["files"].items())
    return Scenario(replace(job_for(config), sandboxed=sandboxed), files, settings)


def as_recording(trace, full):
    """The trace in the shape of a case file's `hadoop` part."""
    reducers = trace.scenario.settings.reducers

    def pairs(ids):
        return [[trace.pairs.keys[n], trace.pairs.values[n]] for n in ids]

    def call(made):
        values = pairs(made.inputs)
        return {"key": values[0][0], "values": values, "out": pairs(made.outputs)}

    maps = []
    for n, split in enumerate(trace.splits):
        spills, segments = {}, []
        mine = [(run, calls) for index, run, calls in trace.combiner_calls() if index == n]
        if reducers:
            for spill in trace.spills[n]:
                spills[spill.spill] = spills.get(spill.spill, 0) + len(spill.pairs)
            held = {segment.partition: segment.pairs for segment in trace.segments[n]}
            for p, size in enumerate(trace.segment_bytes[n]):
                listed = {"pairs": pairs(held.get(p, ()))} if full else {}
                segments.append({"partition": p, "bytes": size, **listed})
        task = {
            "file": split.file,
            "start": split.start,
            "length": split.length,
            "task": split.task,
            "spills": list(spills.values()),
            "combined_at_merge": any(run.spill is None for run, _ in mine),
            "segments": segments,
        }
        if full:
            written = pairs(trace.mapped[n].outputs)
            partitions = trace.partitions[n] if reducers else [None] * len(written)
            task["records"] = list(zip(split.offsets, split.lines))
            task["output"] = [[*pair, p] for pair, p in zip(written, partitions)]
            task["combine_calls"] = [
                {"spill": "merge" if run.spill is None else run.spill, "partition": run.partition}
                | call(made)
                for run, calls in mine
                for made in calls
            ]
        maps.append(task)
    reduces = [
        {"partition": p, "calls": [call(made) for made in calls]}
        for p, calls in enumerate(trace.reduced if full else [])
    ]
    result = {"version": "", "error": None, "maps": maps, "reduces": reduces}
    return json.loads(json.dumps(result | {"outputs": trace.outputs, "counters": trace.counters}))


def test_the_cases_are_all_here():
    assert len(CASES) == 60


@IN_BOTH
@pytest.mark.parametrize("ties", ["arrival", "reversed", "shuffled"])
@pytest.mark.parametrize(
    "path", [path for path in CASES if not load(path)["hadoop"]["error"]], ids=lambda p: p.stem
)
def test_replay(path, ties, sandboxed):
    case = load(path)
    scenario = scenario_for(case, sandboxed)
    settings = Settings(**{**vars(scenario.settings), "ties": ties})
    trace = run(Scenario(scenario.job, scenario.files, settings))
    assert trace.failure is None
    ours = as_recording(trace, full=case["config"]["trace"] == "full")
    assert comparable(case | {"hadoop": ours}) == comparable(case)


@pytest.mark.parametrize(
    "path", [path for path in CASES if load(path)["order_sensitive"]], ids=lambda p: p.stem
)
def test_the_reducer_agrees_when_given_hadoops_order(path):
    case = load(path)
    module = {}
    exec(job_for(case["config"]).source, module)
    for task in case["hadoop"]["reduces"]:
        for call in task["calls"]:
            keys, values = zip(*((tuple(key), value) for key, value in call["values"]))
            made = Trace(scenario_for(case))
            context, given = TaskContext(made, APP, "reducer", 0), Pairs(keys, values)
            group = groups_of(given, range(len(keys)), [len(keys)], True, context)
            reduce_task((None, module["reducer"], None), group, len(keys), context)
            assert [list(pair) for pair in zip(made.pairs.keys, made.pairs.values)] == call["out"]


@pytest.mark.parametrize(
    "path", [path for path in CASES if load(path)["hadoop"]["error"]], ids=lambda p: p.stem
)
@IN_BOTH
def test_a_failing_case_fails_on_the_same_pair(path, sandboxed):
    case = load(path)
    trace = run(scenario_for(case, sandboxed))
    (task,) = case["hadoop"]["maps"]
    *accepted, refused = task["output"]
    assert cause(trace.failure).startswith(case["hadoop"]["error"].partition(": ")[2])
    assert trace.partitions == [[partition for _, _, partition in accepted]]
    assert [list(key) for key in trace.pairs.keys_of(trace.failure.pairs)] == [refused[0]]
    split, record = trace.failure.record_index
    assert trace.splits[split].lines[record] == task["records"][-1][1]
    assert (trace.outputs, trace.counters) == ({}, {})
