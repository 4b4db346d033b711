"""Puts a Scale into words, and draws it as HTML. ui/browser/scale.css styles the picture."""

import math
import random
from collections.abc import Callable
from dataclasses import replace

from mrviz.cluster.scale import MEGABYTES_A_SECOND, Scale
from mrviz.model.limits import Refusal
from mrviz.views.markup import tag
from mrviz.views.words import plural

_TIME_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))
_SIZE_UNITS = (("terabyte", 1_000_000), ("gigabyte", 1000), ("megabyte", 1))
_DAYS_DRAWN = 30
_COLUMNS = {1: 5, 10: 5, 100: 20, 1000: 50, 10_000: 200}  # of the grid, by the number of machines
TIME, FAILURES = "time", "failures"  # the parts of the picture that a question can hide


def _amount(number: float, units: tuple[tuple[str, int], ...]) -> str:
    """Say a number in the largest unit that it fills, with a decimal place only below 10."""
    unit, size = next(((unit, size) for unit, size in units if number >= size), units[-1])
    count = round(number / size, 1 if number < 10 * size else 0)
    return f"{count:,g} {unit}{'' if count == 1 else 's'}"


def _time(scale: Scale) -> str:
    return _amount(scale.seconds, _TIME_UNITS)


def _how_often(scale: Scale) -> str:
    if not (rate := scale.failures_a_day):
        return "never"
    if rate < 1:
        return f"every {1 / rate:,g} days"
    return "once a day" if rate == 1 else f"{rate:,g} times a day"


# Each fact, with the part of the picture that shows it.
_FACTS: dict[str, tuple[Callable[[Scale], object], str | None]] = {
    "terabytes": (lambda scale: scale.terabytes, None),
    "machines": (lambda scale: scale.machines, None),
    "lifetime": (lambda scale: scale.lifetime or "nothing", None),
    "share": (lambda scale: _amount(scale.megabytes_each, _SIZE_UNITS), None),
    "time-alone": (lambda scale: _time(replace(scale, machines=1)), None),
    "time": (_time, TIME),
    "seconds": (lambda scale: scale.seconds, TIME),
    "failures": (lambda scale: f"{scale.failures_a_day:g}", FAILURES),
    "how-often": (_how_often, FAILURES),
}


def scale_fact(scale: Scale, asked: str) -> str:
    if asked not in _FACTS:
        raise Refusal(f"A scale has no fact {asked!r}. It has: {', '.join(_FACTS)}.")
    return str(_FACTS[asked][0](scale))


def part_showing(fact: str) -> str | None:
    """Name the part of the picture that would give this fact away."""
    return _FACTS[fact][1]


def scale_picture(scale: Scale, hidden: str | None = None) -> str:
    """The machines, the time that they take, and their failures. `hidden` is TIME or FAILURES."""
    failed = 0 if hidden == FAILURES else round(scale.failures_a_day * _DAYS_DRAWN)
    data = _amount(scale.terabytes * 1_000_000, _SIZE_UNITS)
    each = f"Each square is a machine that holds {scale_fact(scale, 'share')}."
    crosses = f" A cross marks those that fail in {_DAYS_DRAWN} days: about {failed:,}."
    sections = [
        tag("h3", f"{data} of data on {plural(scale.machines, 'machine')}")
        + _machines(scale.machines, failed)
        + tag("p", each + (crosses if failed else ""), "mv-note"),
        tag("h3", "The time to read it all")
        + _time_bars(scale, hidden == TIME)
        + tag("p", f"A machine reads {MEGABYTES_A_SECOND} megabytes a second.", "mv-note"),
    ]
    if scale.lifetime:
        often = "how often?" if hidden == FAILURES else f"{_how_often(scale)}, on average"
        lasts = f"One machine runs for about {scale.lifetime:,} days before it fails."
        sections.append(tag("h3", f"Some machine fails {often}") + tag("p", lasts, "mv-note"))
    return f'<div class="mv-scale">{"".join(f"<section>{one}</section>" for one in sections)}</div>'


def _machines(count: int, failed: int) -> str:
    """A grid of squares, with crosses on `failed` of them. One pattern draws all the squares."""
    columns = _COLUMNS[count]
    rows = math.ceil(count / columns)
    places = random.Random(0).sample(range(count), failed)
    crosses = "".join(f"M{n % columns}.1 {n // columns}.1l.8.8m0-.8l-.8.8" for n in places)
    return (
        f'<svg viewBox="0 0 {columns} {rows}" preserveAspectRatio="xMinYMin meet" role="img"'
        f' aria-label="{plural(count, "machine")}"><pattern id="mv-machine" width="1" height="1"'
        ' patternUnits="userSpaceOnUse"><rect x=".1" y=".1" width=".8" height=".8" rx=".1"/>'
        f'</pattern><rect width="{min(count, columns)}" height="{rows}" fill="url(#mv-machine)"/>'
        f'<path d="{crosses}"/></svg>'
    )


def _time_bars(scale: Scale, is_hidden: bool) -> str:
    """One machine's time, and below it that of all the machines, to the same scale."""
    rows = []
    for machines in sorted({1, scale.machines}):
        is_asked = is_hidden and machines == scale.machines
        bar = "" if is_asked else f'<i style="width: {100 / machines:g}%"></i>'
        time = "?" if is_asked else _time(replace(scale, machines=machines))
        rows.append(f"{tag('span', plural(machines, 'machine'))}{tag('b', time)}<div>{bar}</div>")
    return f'<div class="mv-bars">{"".join(rows)}</div>'
