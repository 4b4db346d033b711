"""Find each day's mean rainfall.

It goes wrong if the reducer is also the combiner.
"""

from mrviz.helpers import reading

table = "rainfall"  # makes date,time,mm lines
value_type = "double"  # a value may have a fraction


def mapper(offset, line, context):
    found = reading(line)
    if found:
        date, mm = found
        context.write(date, mm)


def reducer(date, readings, context):
    total, count = 0.0, 0
    # One order gives one rounding.
    for mm in sorted(readings):
        total += mm
        count += 1
    context.write(date, total / count)
