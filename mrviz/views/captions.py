"""The caption of each step of the figure: what just happened, with this run's numbers."""

from mrviz.analysis.answers import output_lines
from mrviz.engine.combine import MIN_SPILLS_TO_COMBINE_AGAIN
from mrviz.engine.side import side_of
from mrviz.model.trace import Calls, Trace, pairs_in
from mrviz.views.words import clip, listed, plural, rounded, which_fields


def why_numbered(trace: Trace) -> str:
    """A sentence on the map tasks' numbers, if those are not in the order of the input."""
    in_order = all(split.task == n for n, split in enumerate(trace.splits))
    return "" if in_order else "Hadoop numbers the tasks from the largest split down."


def split(trace: Trace) -> str:
    lines = sum(len(split.lines) for split in trace.splits)
    if trace.round and trace.round.sources:
        earlier = listed([f"round {index + 1}" for index in trace.round.sources])
        return (
            f"This round reads what {earlier} wrote. Each part file is one split, and each of the "
            f"{plural(lines, 'pair')} is one record.{_side(trace)}"
        )
    idle = sum(not split.lines for split in trace.splits)
    caption = (
        f"The input is cut into {plural(len(trace.splits), 'piece')}, called splits. Each gets "
        f"its own map task. Each of the {plural(lines, 'line')} is one record, read by one task."
    )
    if len(trace.splits) == 1:
        caption = (
            f"The input is not cut up, so it is one piece, or split. One worker, a map task, reads "
            f"its {plural(lines, 'line')}."
        )
    if idle and lines:
        return f"{caption} {plural(idle, 'task has', 'tasks have')} no line to read.{_side(trace)}"
    return caption + _side(trace) if side_of(trace) else f"{caption} {why_numbered(trace)}".strip()


def _side(trace: Trace) -> str:
    """A sentence on the side data, if the job has any."""
    names = [f"“{clip(name, 30)}”" for name in side_of(trace)]
    return f" Every task also gets its own copy of the side data: {listed(names)}." if names else ""


def _hooks(tasks: list[Calls]) -> str:
    """A sentence on each of the setup and the cleanup, if the job has them."""
    when = {"setup": "starts with a setup", "cleanup": "ends with a cleanup"}
    said = ""
    for hook, words in when.items():
        if ran := [calls.hooks()[hook] for calls in tasks if hook in calls.hooks()]:
            written = sum(map(len, ran))
            wrote = f", and those wrote {plural(written, 'pair')}" if written else ""
            said += f" Each task {words}{wrote}."
    return said


def _written_by_calls(tasks: list[Calls]) -> int:
    """How many pairs the tasks wrote, not counting those of their hooks."""
    return sum(len(calls.outputs) - sum(map(len, calls.hooks().values())) for calls in tasks)


def mapped(trace: Trace) -> str:
    each = "pair that is read" if trace.round and trace.round.sources else "line"
    caption = (
        f"The mapper is called once for each {each}. {plural(sum(map(len, trace.mapped)), 'call')}"
        f" wrote {plural(_written_by_calls(trace.mapped), 'pair')}."
        + (_hooks(trace.mapped) or " A pair is a key and a value.")
    )
    first_key = "".join(map(str, trace.pairs.keys[:1])) if trace.is_mrjob else ""
    if "\t" in first_key:
        return f"{caption} Here mrjob moves each value into its key, so that the sort sees it."
    if '"' in first_key:
        return f"{caption} mrjob writes both as JSON, which puts quotes around a text."
    if isinstance(trace.key_type, tuple):
        return f"{caption} Here the key is composite: it has {len(trace.key_type)} fields."
    return caption


def partition(trace: Trace) -> str:
    reducers = trace.scenario.settings.reducers
    if reducers == 1:
        return (
            "A partition is the pile of pairs meant for one reducer. There is one reducer, "
            "so every pair goes to partition 0."
        )
    how = {
        "hash": "turns the key into a number, its hash, and takes the remainder after dividing "
        f"by {reducers}",
        "murmur": f"takes the key's Murmur3 hash and the remainder after dividing by {reducers}",
        "range": "gives each reducer one range of the sorted keys",
        "manual": "follows your choices. Click a pair to send its key elsewhere",
        "job": "is the job's own",
    }[trace.partitioner]
    looks = f" It looks at {which_fields(trace, 'partition')}." if trace.looks_at else ""
    return (
        f"Each map task deals its pairs into {reducers} partitions, one pile for each reducer. "
        f"The rule for this, the partitioner, {how}.{looks}"
    )


def sort(trace: Trace) -> str:
    caption = "Each map task sorts each of its partitions by key, before anything is sent."
    if trace.looks_at:
        whole = len(trace.looks_at["sort"]) == len(trace.key_type)
        second = whole and len(trace.looks_at["group"]) < len(trace.key_type)
        caption += f" The sort looks at {which_fields(trace, 'sort')}."
        if second:
            caption += " That puts the later field in order too: a secondary sort."
    if most_spills(trace) > 1:
        every = plural(trace.scenario.settings.spill_every or 0, "pair")
        return f"{caption} Every {every} it sorts what it holds and writes it to disk: a spill."
    return caption if trace.looks_at else f"{caption} Equal keys end up side by side."


def combine(trace: Trace) -> str:
    before, after = pairs_in(trace.spills), pairs_in(trace.combined)
    which = "The reducer is used as the combiner. It" if trace.combiner == "reducer" else "It"
    where = "each spill" if most_spills(trace) > 1 else "each partition"
    how = "starts once for" if trace.streams else "runs on each group of keys in"
    return (
        f"A combiner shrinks a map task's output before it is sent. {which} {how} "
        f"{where}, and here it turns {plural(before, 'pair')} into {after:,}."
    )


def merge_spills(trace: Trace) -> str:
    most = most_spills(trace)
    caption = "Each map task merges its spills into one sorted list for each partition."
    if trace.combiner and most < MIN_SPILLS_TO_COMBINE_AGAIN:
        return f"{caption} With fewer than 3 spills, the combiner does not run again."
    return caption


def combine_again(trace: Trace) -> str:
    return (
        "A task with 3 or more spills runs the combiner again, on the combiner's own output. "
        f"{plural(pairs_in(trace.merged_spills), 'pair')} become {pairs_in(trace.segments):,}."
    )


def shuffle(trace: Trace) -> str:
    size = sum(map(sum, trace.segment_bytes))
    return (
        "Each reducer fetches its own partition from every map task. This is the shuffle: "
        f"{plural(pairs_in(trace.segments), 'pair')} cross the network, in {size:,} bytes. "
        "A wider ribbon carries more."
    )


def merge(trace: Trace) -> str:
    looks = f", looking at {which_fields(trace, 'sort')}" if trace.looks_at else ""
    return (
        f"Each reducer merges the sorted pieces that it fetched into one sorted run{looks}. "
        "Pairs with equal keys have no fixed order: this is one possible order."
    )


def group(trace: Trace) -> str:
    groups = plural(sum(len(calls.input_ends) for calls in trace.reduced), "group")
    if not trace.looks_at:
        return f"Neighbours with the same key form a group. That makes {groups}."
    caption = f"The grouping looks at {which_fields(trace, 'group')}, and makes {groups}."
    if set(trace.looks_at["sort"]) > set(trace.looks_at["group"]):
        return f"{caption} Inside each group, the pairs are already in order of the other field."
    return caption


def reduce(trace: Trace) -> str:
    written = _written_by_calls(trace.reduced)
    return (
        "The reducer is called once for each group, with the key and all its values. "
        f"{plural(sum(map(len, trace.reduced)), 'call')} in {plural(len(trace.reduced), 'task')} "
        f"wrote {plural(written, 'pair')}.{_hooks(trace.reduced)}"
    )


def output(trace: Trace) -> str:
    who = "Each reducer writes one output file, called a part file: reducer 0 writes part-r-00000."
    if not trace.reduced:
        who = "No reducer runs, so the mapper's pairs are the output, and nothing is sorted."
    return f"{who} {written(trace)}"


def written(trace: Trace) -> str:
    """A sentence on the output's lines."""
    lines = output_lines(trace)
    job = "This round" if trace.round else "The job"
    if not lines:
        return f"{job} wrote nothing."
    first = [line.replace('"', "") if trace.is_mrjob else line for line in lines[:5]]
    shown = ["“" + clip(rounded(line.replace("\t", ": ")), 34) + "”" for line in first]
    if len(lines) > len(shown):
        return f"{job} wrote {plural(len(lines), 'line')}, starting with {shown[0]}."
    return f"{job} wrote {listed(shown, 5)}."


def most_spills(trace: Trace) -> int:
    """The largest number of spills that any map task made."""
    return max(map(trace.spill_count, range(len(trace.spills))), default=0)
