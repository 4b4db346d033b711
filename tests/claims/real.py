"""What the closing texts of "The real thing" claim. test_goals.py says how these are used."""

from support import answer

from mrviz.teach.facts import fact

COUNTS = ["blue\t2", "boat\t1", "fish\t2", "red\t2", "sea\t1"]

CLAIMS = {
    "word-count-five-ways/1": lambda run: answer(run) == COUNTS and fact(run, "shuffled") == "8",
    "secondary-sort-five-ways/0": lambda run: (
        run.comparators.group == "group_key" and fact(run, "calls") == "2"
    ),
    # Every round but the last writes the 4 pages, and the next one reads them.
    "what-spark-saves/0": lambda run: (
        int(fact(run, "all-read-back"))
        == sum("".join(one.outputs.values()).count("\n") for one in run.rounds[:-1])
        == 4 * (len(run.rounds) - 1)
    ),
    "what-spark-saves/1": lambda run: run.reduced and not run.combiner,
    "one-machine/0": lambda run: run.seconds == 15,  # as the intro says of one machine
}
