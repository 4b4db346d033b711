"""Find each day's mean rainfall, with a combiner that is safe: it adds up (sum, count)."""

from typing import Iterator

from mrviz.helpers import Context, reading

Part = tuple[float, int]
table = "rainfall"  # a spreadsheet is turned into date,time,mm lines first
value_type = ("double", "long")


def mapper(offset: int, line: str, context: Context) -> None:
    found = reading(line)  # a line is date,time,mm
    if found:
        date, mm = found
        context.write(date, (mm, 1))


def add_up(parts: Iterator[Part]) -> Part:
    total, count = 0.0, 0
    for mm, readings in sorted(parts):
        total += mm
        count += readings
    return total, count


def combiner(date: str, parts: Iterator[Part], context: Context) -> None:
    context.write(date, add_up(parts))


def reducer(date: str, parts: Iterator[Part], context: Context) -> None:
    total, count = add_up(parts)
    context.write(date, total / count)  # divide only once, at the end
