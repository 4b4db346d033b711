"""Fit a line to points, one step in each round.

The line is y = slope * x + intercept. Its error is
the sum of the squares of its misses.
"""

from mrviz.helpers import point

STEP = 0.1  # the step size
ROUNDS = 6  # how many steps to take
table = "xy"  # makes x,y lines
picture = "line"


def gradient(offset, line, context):
    if found := point(line):
        x, y = found
        now = context.side
        miss = now["slope"] * x + now["intercept"] - y
        yield "slope", miss * x
        yield "intercept", miss
        context.count(
            "error, in billionths",
            round(miss * miss * 1e9))


def add(name, parts):
    yield name, sum(parts)


def step(name, parts, context):
    yield name, context.side[name] - STEP * sum(parts)


def driver(context):
    now, errors = {"slope": 0, "intercept": 0}, []
    for _ in range(ROUNDS):
        last = context.run(
            name="step", side=now, mapper=gradient,
            combiner=add, reducer=step)
        now = dict(last.pairs)
        error = last.counters["error, in billionths"]
        errors.append(error)
        if error > 100 * errors[0]:
            break
    if errors[-1] > errors[0]:
        print("The error grew. Make STEP smaller.")
