"""A run's replication rate and reducer size, as a table, a sentence and a chart."""

from mrviz.analysis.cost import (
    costs_by_value,
    records_read,
    reducer_size,
    replication_rate,
    shuffled,
)
from mrviz.jobs import catalog
from mrviz.model.trace import Trace, mapped_pairs, rounds_of
from mrviz.views.charts import Chart, TradeOffChart
from mrviz.views.table import Table, section
from mrviz.views.words import plural


def _rate(pairs: int, records: int) -> str:
    """Write a replication rate with up to two decimals, or two digits if it is less than 1."""
    rate = pairs / (records or 1)
    near = round(rate, 2) if rate >= 1 else float(f"{rate:.2g}")
    return ("" if near == rate else "≈") + f"{near:,.8f}".rstrip("0").rstrip(".")


def _all_shuffled(whole: Trace) -> int:
    return sum(map(shuffled, rounds_of(whole)))


def cost_table(trace: Trace, whole: Trace) -> Table:
    """The two measures of the round `trace`, with their meaning. A failed round has no rows."""
    pairs, records = shuffled(trace), records_read(trace)
    shown = f"Pairs shuffled for each record read: {pairs:,}\u00a0÷\u00a0{records:,}."
    group = "group" if trace.streams else "call of the reducer"
    rows = [
        ("Replication rate", _rate(pairs, records), shown),
        ("Reducer size", f"{reducer_size(trace):,}", f"The most values in one {group}."),
    ]
    notes = []
    if trace.combiner:
        before = _rate(mapped_pairs(trace), records)
        notes.append(f"Both count what the combiner left. Before it, the rate was {before}.")
    if len(whole.rounds) > 1:
        notes.append(
            f"Both are for this round alone. The {len(whole.rounds)} rounds shuffle "
            f"{plural(_all_shuffled(whole), 'pair')} in all."
        )
    sections = [] if trace.failure else [section(rows, tuple)]
    return Table("cost", "What it costs", " ".join(notes), ["measure", "is", "meaning"], sections)


def cost_in_brief(whole: Trace) -> str:
    """Say what a job costs. A replication rate is for one round, so several rounds get none."""
    rounds, pairs = rounds_of(whole), _all_shuffled(whole)
    size = f"the reducer size is {max(map(reducer_size, rounds)):,}"
    if len(rounds) > 1:
        return f"The {len(rounds)} rounds shuffle {plural(pairs, 'pair')}, and {size} at most."
    rate = _rate(pairs, records_read(rounds[0]))
    return f"It shuffles {plural(pairs, 'pair')}. The replication rate is {rate}, and {size}."


def trade_off_charts(whole: Trace) -> list[Chart]:
    """The chart of a built-in job with a constant that trades one measure against the other."""
    entry = catalog.entry_of(whole.scenario.job)
    if not (entry and (constant := entry.trade_off)) or whole.failure or not shuffled(whole):
        return []
    costs = costs_by_value(whole, constant)
    points = {f"{constant} {value}": cost for value, cost in costs.items()}
    now = reducer_size(whole), replication_rate(whole)
    current = next(label for label, cost in points.items() if cost == now)
    note = "Each point is a run, and the large one is this run."
    return [TradeOffChart("The trade-off", note, points, current)] if len(points) > 1 else []
