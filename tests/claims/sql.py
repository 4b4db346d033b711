"""What the closing texts of the lessons on cost claim."""

from mrviz.teach.facts import fact


def facts(run, *names):
    return [fact(run, name) for name in names]


CLAIMS = {
    "replication-rate/0": lambda run: facts(run, "calls", "shuffled") == ["1", "4"],
    "replication-rate/1": lambda run: run.combiner and float(fact(run, "replication-rate")) < 4,
    # Bands of 1 have a rate of 4 and a size of 8.
    "matrix-bands/0": lambda run: facts(run, "replication-rate", "reducer-size") == ["2", "16"],
    "three-way-join/0": lambda run: fact(run, "groups").count("(1, 1)") == 1,
    "three-way-join/1": lambda run: facts(run, "rounds", "all-read") == ["1", "13"],
}
