"""What does this product cost?"""

from itertools import product
from random import Random

from mrviz.teach.facts import fact
from mrviz.teach.question import Question, run

_SHAPES = ((4, 1), (4, 2), (6, 1), (6, 2), (6, 3), (8, 2), (8, 4))  # the size, and a band's width
_TERMS = {
    "Replication rate": "The pairs shuffled, divided by the records read.",
    "Reducer size": "The most values that any one call of the reducer gets.",
}


def make(random: Random) -> Question:
    (size, band), term = random.choice(_SHAPES), random.choice(list(_TERMS))
    cells = product("AB", range(size), range(size))
    lines = [f"{matrix} {row} {column} {random.randint(1, 9)}" for matrix, row, column in cells]
    constants = ("BAND", str(band)), ("SIZE", str(size))
    view, trace = run("matrix-bands", {"matrices.txt": lines}, "shuffle", constants=constants)
    rate, values = fact(trace, "replication-rate"), fact(trace, "reducer-size")
    return Question(
        f"One round multiplies two {size} by {size} matrices, A and B. Each record is one cell. "
        f"A's rows and B's columns are cut into bands of {band}. A key names one band of each, "
        f"and a cell is sent to every key that has its band. What is the {term.lower()}?",
        [],
        "a number",
        rate if term == "Replication rate" else values,
        f"Each matrix has {size} ÷ {band} = {size // band} bands. A cell goes to every band of the "
        f"other matrix, so the replication rate is {rate}. A call gets two bands of {band} × "
        f"{size} cells, so the reducer size is {values}.",
        view,
        terms={term: _TERMS[term]},
    )
