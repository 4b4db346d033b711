"""Each practice question is solved here as a student would: from its words, with no engine."""

import json
import re
from collections import Counter
from itertools import groupby
from pathlib import Path

import pytest

from mrviz.teach import practice
from mrviz.views.steps import STEPS

STORED = json.loads((Path(__file__).parent / "stored" / "practice-format-1.json").read_bytes())


def numbers(text):
    return list(map(int, re.findall(r"\d+", text)))


def combiner_output(asked):
    line = asked.given[0 if "the first line" in asked.text else 1]
    return ", ".join(f"{word} {n}" for word, n in sorted(Counter(line.split()).items()))


def composite_order(asked):
    keys = sorted((word, int(n)) for word, n in re.findall(r"\((\w+), (\d+)\)", asked.given[0]))
    groups = groupby(keys, lambda key: key[0])
    return " | ".join(", ".join(f"{word} {n}" for word, n in group) for _, group in groups)


def counter_value(asked):
    lines = [line.split() for line in asked.given]
    return {
        "MAP_OUTPUT_RECORDS": sum(map(len, lines)),
        "COMBINE_OUTPUT_RECORDS": sum(len(set(line)) for line in lines),
        "REDUCE_INPUT_RECORDS": sum(len(set(line)) for line in lines),
        "REDUCE_INPUT_GROUPS": len(set().union(*lines)),
        "SHUFFLED_MAPS": len(lines) * numbers(asked.text)[0],
    }[re.search(r"counter (\w+)\?", asked.text)[1]]


def line_reader(asked):
    line = re.search("“(.*)”", asked.text)[1]
    (offset,) = (numbers(given)[0] for given in asked.given if given.endswith(f": {line}"))
    start = max(start for start in numbers(asked.text) if start < offset)
    said, first, last = numbers(asked.working)[0], *numbers(asked.working)[-2:]
    assert (said, first) == (offset, start) and last >= offset
    return start


def map_count(asked):
    left, size, _ = numbers(asked.text)
    lengths = []
    while 10 * left > 11 * size:
        left, lengths = left - size, [*lengths, size]
    assert numbers(asked.working) == [size, size * 11 // 10, *lengths, left]
    return len(lengths) + 1


def missing_piece(asked):
    calls = [tuple(line.split()[1:3]) for line in asked.given]  # the reducer and the word
    if len(set(calls)) > len({word for _, word in calls}):
        return "The partitioner by word"
    if len(calls) > len(set(calls)):
        return "The grouping by word"
    assert any(numbers(line)[1:] != sorted(numbers(line)[1:]) for line in asked.given)
    return "The sort by number"


def which_reducer(asked):
    code, byte_of = 1, {line[0]: numbers(line)[0] for line in asked.given}
    for letter in re.search(r"the key (\w+)\?", asked.text)[1]:
        assert byte_of[letter] == ord(letter)
        code = 31 * code + byte_of[letter]
    sums = re.search("is (.*) = ", asked.working)[1].replace("×", "*")
    assert eval(sums) == code and f"= {code}." in asked.working
    return code % int(re.search(r"(\d+) reducers", asked.text)[1])


@pytest.mark.parametrize("seed", [str(n) for n in range(20)])
def test_every_answer_is_the_one_that_pencil_and_paper_give(seed):
    for number in range(1, practice.sheet_length() + 1):
        solve = globals()[practice._kind(seed, number).__module__.rpartition(".")[2]]
        asked = practice.question(seed, number)
        assert asked.answer == str(solve(asked)), asked
        assert asked.form and asked.working and asked.view.step in STEPS


@pytest.mark.parametrize("seed", STORED)
def test_a_seed_gives_the_questions_that_it_was_released_with(seed):
    asked = [practice.question(seed, n + 1) for n in range(practice.sheet_length())]
    assert [[one.text, list(one.given), one.answer] for one in asked] == STORED[seed]
