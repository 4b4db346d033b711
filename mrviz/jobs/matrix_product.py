"""Multiply the matrices A and B.

One round makes the products. A second adds them up.
"""

table = "matrices"  # makes lines such as A 0 1 5


def by_middle(offset, line):
    text = line.partition("#")[0]
    fields = text.replace(",", " ").split()
    if fields:
        matrix, row, column, number = fields
        # A's column must meet B's row.
        middle, outer = {
            "A": (column, row),
            "B": (row, column),
        }[matrix]
        cell = (matrix, int(outer), float(number))
        yield int(middle), cell


def multiply(middle, values):
    cells = sorted(values)
    of_a = [c for c in cells if c[0] == "A"]
    of_b = [c for c in cells if c[0] == "B"]
    for _, row, a in of_a:
        for _, column, b in of_b:
            yield (row, column), a * b


def add(cell, products):
    yield cell, sum(products)


def driver(context):
    products = context.run(
        name="multiply",
        mapper=by_middle, reducer=multiply)
    context.run(
        products, name="add",
        combiner=add, reducer=add)
