"""How many map tasks?"""

from random import Random

from mrviz.teach.question import WORDS, Question, run


def make(random: Random) -> Question:
    size = random.choice([20, 30, 40])
    # Often end near the 10% by which the last split may run over.
    over = random.choice([0, 1, size // 10 - 1, size // 10 + 1, size // 2])
    total = size * random.randint(2, 4) + over
    text = "\n".join(" ".join(random.choices(WORDS, k=3)) for _ in range(total // 10))
    lines = text[: total - 1].split("\n")
    view, trace = run("word-count", {"input.txt": lines}, "split", split_size=size)
    lengths = ", ".join(str(split.length) for split in trace.splits)
    return Question(
        f"A file has {total} bytes, and the split size is {size} bytes. The last split may run up "
        "to 10% over that size. How many map tasks does Hadoop start?",
        [],
        "a number",
        str(len(trace.splits)),
        f"Cut off {size} bytes for as long as more than {size + size // 10} are left. "
        f"The splits have {lengths} bytes, and each gets one task.",
        view,
    )
