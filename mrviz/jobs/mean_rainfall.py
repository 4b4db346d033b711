"""Find each day's mean rainfall. It goes wrong if the reducer is also the combiner."""

from typing import Iterator

from mrviz.helpers import Context, reading

table = "rainfall"  # a spreadsheet is turned into date,time,mm lines first
value_type = "double"


def mapper(offset: int, line: str, context: Context) -> None:
    found = reading(line)  # a line is date,time,mm
    if found:
        date, mm = found
        context.write(date, mm)


def reducer(date: str, readings: Iterator[float], context: Context) -> None:
    total, count = 0.0, 0
    for mm in sorted(readings):  # one order, so one rounding
        total += mm
        count += 1
    context.write(date, total / count)
