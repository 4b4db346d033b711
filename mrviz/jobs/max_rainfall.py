"""Find each day's largest hourly rainfall."""

from typing import Iterator

from mrviz.helpers import Context, reading

table = "rainfall"  # a spreadsheet is turned into date,time,mm lines first


def mapper(offset: int, line: str, context: Context) -> None:
    found = reading(line)  # a line is date,time,mm
    if found:
        date, mm = found
        context.write(date, mm)


def reducer(date: str, readings: Iterator[float], context: Context) -> None:
    context.write(date, max(readings))


# The largest of the largest is the largest of all.
combiner = reducer
