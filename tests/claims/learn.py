"""What the closing texts of "Filtering and learning" claim."""

from support import answer, lines

from mrviz.teach.facts import fact

WANTED_ORDERS = ["Bay Hotel\ttea", "Elm School\tjam", "Oak Cafe\tmilk"]
CLAIMS = {
    "grep-and-sample/1": lambda run: {"INFO copy", "ERROR fan"} < set(lines(run)),
    "bloom-filter/0": lambda run: run.rounds[1].job_counters == {"false positives": 6},
    "bloom-filter/1": lambda run: (
        run.rounds[1].job_counters == {"dropped": 6} and answer(run) == WANTED_ORDERS
    ),
    "naive-bayes/1": lambda run: (
        float(fact(run, "result ham")) > float(fact(run, "result spam"))
        and fact(run, "round 1 result (spam, win)") == "3"
    ),
    "gradient-descent/0": lambda run: all(
        len(pairs) == 2 * len(one.splits) for one in run.rounds for pairs in one.reduce_inputs
    ),
    # Least squares gives the slope 1.4 and the intercept 2.3.
    "gradient-descent/1": lambda run: (
        abs(float(fact(run, "result slope")) - 1.4) < 0.4
        and abs(float(fact(run, "result intercept")) - 2.3) < 0.5
    ),
}
