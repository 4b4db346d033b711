"""The content of each stage: a sentence about this run, tables, charts and the job's code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import pairwise
from operator import itemgetter

from mrviz import runners
from mrviz.analysis.answers import changed_lines, output_lines
from mrviz.analysis.what_if import busiest_loads
from mrviz.engine.split import can_split, is_hidden
from mrviz.model.limits import APP, MAX_REDUCERS
from mrviz.model.scenario import Combiner
from mrviz.model.trace import Trace, mapped_pairs, pairs_in, round_of
from mrviz.views import captions, cost, markup, scripts, tables
from mrviz.views.charts import BarChart, Chart, ScalingChart
from mrviz.views.code import Snippet, snippet, with_hooks
from mrviz.views.failures import describe_failure
from mrviz.views.steps import STEPS, always
from mrviz.views.table import Table, section
from mrviz.views.words import clip, listed, plural, show, which_fields

_MOST_BARS = 12


@dataclass(frozen=True)
class StageContent:
    sentence: str
    main: Sequence[Table | markup.Picture] = ()  # for the wide column
    side: Sequence[Chart | Snippet] = ()  # for the narrow column beside it


def stage_content(whole: Trace, stage: str, round: int | None = None) -> StageContent:
    """What a stage shows for the round with this index, or else for the last round."""
    trace = round_of(whole, round)
    in_every_run = any(step.stage == stage and step.happens is always for step in STEPS.values())
    if not (in_every_run or trace.scenario.settings.reducers):
        return StageContent(
            "With 0 reducers this stage does not happen. Each map task writes its pairs straight "
            "to a part file, with no partitions, no sort and no combiner."
        )
    of_all_rounds = {"combiner": _combiner, "shuffle": _shuffle}.get(stage)
    content = of_all_rounds(trace, whole) if of_all_rounds else _BUILDERS[stage](trace)
    if stage == "output":
        content = replace(content, main=[*content.main, tables.rounds(whole)])
    if trace.failure and stage != "splits":
        content = replace(content, sentence="The job failed. This shows what it had done by then.")
    return replace(content, main=[block for block in content.main if len(block)])


def _splits(trace: Trace) -> StageContent:
    lines = [(f"Map {split.task}", len(split.lines), None) for split in trace.splits]
    main = [tables.splits(trace), tables.records(trace)]
    if trace.round and trace.round.sources:
        chart = _task_bars("Pairs read by each task", "Pairs", lines)
        return StageContent(captions.split(trace), main, [chart])
    settings, names = trace.scenario.settings, [file.name for file in trace.scenario.files]
    rule = "Each file is one split."
    if settings.split_lines:
        rule = f"A cut is made after every {plural(settings.split_lines, 'line')}."
    if settings.split_size:
        rule = (
            f"A cut is made every {plural(settings.split_size, 'byte')}, even inside a line, and "
            "the last split may run 10% over. A task skips the line that its split starts in, "
            "and reads its last line to the end. So no line is lost or read twice."
        )
    sentence = f"This run has {plural(len(trace.splits), 'split')}, each with a map task. {rule}"
    if not all(map(can_split, names)):
        sentence += (
            " A packed file, such as a .gz file, is one split: it must be read from its start."
        )
    if hidden := list(filter(is_hidden, names)):
        sentence += f" Hadoop skips names that start with _ or a dot: {listed(hidden)}."
    chart = _task_bars("Lines read by each task", "Lines", lines)
    return StageContent(sentence, [markup.cut_bytes(trace), *main], [chart])


def _task_bars(title: str, unit: str, rows: Sequence[tuple[str, int, None]]) -> Chart:
    """A bar for each of the first map tasks."""
    note = f"The first {_MOST_BARS} of {len(rows):,} tasks." if len(rows) > _MOST_BARS else ""
    return BarChart(title, note, unit, rows[:_MOST_BARS])


def _map(trace: Trace) -> StageContent:
    sentence = (
        f"The mapper was called {plural(sum(map(len, trace.mapped)), 'time')} and wrote "
        f"{plural(mapped_pairs(trace), 'pair')}. Each call sees one line and its offset, the "
        "number of bytes before it in the file."
    )
    has_hooks = any(calls.hooks() for calls in trace.mapped)
    if (trace.round and trace.round.sources) or has_hooks or trace.is_mrjob:
        sentence = captions.mapped(trace)
    if trace.streams:
        sentence = scripts.mapped(trace)
    written = [(f"Map {s.task}", len(c.outputs), None) for s, c in zip(trace.splits, trace.mapped)]
    chart = _task_bars("Pairs written by each task", "Pairs", written)
    return StageContent(sentence, [tables.map_calls(trace)], [*with_hooks(trace, "mapper"), chart])


def _loads(trace: Trace) -> list[int]:
    """How many pairs each reducer is sent."""
    return [len(pairs) for pairs in trace.reduce_inputs]


def _load_bars(trace: Trace, title: str) -> list[Chart]:
    """A chart of each reducer's pairs, or none if no reducer ran."""
    rows = [(f"Reducer {p}", load, p) for p, load in enumerate(_loads(trace))]
    note = tables.combiner_note(trace, "after")
    return [BarChart(title, note, "Pairs received", rows)] if rows else []


def _partitions(trace: Trace) -> StageContent:
    reducers, sent = trace.scenario.settings.reducers, _loads(trace)
    main = [tables.partitions(trace), tables.key_partitions(trace)]
    side: list[Chart | Snippet] = [snippet(trace, "partitioner")]
    if not any(sent):
        return StageContent("No pair reached a reducer.", main, side)
    even = sum(sent) / len(sent)
    sentence = (
        f"Reducer {sent.index(max(sent))} is the busiest, with {max(sent):,} of "
        f"{plural(sum(sent), 'pair')}. That is {max(sent) / even:.2f} times an even share, "
        "a figure called the skew. A job is only as fast as its busiest reducer."
    )
    if reducers == 1:
        sentence = f"The only reducer gets all {sum(sent):,} pairs. Add a reducer to share them."
    side += _load_bars(trace, "Load per reducer")
    busiest = busiest_loads(trace, sorted({*range(1, 9), 12, 16, reducers}))
    note = "The same pairs, shared among more or fewer reducers. One key is never split up."
    title = "The busiest reducer as reducers are added"
    shares = {n: sum(sent) / n for n in busiest}
    lines: dict[str, Mapping[int, float]] = {"Busiest reducer": busiest, "An even share": shares}
    side.append(ScalingChart(title, note, "Reducers", "Pairs", lines, reducers))
    return StageContent(sentence, main, side)


def _combiner(trace: Trace, whole: Trace) -> StageContent:
    """Compare the run with a second one, in which the combiner is switched off or on."""

    def run_with(combiner: Combiner) -> Trace:
        settings = replace(whole.scenario.settings, combiner=combiner)
        again = runners.run(replace(whole.scenario, settings=settings), APP)
        return round_of(again, trace.round.number - 1 if trace.round else None)

    main, code = [tables.combiner_calls(trace)], snippet(trace, "combiner")
    if trace.failure:
        return StageContent("", main, [code])
    if not trace.combiner and "combiner" not in trace.defined:
        return StageContent(
            "A combiner shrinks a map task's output before the shuffle. This job has none. "
            "Set Combiner to the reducer to see if that is safe here."
        )
    used, unused = (trace, run_with("none")) if trace.combiner else (run_with("job"), trace)
    if failure := used.failure or unused.failure:
        which = "With" if used.failure else "Without"
        return StageContent(f"{which} the combiner: {describe_failure(failure)}", main, [code])

    def compared(title: str, unit: str, counter: str) -> Chart:
        runs = ("Without combiner", unused), ("With combiner", used)
        return BarChart(title, "", unit, [(name, r.counters[counter], None) for name, r in runs])

    only_without, only_with = changed_lines(output_lines(unused), output_lines(used))
    before, after = (run.counters["REDUCE_INPUT_RECORDS"] for run in (unused, used))
    verdict = "The answer is the same."
    if only_without or only_with:
        verdict = "The answer changes, so this combiner is not safe."
        rows = [("without", clip(line.replace("\t", " "))) for line in only_without]
        rows += [("with", clip(line.replace("\t", " "))) for line in only_with]
        columns = ["combiner", "line"]
        main.insert(0, Table("changed", "Lines that differ", "", columns, [section(rows, tuple)]))
    lead = "The combiner takes" if trace.combiner else "The combiner is off. It would take"
    side = [
        compared("Pairs shuffled", "Pairs", "REDUCE_INPUT_RECORDS"),
        compared("Bytes shuffled", "Bytes", "REDUCE_SHUFFLE_BYTES"),
    ]
    sentence = f"{lead} the shuffle from {plural(before, 'pair')} to {after:,}. {verdict}"
    return StageContent(sentence, main, [snippet(used, "combiner"), *side])


def _shuffle(trace: Trace, whole: Trace) -> StageContent:
    sentence = (
        f"The reducers fetch {plural(pairs_in(trace.segments), 'pair')} from "
        f"{plural(len(trace.splits), 'map task')}. Every reducer asks every map task, even for "
        "an empty partition."
    )
    main = [cost.cost_table(trace, whole), tables.segments(trace)]
    charts = [*cost.trade_off_charts(whole), *_load_bars(trace, "Load per reducer")]
    return StageContent(sentence, main, charts)


def _sorted(trace: Trace) -> StageContent:
    sentence = (
        "Each map task sorts its partitions, and each reducer merges them. The "
        f"{plural(sum(_loads(trace)), 'pair')} below are sorted inside each reducer, not across "
        "reducers. Only keys are sorted, never values."
    )
    side: list[Chart | Snippet] = [snippet(trace, "sort"), snippet(trace, "group")]
    if trace.looks_at:
        sentence = (
            f"The partitioner looks at {which_fields(trace, 'partition')}, the sort at "
            f"{which_fields(trace, 'sort')}, and the grouping at {which_fields(trace, 'group')}. "
            "Hadoop sorts only keys, so a value that must arrive in order goes into the key."
        )
        side.insert(0, snippet(trace, "partitioner"))
    side += _load_bars(trace, "Pairs that each reducer merges")
    return StageContent(sentence, [tables.looks_at(trace), tables.sorted_keys(trace)], side)


def _groups(trace: Trace) -> StageContent:
    groups = sum(map(len, trace.reduced))
    sentence = (
        f"{plural(len(trace.reduced), 'reducer task')} made {plural(groups, 'call')}, one for "
        "each group. A call gets the group's key, and can read its values once, in order."
    )
    if trace.streams:
        sentence = scripts.reduce(trace)
    sizes = (
        (end - start, p, n, calls.inputs[start])
        for p, calls in enumerate(trace.reduced)
        for n, (start, end) in enumerate(pairwise([0, *calls.input_ends[: len(calls)]]))
    )
    rows = [
        (f"{show(trace, trace.pairs.keys[first], 40)} · reducer {p}, group {n}", size, p)
        for size, p, n, first in nlargest(_MOST_BARS, sizes, key=itemgetter(0))
    ]
    note = f"The {len(rows)} largest of {groups:,} groups." if groups > len(rows) else ""
    chart = [BarChart("Values in each group", note, "Values", rows)] if rows else []
    return StageContent(
        sentence, [tables.reducer_calls(trace)], [*with_hooks(trace, "reducer"), *chart]
    )


def _output(trace: Trace) -> StageContent:
    empty = sum(not text for text in trace.outputs.values())
    sentence = (
        f"The job wrote {plural(len(output_lines(trace)), 'line')} into "
        f"{plural(len(trace.outputs), 'part file')}. Each line is a key, a tab and a value."
    )
    if empty:
        sentence += f" {plural(empty, 'file is', 'files are')} empty: Hadoop writes those too."
    writer = snippet(trace, "reducer" if trace.scenario.settings.reducers else "mapper")
    rows = [
        (name, text.count("\n"), n if trace.reduced else None)
        for n, (name, text) in enumerate(trace.outputs.items())
    ]
    note = f"The first {MAX_REDUCERS} of {len(rows):,} files." if len(rows) > MAX_REDUCERS else ""
    chart = [BarChart("Lines in each part file", note, "Lines", rows[:MAX_REDUCERS])]
    main = [tables.output(trace), tables.counters(trace)]
    return StageContent(sentence, main, [writer, *chart] if rows else [writer])


_BUILDERS = {
    "splits": _splits,
    "map": _map,
    "partitions": _partitions,
    "sorted": _sorted,
    "groups": _groups,
    "output": _output,
}
