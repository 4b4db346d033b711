"""Writes the figure as one HTML file that plays from disk, with no network."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from html import escape
from itertools import product
from typing import NamedTuple

from mrviz import player
from mrviz.analysis.probe import run_and_probe
from mrviz.engine.writables import fits, infer
from mrviz.jobs import catalog
from mrviz.model.cluster import Cluster
from mrviz.model.limits import COMMAND_LINE, MAX_REDUCERS, Limits, Refusal
from mrviz.model.scenario import Combiner
from mrviz.model.trace import Trace, rounds_of
from mrviz.views.cluster.drawing import drawing
from mrviz.views.failures import describe_failure
from mrviz.views.figure.story import build_story
from mrviz.views.fitting import fitted
from mrviz.views.loops import opening_round
from mrviz.views.steps import STEPS, WELCOME
from mrviz.views.view import LAST_STEP

_REDUCER_COUNTS, _REDUCER_COUNTS_IF_LARGE = 9, 3
_LARGE = 200_000  # bytes of input
_SMALL = 20_000  # bytes, read by all the rounds together
_RESULTS_TRIED = 100


class Variant(NamedTuple):
    """One position of the page's two controls."""

    reducers: int
    combines: bool


ShownRun = dict[str, object]  # a run's scene, notice and timeline, as page.js reads them


def combiner_when_on(trace: Trace) -> Combiner:
    """The setting that a tick for the combiner turns on, or "none" if no tick should be offered.

    A job with no combiner may use its reducer as one, unless that would make the job fail.
    """
    if trace.scenario.settings.combiner == "reducer":
        return "reducer" if "reducer" in trace.defined else "none"
    if "combiner" in trace.defined:
        return "job"
    can_combine = "reducer" in trace.defined and not trace.rounds and _reducer_keeps_types(trace)
    return "reducer" if can_combine else "none"


def _reducer_keeps_types(trace: Trace) -> bool:
    """Whether the reducer's first results have the mapper's types, as a combiner's must."""
    written = [pair for calls in trace.reduced for pair in calls.outputs[:_RESULTS_TRIED]]
    keys, values = trace.pairs.keys_of(written), trace.pairs.values_of(written)
    value_type = "long" if trace.value_type == "int" else trace.value_type  # a sum may grow
    return not written or (fits(infer(keys), trace.key_type) and fits(infer(values), value_type))


def export_page(
    trace: Trace,
    limits: Limits = COMMAND_LINE,
    step: str = LAST_STEP,
    round: int | None = None,
    cluster: Cluster | None = None,
    time: float | None = None,
    progress: Callable[[list[Variant]], Iterable[Variant]] = iter,
    shows: str = "cluster",
    watch: str = "",
) -> str:
    """Build a page that opens at `step` of `round` or, with a cluster, at `time` on its timeline.

    If `shows` is "figure", a page with a cluster opens on the figure too. `watch` names the table
    that is open beside the timeline.
    The page has no engine, so it carries a run for each setting that its controls reach.
    `progress` wraps the list of those runs, as tqdm does.
    """
    runs = _rerun_all(trace, progress(_variants(trace)), limits, cluster)
    return _page(trace, runs, step, round, shows if cluster else "figure", time, watch)


def inline_figure(trace: Trace, round: int | None, cluster: Cluster | None) -> str:
    """Build a notebook's figure. It is in a frame, which keeps its keys and styles separate.

    Only a small job is run again for the controls. The figure always opens on `trace` itself.
    """
    is_small = _input_bytes(trace) * len(rounds_of(trace)) <= _SMALL and not trace.failure
    runs = _rerun_all(trace, _variants(trace) if is_small else (), COMMAND_LINE, cluster)
    runs[_own_variant(trace)] = _shown(trace, "", cluster)
    round = opening_round(trace) if round is None else round
    page = escape(_page(trace, runs, LAST_STEP, round, "cluster" if cluster else "figure"))
    failure = f"<p>{escape(describe_failure(trace.failure))}</p>" if trace.failure else ""
    return (
        f'{failure}<iframe title="A MapReduce job, step by step" allow="fullscreen" '
        'sandbox="allow-scripts allow-downloads" style="width: 100%; height: 600px; border: 0" '
        f'srcdoc="{page}"></iframe>'
    )


def _own_variant(trace: Trace) -> Variant:
    settings = trace.scenario.settings
    return Variant(settings.reducers, settings.combiner == combiner_when_on(trace) != "none")


def _variants(trace: Trace) -> list[Variant]:
    """Some counts of reducers around the run's own, each with the combiner off and on."""
    reducers, is_large = trace.scenario.settings.reducers, _input_bytes(trace) > _LARGE
    counts = _REDUCER_COUNTS_IF_LARGE if is_large else _REDUCER_COUNTS
    least = max(min(reducers, 1), min(reducers - counts // 2, MAX_REDUCERS + 1 - counts))
    least = 0 if reducers < counts and not is_large else least
    switches = (False,) if combiner_when_on(trace) == "none" else (False, True)
    return [Variant(*one) for one in product(range(least, least + counts), switches)]


def _input_bytes(trace: Trace) -> int:
    return sum(len(file.data) for file in (*trace.scenario.files, *trace.scenario.side))


def _rerun_all(
    trace: Trace, variants: Iterable[Variant], limits: Limits, cluster: Cluster | None
) -> dict[Variant, ShownRun]:
    runs: dict[Variant, ShownRun] = {}
    for variant in variants:
        if variant == (0, True) and not trace.rounds:  # with no reducer, no combiner runs
            runs[variant] = runs[Variant(0, False)]
        else:
            runs[variant] = _rerun(trace, variant, limits, cluster)
    return runs


def _rerun(trace: Trace, variant: Variant, limits: Limits, cluster: Cluster | None) -> ShownRun:
    chosen, notice = fitted(replace(trace.scenario.settings, reducers=variant.reducers))
    chosen = replace(chosen, combiner=combiner_when_on(trace) if variant.combines else "none")
    try:
        run = run_and_probe(replace(trace.scenario, settings=chosen), limits)
        return _shown(run, notice, cluster)
    except Refusal as refusal:
        return {"scene": None, "notice": str(refusal)}


def _shown(run: Trace, notice: str, cluster: Cluster | None) -> ShownRun:
    timeline = cluster and drawing(run, cluster)
    return {"scene": build_story(run), "notice": notice, "timeline": timeline}


def _page(
    trace: Trace,
    runs: dict[Variant, ShownRun],
    step: str,
    round: int | None,
    shows: str,
    time: float | None = None,
    watch: str = "",
) -> str:
    job = trace.scenario.job
    title, about = catalog.title_of(job), catalog.about(job)
    start = _own_variant(trace)
    counts, switches = map(set, zip(*runs))
    data = {
        "scenes": {f"{n} {str(on).lower()}": shown for (n, on), shown in runs.items()},
        "start": {"reducers": start.reducers, "combiner": start.combines},
        "place": {"step": step, "call": None, "round": round, "time": time, "watch": watch},
        "shows": shows,
        "styles": player.styles(),
        "alone": True,
        "welcome": WELCOME,
        "order": list(STEPS),
        "settings": {"least": min(counts), "most": max(counts), "combiner": len(switches) > 1},
    }
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)} - mrviz</title>
<style>{player.sheets("theme.css", "page.css")}</style>
<main><h1>{escape(title)}<small>{escape(about)}</small></h1></main>
<script id="scenes" type="text/plain">{player.packed(data)}</script>
{player.inline_scripts("page.js")}
</html>
"""
