"""Which reducer gets this key?"""

from random import Random
from string import ascii_uppercase

from mrviz.teach.question import Question, run


def make(random: Random) -> Question:
    key = "".join(random.choices(ascii_uppercase[:12], k=random.randint(1, 2)))
    reducers = random.randint(3, 7)
    view, trace = run("word-count", {"input.txt": [key]}, "partition", reducers=reducers)
    code, partition = trace.hashes[key], trace.partitions[0][0]
    sums = "1"
    for letter in key:
        sums = f"(31 × {sums} + {ord(letter)})"
    return Question(
        "Hadoop's hash of a text starts at 1. For each byte, it multiplies by 31 and adds the "
        f"byte. There are {reducers} reducers, counted from 0. Which one gets the key {key}?",
        [f"{letter} is the byte {ord(letter)}" for letter in dict.fromkeys(key)],
        "a number",
        str(partition),
        f"The hash is {sums[1:-1]} = {code}. Divided by {reducers}, it leaves {partition}.",
        view,
    )
