"""The SQL that a lesson or a question shows, run by sqlite3, gives what its job writes."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest
from support import lines
from tabs import drawn

from mrviz import runners
from mrviz.inputs.upload import Upload
from mrviz.model.trace import total
from mrviz.teach.course import built_in_lessons
from mrviz.teach.questions import sql_key

LESSONS = {lesson.name: lesson for lesson in built_in_lessons()}
SHUFFLED = "REDUCE_INPUT_RECORDS"
CELLS = {
    "day": ["mon", "tue", "wed"],
    "item": ["tea", "jam", "bun", "egg"],
    "price": [-1, 3, 4, 10],
    "name": ["ann", "bob", "cy", "dee"],
}
SALES = {"sales": ["day", "item", "price"]}
# For each part: its tables, and whether the question's query and the goal's may repeat a row.
PARTS = {
    ("select-and-project", 0): (SALES, "bag"),
    ("select-and-project", 1): (SALES, "set"),
    ("group-by", 0): (SALES, "set"),
    ("group-by", 1): (SALES, "set"),
    ("set-operations", 0): (dict.fromkeys(["mon", "tue"], ("name",)), "set"),
    ("set-operations", 1): (dict.fromkeys(["mon", "tue"], ("name", "item")), "set"),
}


def by_sqlite(sql, columns, tables):
    with closing(sqlite3.connect(":memory:")) as database:
        for name, rows in tables.items():
            typed = (f"{one} {'INTEGER' if one == 'price' else 'TEXT'}" for one in columns[name])
            database.execute(f"CREATE TABLE {name} ({', '.join(typed)})")
            marks = ", ".join("?" * len(columns[name]))
            database.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
        return sorted([str(cell) for cell in row] for row in database.execute(sql))


def run_on(view, tables, **settings):
    texts = {n: "".join(" ".join(map(str, r)) + "\n" for r in rows) for n, rows in tables.items()}
    uploads = tuple(Upload(name, text.encode()) for name, text in texts.items())
    return runners.run(replace(view, uploads=uploads).with_settings(settings).scenario)


def by_the_job(view, tables, **settings):
    run = run_on(view, tables, **settings)
    return sorted(re.findall(r"[\w-]+", line) for line in lines(run))


@pytest.mark.parametrize("phase", ["question", "goal"])
@pytest.mark.parametrize(("name", "number"), PARTS)
def test_a_lesson_s_job_agrees_with_the_sql_beside_it(name, number, phase):
    part, (columns, kind) = LESSONS[name].parts[number], PARTS[name, number]
    text, view = part.question.ask, part.view
    if phase == "goal":
        text, view = part.goal.text, part.goal.solution
    (sql,) = re.findall(r"```(.+?)```", text, re.S)
    results = []
    for random in map(Random, range(40)):
        tables = {
            table: [[random.choice(CELLS[c]) for c in names] for _ in range(random.randint(1, 12))]
            for table, names in columns.items()
        }
        reducers = view.settings.reducers and random.randint(1, 3)
        settings = {"reducers": reducers, "split-lines": random.randint(1, 5)}
        results.append(by_sqlite(sql, columns, tables))
        assert by_the_job(view, tables, **settings) == results[-1], tables
    has_repeats = any(rows.count(row) > 1 for rows in results for row in rows)
    assert any(results) and has_repeats == (kind == "bag")


def test_a_query_is_shown_as_a_block_with_its_lines():
    block = "<code class='mv-block'>SELECT * FROM sales\nWHERE price &gt; 3</code>"
    assert block in drawn("course?lesson=select-and-project")


@pytest.mark.parametrize("seed", range(30))
def test_a_practice_question_counts_the_keys_of_its_query(seed):
    asked = sql_key.make(Random(seed))
    sql, *named = re.split(r"\n(\w+):\n", "\n".join(asked.given))
    tables = {n: [r.split() for r in t.split("\n")] for n, t in zip(named[::2], named[1::2])}
    columns = dict.fromkeys(tables, SALES["sales"])
    assert by_the_job(asked.view, tables) == by_sqlite(sql, columns, tables)
    every_key = re.sub("INTERSECT|EXCEPT", "UNION", sql)
    assert asked.answer == str(len(by_sqlite(every_key, columns, tables)))


def test_the_three_way_joins_agree_with_sqlite_and_cost_what_the_book_says():
    """Mining of Massive Datasets, chapter 2, has both costs."""
    shared, in_a_row = (part.view for part in LESSONS["three-way-join"].parts)
    columns = {"visits": ["person", "shop"], "sells": ["shop", "item"], "grows": ["item", "farm"]}
    first_join = "SELECT person, {} FROM visits NATURAL JOIN sells"
    for random in map(Random, range(30)):
        tables = {
            name: [[random.randrange(4) for _ in range(2)] for _ in range(random.randint(1, 9))]
            for name in columns
        }
        wanted = by_sqlite(first_join.format("farm") + " NATURAL JOIN grows", columns, tables)
        shares = {"SHOP_SHARE": random.randint(1, 4), "ITEM_SHARE": random.randint(1, 4)}
        assert by_the_job(shared, tables, **shares) == by_the_job(in_a_row, tables) == wanted
        r, s, t = map(len, tables.values())
        between = len(by_sqlite(first_join.format("item"), columns, tables))
        one_round = r * shares["ITEM_SHARE"] + s + t * shares["SHOP_SHARE"]
        assert total(run_on(shared, tables, **shares), SHUFFLED) == one_round
        assert total(run_on(in_a_row, tables), SHUFFLED) == r + s + between + t
