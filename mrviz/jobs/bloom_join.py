"""Join only the orders that have a customer.

Round 1 makes a Bloom filter of the customers' ids.
With it, round 2 drops most of the other orders before
the shuffle.
"""

import mmh3

BITS = 8  # the size of the filter
HASHES = 2  # how many bits each id turns on
table = "join"  # makes id,text lines


def bits(customer):
    return [mmh3.hash(customer, seed) % BITS
            for seed in range(HASHES)]


def mark(offset, line, context):
    customer, comma, _ = line.partition(",")
    if comma and "customers" in context.file:
        yield "filter", bits(customer)


def build(key, lists):
    row = ["0"] * BITS
    for numbers in lists:
        for n in numbers:
            row[n] = "1"
    yield key, "".join(row)


def passes(customer, row):
    return all(row[n] == "1" for n in bits(customer))


def sift(offset, line, context):
    customer, comma, text = line.partition(",")
    if not comma:
        return
    if "customers" in context.file:
        yield customer, ("name", text)
    elif passes(customer, context.side["filter"]):
        yield customer, ("item", text)
    else:
        context.count("dropped")


def join(customer, values, context):
    values = list(values)
    name = dict(values).get("name")
    for kind, text in values:
        if name is None:
            context.count("false positives")
        elif kind == "item":
            yield name, text


def driver(context):
    made = context.run(
        name="filter", reducers=1,
        mapper=mark, reducer=build)
    row = dict(made.pairs).get("filter", "0" * BITS)
    context.run(
        name="join", side={"filter": row},
        mapper=sift, reducer=join)
