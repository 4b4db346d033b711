"""What is the key for this SQL?"""

from random import Random
from typing import NamedTuple

from mrviz.teach.question import Question, run
from mrviz.views.view import ShippedCode

_COLUMNS = {"day": ("mon", "tue", "wed", "thu"), "item": ("bun", "egg", "jam", "tea", "pie")}
_SET_TESTS = {"UNION": "tables", "INTERSECT": "len(tables) == 2", "EXCEPT": 'tables == {"east"}'}
_JOB = """\
def mapper(offset, line, context):
    day, item, price = line.split()
    {mapper}


def reducer(key, values, context):
    {reducer}
"""


class Query(NamedTuple):
    sql: str
    tables: tuple[str, ...]
    mapper: str
    reducer: str
    working: str  # what the key and the value are


def _distinct(random: Random) -> Query:
    columns = random.choice(["day", "item", "day, item"])
    key = f"({columns})" if "," in columns else columns
    return Query(
        f"SELECT DISTINCT {columns} FROM sales",
        ("sales",),
        f"context.write({key}, None)",
        "context.write(key, None)",
        f"The key is what DISTINCT keeps, {key}, and no value is needed.",
    )


def _group_by(random: Random) -> Query:
    key, least = random.choice(list(_COLUMNS)), random.randint(3, 5)
    return Query(
        f"SELECT {key}, SUM(price) FROM sales\nWHERE price > {least} GROUP BY {key}",
        ("sales",),
        f"if int(price) > {least}:\n        context.write({key}, int(price))",
        "context.write(key, sum(values))",
        f"The mapper drops the rows that fail WHERE. The key is the column of GROUP BY, {key}, "
        "and the value is the price.",
    )


def _set_operation(random: Random) -> Query:
    key, operation = random.choice(list(_COLUMNS)), random.choice(list(_SET_TESTS))
    return Query(
        f"SELECT {key} FROM east {operation}\nSELECT {key} FROM west",
        ("east", "west"),
        f"context.write({key}, context.file)",
        f"tables = set(values)\n    if {_SET_TESTS[operation]}:\n        context.write(key, None)",
        f"The key is the {key}, and the value is its table's name. A key from either table gets "
        "a call, even if that call writes nothing.",
    )


def make(random: Random) -> Question:
    query = random.choice([_distinct, _group_by, _set_operation])(random)
    prices = random.sample(range(1, 10), 6)  # so at least one passes any WHERE
    rows = [" ".join([*map(random.choice, _COLUMNS.values()), str(price)]) for price in prices]
    files = {name: rows[n :: len(query.tables)] for n, name in enumerate(query.tables)}
    code = ShippedCode(_JOB.format(mapper=query.mapper, reducer=query.reducer))
    view, trace = run("word-count", files, "group", code=code)
    calls = trace.counters["REDUCE_INPUT_GROUPS"]
    tables = [line for name, lines in files.items() for line in (f"{name}:", *lines)]
    return Question(
        "Each row has a day, an item and a price. A job runs this query in one round, and its "
        "mapper applies any WHERE. Work out its key. How many times is the reducer called?",
        [*query.sql.split("\n"), *tables],
        "a number",
        str(calls),
        f"{query.working} There is one call for each different key, which makes {calls}.",
        view,
    )
