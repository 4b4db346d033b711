"""One step of gradient descent."""

from random import Random

from mrviz.engine.rounds import output_pairs
from mrviz.teach.question import Question, run


def make(random: Random) -> Question:
    lines = [f"{x},{random.randint(1, 6)}" for x in sorted(random.sample(range(1, 5), 3))]
    asked, step = random.choice(["slope", "intercept"]), random.choice([0.01, 0.02, 0.05])
    files, constants = {"points.csv": lines}, (("ROUNDS", "1"), ("STEP", str(step)))
    view, trace = run("gradient-descent", files, "reduce", constants=constants, combiner="none")
    (first,) = trace.rounds
    written = first.mapped[0].outputs
    pairs = zip(first.pairs.keys_of(written), first.pairs.values_of(written))
    parts = [value for key, value in pairs if key == asked]
    return Question(
        "Gradient descent fits a line to these points, which are written x,y. The slope and the "
        "intercept start at 0. A point's miss is slope × x + intercept − y. The mapper writes "
        "miss × x for the slope, and the miss for the intercept. For each of the two, the reducer "
        f"subtracts {step} times the sum of its values. What is the {asked} after one round?",
        lines,
        "a number",
        f"{dict(output_pairs(first))[asked]:.6g}",
        f"The line starts at 0, so each miss is -y. The values for the {asked} are "
        f"{', '.join(map(str, parts))}. So it becomes 0 - {step} × ({sum(parts)}).",
        view,
    )
