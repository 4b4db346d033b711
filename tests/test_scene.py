"""The figure's scene draws what the job really wrote."""

import math
import random
from collections import Counter
from itertools import combinations

import pytest
from support import JOBS, trace, zipf

from mrviz.model.trace import rounds_of
from mrviz.player.export import combiner_when_on
from mrviz.views.figure.scene import build_scene
from mrviz.views.figure.story import build_story

SETTINGS = [
    {},
    {"grouping": False},
    {"secondary_sort": False, "combiner_grouping": False},
    {"combiner": "none", "reducers": 1},
    {"combiner": "reducer"},
    {"spill_every": 1, "ties": "reversed"},
    {"reducers": 0},
    {"reducers": 12},
]


def chips_in(step, column):
    return {
        cell: [chip for row in rows for chip in row["chips"]]
        for cell, rows in step["cells"].items()
        if cell.startswith(column)
    }


def assert_draws_what_was_written(made):
    scene = build_scene(made)
    drawn = {}
    for step in scene["steps"]:
        drawn |= chips_in(step, "")
        ids = Counter(chip for chips in drawn.values() for chip in chips)
        assert [chip for chip, times in ids.items() if times > 1] == [], step["name"]
    if made.failure:
        return
    results = [scene["chips"][chip] for cell in drawn if cell[0] == "o" for chip in drawn[cell]]
    written = "".join(made.outputs.values()).splitlines()
    assert sum(chip["n"] for chip in results) == len(written)
    if not scene["note"]:  # nothing is folded, so each file has a chip for each of its lines
        for n, lane in enumerate(scene["reducers"] or scene["maps"]):
            if lane["file"] in made.outputs:
                lines = made.outputs[lane["file"]].splitlines()
                for chip, line in zip(drawn[f"o{n}"], lines, strict=True):
                    assert scene["chips"][chip]["key"][0].removeprefix("≈")[:3] in line


@pytest.mark.parametrize("job", JOBS)
def test_ids_are_unique_and_the_lines_drawn_are_the_lines_written(job):
    for settings in SETTINGS:
        for made in rounds_of(trace(job, **settings))[:3]:
            assert_draws_what_was_written(made)


@pytest.mark.parametrize("words", [150, 2000])
def test_a_folded_scene_holds_every_line_too(words):
    for settings in SETTINGS:
        assert_draws_what_was_written(trace("word-count", zipf(words), split_lines=5, **settings))


def test_each_result_is_traced_to_its_own_line_when_grouping_is_off():
    chips = build_scene(trace("distinct-domains", grouping=False))["chips"]
    results = [chip for name, chip in chips.items() if name.startswith("o")]
    assert len(results) == 6
    sources = [source for chip in results for source in chip["from"]]
    assert len(sources) == len(set(sources))


def test_a_large_runs_chips_count_their_keys_in_every_spill():
    text = "a a b\n" * 100 + "b c\n" * 100  # a and c go to reducer 0, and b to reducer 1
    settings = {"reducers": 2, "spill_every": 300, "combiner": "none", "split_lines": 200}
    scene = build_scene(trace("word-count", text, **settings))
    sort = next(step for step in scene["steps"] if step["name"] == "sort")
    counts = {
        cell: [(scene["chips"][chip]["key"][0], scene["chips"][chip]["n"]) for chip in chips]
        for cell, chips in chips_in(sort, "p").items()
    }
    assert counts == {"p0.0": [("a", 200), ("c", 100)], "p0.1": [("b", 100), ("b", 100)]}


@pytest.mark.parametrize("seed", range(6))
def test_the_nodes_of_a_users_graph_do_not_cover_each_other(seed):
    chance = random.Random(seed)
    edges = [(n, chance.randrange(1 + seed * 2)) for n in range(14)]
    edges += [chance.sample(range(14), 2) for _ in range(seed * 4)]
    text = "".join(f"n{a} n{b}\n" for a, b in edges)
    nodes = build_story(trace("shortest-paths", text))["picture"]["nodes"]
    _, xs, ys = zip(*nodes)
    # pictures.js stretches the nodes over 240 by 190 pixels, and each is 26 wide.
    across, down = 240 / (max(xs) - min(xs)), 190 / (max(ys) - min(ys))
    spots = [(x * across, y * down) for _, x, y in nodes]
    assert len(spots) == 14 and min(math.dist(*two) for two in combinations(spots, 2)) > 30


@pytest.mark.parametrize("job", JOBS)
def test_the_combiner_tick_never_makes_a_built_in_job_fail(job):
    setting = combiner_when_on(trace(job))
    has_no_reducer = job in ("map-join", "grep", "random-sample")
    changes_types = job in ("join", "bloom-join", "pagerank", "secondary-sort", "matrix-bands")
    assert (setting == "none") == (has_no_reducer or changes_types)
    assert trace(job, combiner=setting).failure is None
