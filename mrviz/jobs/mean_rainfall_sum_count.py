"""Find each day's mean rainfall by (sum, count).

This combiner is safe, because it only adds up.
"""

from mrviz.helpers import reading

table = "rainfall"  # makes date,time,mm lines
value_type = ("double", "long")  # a sum and a count


def mapper(offset, line, context):
    found = reading(line)
    if found:
        date, mm = found
        context.write(date, (mm, 1))


def add_up(parts):
    total, count = 0.0, 0
    for mm, readings in sorted(parts):
        total += mm
        count += readings
    return total, count


def combiner(date, parts, context):
    context.write(date, add_up(parts))


def reducer(date, parts, context):
    total, count = add_up(parts)
    # Divide only once, at the end.
    context.write(date, total / count)
