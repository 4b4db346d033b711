"""Run the combiner on sorted runs, and merge a map task's spills into its segments."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mrviz.engine import writables
from mrviz.engine.comparators import Comparators
from mrviz.engine.sort import group_ends, joined, merge
from mrviz.engine.tasks import Tasks, first_misfit, short, type_name
from mrviz.engine.trace import Calls, JobFailed, Run
from mrviz.engine.writables import Type

MIN_SPILLS_TO_COMBINE_AGAIN = 3  # mapreduce.map.combine.minspills


def combine_stage(tasks: Tasks, order: Comparators) -> Iterator[list[Run]]:
    for n, runs in enumerate(tasks.trace.spills):
        yield from _combine(tasks, order, "combine", n, runs)


def merge_spills_stage(tasks: Tasks, order: Comparators) -> Iterator[list[Run]]:
    trace = tasks.trace
    for n, runs in enumerate(trace.combined):
        task = trace.map_name(n)
        by_partition = defaultdict(list)
        for run in runs:
            by_partition[run.partition].append(run)
        if trace.spill_count(n) > 1:
            order.sort.learn(task, joined(run.pairs for run in runs))
            spilled = sorted(by_partition.items())
            runs = [
                Run(p, None, merge(task, parts, order.sort, order.ties)) for p, parts in spilled
            ]
        yield runs


def combine_again_stage(tasks: Tasks, order: Comparators) -> Iterator[list[Run]]:
    for n, runs in enumerate(tasks.trace.merges):
        if tasks.trace.spill_count(n) >= MIN_SPILLS_TO_COMBINE_AGAIN:
            yield from _combine(tasks, order, "combine-again", n, runs)
        else:
            yield runs


def _combine(
    tasks: Tasks, order: Comparators, stage: str, n: int, runs: list[Run]
) -> Iterator[list[Run]]:
    """Yield one map task's runs as the combiner rewrites them. Nothing is sorted again."""
    trace = tasks.trace
    if trace.combiner is None or not runs:
        yield runs
        return
    task = trace.map_name(n)
    pairs = joined(run.pairs for run in runs)
    order.combiner_group.learn(task, pairs)
    as_sorted = order.combiner_group is order.sort  # then the sort has already found the groups
    groups = [
        run.key_ends
        if as_sorted and run.key_ends
        else group_ends(task, run.pairs, order.combiner_group)
        for run in runs
    ]
    ends: list[int] = []
    for run_ends in groups:
        before = ends[-1] if ends else 0
        ends += [before + end for end in run_ends]

    file = trace.splits[n].file
    made, failure = tasks.reduce_with(stage, task, trace.combiner, file, pairs, ends)
    yield list(_share_out(made, runs, groups))
    _check_types(tasks, stage, task, made)
    if failure:
        raise JobFailed(failure)


def _share_out(made: Calls, runs: list[Run], groups: list[Sequence[int]]) -> Iterator[Run]:
    """The task's calls ran as one batch. Give each run the calls that were made for it."""
    first_call = written = 0
    for run, ends in zip(runs, groups):
        own = made.output_ends[first_call : first_call + len(ends)]
        output_ends = array("I", (end - written for end in own))
        outputs = made.outputs[written : written + (output_ends[-1] if output_ends else 0)]
        yield Run(run.partition, run.spill, outputs, Calls(run.pairs, ends, outputs, output_ends))
        first_call += len(ends)
        written += len(outputs)


def _check_types(tasks: Tasks, stage: str, task: str, made: Calls) -> None:
    trace, where = tasks.trace, slice(made.outputs.start, made.outputs.stop)
    for part, kind, column in (
        ("key", trace.key_type, trace.pairs.keys),
        ("value", trace.value_type, trace.pairs.values),
    ):
        declared = tasks.declared[f"{part}_type"]
        wrong = first_misfit(column[where], declared or _with_room_to_add(kind))
        if wrong is not None:
            item = column[made.outputs[wrong]]
            message = (
                f"The combiner wrote the {part} {short(item)}, whose type is "
                f"{type_name(writables.infer([item]))}. The mapper's {part} type is "
                f"{type_name(kind)}, and a combiner must write the same types."
            )
            tasks.refuse(stage, task, trace.combiner or "", made, made.outputs[wrong], message)
        if "double" in kind and (declared or part == "key"):
            column[where] = [writables.widen(item, kind) for item in column[where]]


def _with_room_to_add(kind: Type) -> Type:
    """A job that declares no type is not failed because a sum outgrows 32 bits."""
    if isinstance(kind, tuple):
        return tuple("long" if field == "int" else field for field in kind)
    return "long" if kind == "int" else kind
