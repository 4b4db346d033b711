"""Each practice question is solved here as a student would: from its words, with no engine."""

import json
import pickle
import re
from collections import Counter
from dataclasses import replace
from html import escape, unescape
from itertools import groupby
from pathlib import Path

import pytest
from tabs import drawn, node, screen

from mrviz.teach import practice, spelling
from mrviz.views.steps import STEPS

STORED = {
    topic: json.loads((Path(__file__).parent / "stored" / name).read_bytes())
    for topic, name in (
        ("", "practice-format-1.json"),
        ("cluster", "practice-cluster-format-1.json"),
        ("master", "practice-master-format-1.json"),
        ("queries", "practice-queries-format-1.json"),
    )
}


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
        solve = globals()[practice.kind_of(seed, number).__name__.rpartition(".")[2]]
        asked = practice.question(seed, number)
        assert asked.answer == str(solve(asked)), asked
        assert asked.form and asked.working and asked.view.step in STEPS


@pytest.mark.parametrize(("topic", "seed"), [(t, seed) for t in STORED for seed in STORED[t]])
def test_a_seed_gives_the_questions_that_it_was_released_with(topic, seed):
    asked = [practice.question(seed, n + 1, topic) for n in range(len(STORED[topic][seed]))]
    assert [[one.text, list(one.given), one.answer] for one in asked] == STORED[topic][seed]


@pytest.mark.parametrize(
    ("read", "answer", "right", "wrong"),
    [
        (
            spelling.number_in,
            "4",
            "Reducer 4|reducer #4.|four|FOUR map tasks|4.0|04|r4|"
            "reducer-4|the one at byte 4|129 % 5 = 4|４",
            "|5|-4|44|4 or 5|not 4|4, 5|four hundred|4.5|forty|fourteen|4 or five",
        ),
        (spelling.number_in, "28", "byte 28|twenty-eight|twenty eight", "twenty|2 8"),
        (spelling.number_in, "1", "one|reducer one", "no one|ten"),
        (
            spelling.pairs_in,
            "ant 4, bee 1",
            "ant-4, bee-1|(ant,4)(bee,1)|Ant: 4; Bee: 1|"
            "ant four and bee one|4 ants, 1 bee|ant x4 bee x1|{'ant': 4, 'bee': 1}",
            "bee 1, ant 4|ant 4|ant 4, bee|ant 1, bee 4|ant 4 bee 1 cat 1|4 1|4 ant 1",
        ),
        (
            spelling.groups_in,
            "ant 2, ant 10 | bee 2",
            "ant-2 ant-10 / bee-2|ant 2, 10; bee 2|[(ant,2),(ant,10)], [(bee,2)]",
            "ant 2, ant 10, bee 2|ant 10, ant 2 / bee 2|ant 2; ant 10; bee 2",
        ),
    ],
)
def test_any_natural_spelling_counts_and_no_wrong_one(read, answer, right, wrong):
    asked = replace(practice.question("1", 1), answer=answer, read=read)
    assert [typed for typed in right.split("|") if not asked.is_right(typed)] == []
    assert [typed for typed in wrong.split("|") if asked.is_right(typed)] == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("3 blocks can no longer be read", 3),
        ("no blocks", 0),
        ("No map tasks.", 0),
        ("just one", 1),
        ("at second 30", 30),
        ("30s", 30),
        ("3 x 10 = 30 seconds", 30),
        ("part-r-00002", 2),
    ],
)
def test_a_number_is_read_from_a_sentence(typed, meant):
    assert spelling.number_in(typed) == meant


@pytest.mark.parametrize(
    ("read", "answers"),
    [
        (
            spelling.number_in,
            "3 of 7|one of 7|30 s (3 waves)|30 s = 3 waves|the first one|the second one|the 2nd|"
            "the last one|the second reducer of 4|1 minute|1min|0:30|all but 2|2 each|no idea|>3|?",
        ),
        (spelling.pairs_in, "?|4|ant and bee|I think ant 4|ant 4, bee 1 (2 pairs)"),
        (spelling.groups_in, "/|ant, bee|ant 2 / bee|2 groups: ant 2 / bee 2"),
    ],
)
def test_an_answer_in_doubt_is_not_read(read, answers):
    assert [typed for typed in answers.split("|") if read(typed) is not None] == []


def test_the_pages_answer_key_is_for_the_open_sheet_and_links_to_each_answer():
    page = screen(("open.link", "practice?topic=cluster&seed=a+%26+b&question=20"))
    assert '<ol start="11">' in node(page, "sheet").request.compute()
    key = pickle.loads(pickle.dumps(node(page, "answers").request)).compute()
    links = re.findall(r'href="http://app\.test/(.*?)"', key)
    opened = drawn(unescape(links[1]))
    assert len(links) == 10 and "Question 12<" in opened
    assert f"The answer: {practice.question('a & b', 12, 'cluster').answer}<" in opened


def test_an_answer_that_cannot_be_read_uses_up_no_try():
    asked, address = practice.question("1", 1), "practice?seed=1&question=1"
    unclear = [("answer", "4 of 8"), ("answer", "the first one")]
    page = drawn(address, *unclear)
    assert "type one number" in page and "Not right" not in page
    assert "value='the first one'" in page
    page = drawn(address, *unclear, ("answer", "77"), *unclear)
    assert "Not right: 77. Try once more" in page and asked.working not in page


def test_a_wrong_answer_is_called_so_and_gets_one_more_try():
    asked, address = practice.question("1", 1), "practice?seed=1&question=1"
    once = drawn(address, ("answer", "77"), ("answer", "77"))
    assert "Not right: 77" in once and asked.working not in once
    assert "Right: 4" in drawn(address, ("answer", "77"), ("answer", "four"))
    assert asked.working in drawn(address, ("answer", "77"), ("answer", "78"))


@pytest.mark.parametrize("seed", ["1000", "7", "lecture"])
def test_every_term_is_explained_beside_its_question_and_on_the_sheet(seed):
    jargon = r"\b(split|spill|combiner|partitioner|reducer|group|hash|task|pair|[A-Z]+_[A-Z_]+)"
    for number in range(1, practice.sheet_length() + 1):
        asked = practice.question(seed, number)
        terms = {**asked.terms, **asked.common_terms()}
        for word in re.findall(jargon, " ".join([asked.text, *asked.choices])):
            assert word.lower() in " ".join(terms).lower()
        assert all(escape(meaning) in practice.sheet(seed) for meaning in terms.values())
    assert "SHUFFLED_MAPS: How many times" in drawn("practice?seed=1000&question=6")
