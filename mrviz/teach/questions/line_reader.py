"""Which map task reads this line?"""

from random import Random

from mrviz.teach.question import WORDS, Question, run


def make(random: Random) -> Question:
    words = random.sample(WORDS, 10)
    lines = [" ".join(words[n : n + 2]) for n in range(0, 10, 2)]
    # Half the time the first cut falls exactly on the start of a line.
    size = random.choice([len(lines[0]) + len(lines[1]) + 2, random.randint(10, 16)])
    view, trace = run("word-count", {"input.txt": lines}, "split", split_size=size)
    records = [(o, line, s) for s in trace.splits for o, line in zip(s.offsets, s.lines)]
    offset, line, split = random.choice(records[1:4])
    starts = ", ".join(str(split.start) for split in trace.splits)
    return Question(
        f"This file is cut into splits that start at bytes {starts}. "
        f"One task reads the line “{line}”. At which byte does that task's split start?",
        [f"byte {offset:2}: {line}" for offset, line, _ in records],
        "a number",
        str(split.start),
        f"The line starts at byte {offset}. A task reads the lines that start after its split's "
        "first byte, up to and including the next cut. The first task also reads byte 0. "
        f"So it is the split from {split.start} to {split.start + split.length}.",
        view,
    )
