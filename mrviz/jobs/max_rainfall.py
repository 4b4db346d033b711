"""Find each day's largest hourly rainfall."""

from mrviz.helpers import reading

table = "rainfall"  # makes date,time,mm lines


def mapper(offset, line, context):
    found = reading(line)
    if found:
        date, mm = found
        context.write(date, mm)


def reducer(date, readings, context):
    context.write(date, max(readings))


# The largest of the largest is the largest of all.
combiner = reducer
