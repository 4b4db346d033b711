"""The captions and sentences of tiny runs. Every expected number was worked out on paper.

Hadoop's hash of a one-letter text is 31 plus its byte, so of two reducers, a, c and e go to 0, and
b, d and f to 1. A pair of one letter and an int takes 8 bytes in a segment, and a segment 6 more.
"""

import pytest
from support import WORDS, trace

from mrviz.views.stage_pages import stage_page
from mrviz.views.stages import stage_content
from mrviz.views.steps import STEPS, caption

TWO_LINES = "a b a a\nb c\n"
SPLIT = {"split_lines": 1, "reducers": 2}
KEYED = """
def mapper(offset, line, context): context.write((line[0], int(line[1])), 0)
def partitioner(key, reducers): return ord(key[0]) % reducers
def group_key(key): return key[0]
"""


def said(step, made):
    return caption(made, STEPS[step])


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (
            "split",
            "The input is cut into 2 pieces, called splits. Each gets its own map task. "
            "Each of the 2 lines is one record, read by one task.",
        ),
        (
            "map",
            "The mapper is called once for each line. 2 calls wrote 6 pairs. "
            "A pair is a key and a value.",
        ),
        (
            "partition",
            "Each map task deals its pairs into 2 partitions, one pile for each reducer. The rule "
            "for this, the partitioner, turns the key into a number, its hash, and takes the "
            "remainder after dividing by 2.",
        ),
        (
            "sort",
            "Each map task sorts each of its partitions by key, before anything is sent. "
            "Equal keys end up side by side.",
        ),
        (
            "combine",
            "A combiner shrinks a map task's output before it is sent. It runs on each group of "
            "keys in each partition, and here it turns 6 pairs into 4.",
        ),
        (
            "shuffle",
            "Each reducer fetches its own partition from every map task. This is the shuffle: "
            "4 pairs cross the network, in 56 bytes. A wider ribbon carries more.",
        ),
        (
            "merge",
            "Each reducer merges the sorted pieces that it fetched into one sorted run. "
            "Pairs with equal keys have no fixed order: this is one possible order.",
        ),
        ("group", "Neighbours with the same key form a group. That makes 3 groups."),
        (
            "reduce",
            "The reducer is called once for each group, with the key and all its values. "
            "3 calls in 2 tasks wrote 3 pairs.",
        ),
        (
            "output",
            "Each reducer writes one output file, called a part file: reducer 0 writes "
            "part-r-00000. "
            "The job wrote “a: 3”, “c: 1” and “b: 2”.",
        ),
    ],
)
def test_each_step_of_a_word_count(step, expected):
    assert said(step, trace("word-count", TWO_LINES, **SPLIT)) == expected


@pytest.mark.parametrize(
    ("step", "text", "settings", "ending"),
    [
        ("split", TWO_LINES, {}, "or split. One worker, a map task, reads its 2 lines."),
        ("split", "abcdefgh\n", {"split_size": 3}, "one task. 2 tasks have no line to read."),
        ("split", "abcdefgh\nb\n", {"split_size": 4}, "one task. 1 task has no line to read."),
        ("split", "a\nb c\n", {"split_lines": 1}, "numbers the tasks from the largest split down."),
        ("split", "", {}, "reads its 0 lines."),
        ("partition", "a", {}, "one reducer, so every pair goes to partition 0."),
        ("partition", "a", {"reducers": 3, "partitioner": "murmur"}, "after dividing by 3."),
        ("partition", "a", {"reducers": 2, "partitioner": "range"}, "range of the sorted keys."),
        ("partition", "a", {"reducers": 2, "partitioner": "manual"}, "send its key elsewhere."),
        ("sort", "a b a", {"spill_every": 2}, "Every 2 pairs it sorts what it holds"),
        ("combine", "a a b a", {"spill_every": 2}, "each spill, and here it turns 4 pairs into 3."),
        ("combine", "a", {"combiner": "reducer"}, "The reducer is used as the combiner. It runs"),
        ("merge-spills", "a a b", {"spill_every": 2}, "the combiner does not run again."),
        ("combine-again", "a a b a b", {"spill_every": 2}, "own output. 4 pairs become 2."),
        ("output", "a b c d e", {}, "“a: 1”, “b: 1”, “c: 1”, “d: 1” and “e: 1”."),
        ("output", "a b c d e f", {}, "The job wrote 6 lines, starting with “a: 1”."),
        ("output", "", {}, "The job wrote nothing."),
        (
            "output",
            "b a",
            {"reducers": 0},
            "No reducer runs, so the mapper's pairs are the output",
        ),
    ],
)
def test_what_a_setting_adds_to_a_caption(step, text, settings, ending):
    assert ending in said(step, trace("word-count", text, **settings))


@pytest.mark.parametrize("settings", [{"spill_every": 1}, {"spill_every": 2, "combiner": "none"}])
def test_a_merge_says_nothing_of_a_combiner_that_runs_again_or_not_at_all(settings):
    assert said("merge-spills", trace("word-count", "a b a", **settings)) == (
        "Each map task merges its spills into one sorted list for each partition."
    )


@pytest.mark.parametrize(
    ("step", "settings", "ending"),
    [
        ("map", {}, "Here the key is composite: it has 2 fields."),
        ("partition", {}, "is the job's own. It looks at only the key's first field."),
        ("sort", {}, "the whole key. That puts the later field in order too: a secondary sort."),
        ("sort", {"grouping": False}, "is sent. The sort looks at the whole key."),
        ("sort", {"secondary_sort": False}, "The sort looks at only the key's first field."),
        ("merge", {}, "run, looking at the whole key. Pairs with equal keys have no fixed order: "
         "this is one possible order."),
        ("group", {}, "only the key's first field, and makes 2 groups. Inside each group, the "
         "pairs are already in order of the other field."),
        ("group", {"grouping": False}, "The grouping looks at the whole key, and makes 3 groups."),
        ("reduce", {}, "2 calls in 2 tasks wrote 3 pairs."),
    ],
)  # fmt: skip
def test_the_captions_for_a_composite_key(step, settings, ending):
    assert said(step, trace(KEYED, "a2\nb1\na1\n", reducers=2, **settings)).endswith(ending)


def test_the_busiest_reducer_and_the_skew():
    made = trace("word-count", "b b d\nb a c d f\n", combiner="none", **SPLIT)
    assert stage_content(made, "partitions").sentence.startswith(
        "Reducer 1 is the busiest, with 6 of 8 pairs. That is 1.50 times an even share,"
    )


@pytest.mark.parametrize(
    ("stage", "start"),
    [
        ("splits", "This run has 2 splits, each with a map task. A cut is made after every 1 line"),
        ("map", "The mapper was called 2 times and wrote 6 pairs."),
        ("combiner", "The combiner takes the shuffle from 6 pairs to 4. The answer is the same."),
        ("shuffle", "The reducers fetch 4 pairs from 2 map tasks."),
        ("groups", "2 reducer tasks made 3 calls,"),
        ("output", "The job wrote 3 lines into 2 part files."),
    ],
)
def test_the_sentence_above_each_stages_tables(stage, start):
    assert stage_content(trace("word-count", TWO_LINES, **SPLIT), stage).sentence.startswith(start)


@pytest.mark.parametrize(
    ("wanted", "number", "first", "last"),
    [(1, 1, 1, 20), (2, 2, 21, 40), (3, 3, 41, 45), (9, 3, 41, 45)],
)
def test_the_pages_of_a_table_hold_each_row_once(wanted, number, first, last):
    made = trace(WORDS, "".join(f"line{n}x\n" for n in range(1, 46)))
    page = stage_page(made, "splits", "", (("records", wanted),)).main[2]
    shown = [n for n in range(1, 46) if f"line{n}x" in page.html]
    assert (page.number, page.pages, shown) == (number, 3, list(range(first, last + 1)))
    assert page.note.endswith(f"Rows {first} to {last} of 45.")
