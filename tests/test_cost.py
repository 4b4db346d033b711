"""Replication rate and reducer size, and the matrix product that trades one for the other."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from support import WORDS, lines, trace
from tabs import Visit, drawn, screen

from mrviz import runners
from mrviz.inputs.upload import Upload
from mrviz.teach.facts import fact
from mrviz.teach.questions import job_cost
from mrviz.ui.nodes import walk
from mrviz.views.chart_specs import spec_of
from mrviz.views.charts import TradeOffChart
from mrviz.views.cost import trade_off_charts
from mrviz.views.failures import describe_failure
from mrviz.views.stages import stage_content
from mrviz.views.view import start_view

TEXT = "a b a c\na a b a\nb\n"


def cost(run, prefix=""):
    return fact(run, f"{prefix}replication-rate"), fact(run, f"{prefix}reducer-size")


def cost_table(run, round=None):
    table = stage_content(run, "shuffle", round).main[0]
    return [row[1] for row in table.plain().rows], table.note


def product(a, b, **constants):
    """Run the job on the cells that are not 0."""
    cells = (f"{n} {i} {j} {v}\n" for n, m in zip("AB", (a, b)) for (i, j), v in np.ndenumerate(m))
    text = "".join(cell for cell in cells if not cell.endswith(" 0\n"))
    view = replace(start_view("matrix-bands"), uploads=(Upload("m.txt", text.encode()),))
    return runners.run(view.with_settings({"splits": "file", **constants}).scenario)


def charts_in(answer):
    return [one for one in walk([answer.tree]) if isinstance(one, TradeOffChart)]


@pytest.mark.parametrize("reducers", [1, 3])
def test_the_size_is_that_of_a_call_and_not_of_a_task(reducers):
    run = trace("word-count", TEXT, combiner="none", reducers=reducers)
    assert cost(run) == ("3", "5") and cost_table(run) == (["3", "5"], "")


def test_both_count_what_the_combiner_leaves():
    run = trace("word-count", TEXT, split_lines=2)  # a, b and c from one task, and b from the other
    shown, note = cost_table(run)
    assert shown == ["≈1.33", "2"] and "Before it, the rate was 3." in note


def test_each_round_has_its_own_cost():
    run = trace("matrix-product", combiner="none")
    assert [cost(run, f"round {n} ") for n in (1, 2)] == [("1", "4"), ("1", "2")]
    shown, note = cost_table(run, 0)
    assert shown == ["1", "4"] and "The 2 rounds shuffle 16 pairs in all." in note


def test_a_reducer_that_reads_no_values_has_the_same_size():
    idle = WORDS + "def reducer(key, values, context): pass"
    assert cost(trace(idle, TEXT)) == ("3", "5")


def test_a_job_with_no_shuffle_costs_nothing():
    assert cost(trace(WORDS, TEXT, reducers=0)) == cost(trace(WORDS, "")) == ("0", "0")


def test_a_small_rate_is_not_shown_as_zero():
    assert cost_table(trace("word-count", "a\n" * 3000))[0] == ["≈0.00033", "1"]


@pytest.mark.parametrize("seed", range(12))
def test_the_product_is_numpy_s_for_any_shape_and_band(seed):
    random = np.random.default_rng(seed)
    rows, middle, columns, band = random.integers(2, 8, 4).tolist()
    a, b = random.integers(-2, 5, (rows, middle)), random.integers(-2, 5, (middle, columns))
    got, written = np.zeros((rows, columns)), lines(product(a, b, BAND=band - 1, SIZE=7))
    for cell, value in (line.split("\t") for line in written):
        got[tuple(map(int, cell.strip("()").split(",")))] += float(value)
    assert (got == a @ b).all()


def test_a_cell_past_the_size_is_refused_with_the_cure():
    run = product(np.ones((6, 1), int), np.ones((1, 1), int))
    assert "SIZE" in describe_failure(run.failure) and not trade_off_charts(run)


@pytest.mark.parametrize("band", [1, 4, 8])
def test_the_chart_s_points_lie_on_the_book_s_curve(band):
    """Mining of Massive Datasets, chapter 2: g bands give r = g and q = 2n²/g."""
    (chart,) = trade_off_charts(product(*np.ones((2, 8, 8), int), BAND=band, SIZE=8))
    assert chart.points == {f"BAND {8 // g}": (2 * 8 * 8 / g, g) for g in (8, 4, 2, 1)}
    marked = [row["label"] for row in spec_of(chart)["datasets"]["rows"] if row["now"]]
    assert marked == [f"BAND {band}"]


@pytest.mark.parametrize(("band", "values"), [(3, [1, 3, 4]), (10**9, [1, 2, 10**9])])
def test_the_chart_has_this_run_whatever_its_band(band, values):
    """A band of 2 or of 3 holds all of a 2 by 2 matrix, so those two runs share a point."""
    (chart,) = charts_in(
        screen(("open.link", f"?job=matrix-bands&step=shuffle&set=BAND:{band},SIZE:4"), large=True)
    )
    assert list(chart.points) == [f"BAND {value}" for value in values]


def test_explore_shows_the_cost_of_any_job():
    assert "Pairs shuffled for each record read: 15\u00a0÷\u00a03." in drawn(
        "?step=shuffle", large=True
    )


def test_the_lesson_shows_the_chart_and_the_cost_only_at_its_goal():
    visit = Visit("course?lesson=matrix-bands")
    assert not charts_in(visit.screen)
    visit.do("answer", "1").do("try").do("set.BAND", "3")
    assert [chart.current for chart in charts_in(visit.screen)] == ["BAND 3"]
    assert "The replication rate is 2, and the reducer size is 24." in visit.text
    assert "Goal reached" in visit.do("set.BAND", "2").text


def test_a_share_below_one_is_refused():
    visit = Visit("course?lesson=three-way-join&answer=1&trying=1").do("set.SHOP_SHARE", "0")
    assert "ValueError: A share is 1 or more." in visit.text


@pytest.mark.parametrize("seed", range(8))
def test_a_practice_question_has_the_book_s_answer(seed):
    asked = job_cost.make(Random(seed))
    size, band = (asked.view.constants[name].value for name in ("SIZE", "BAND"))
    assert f"{size} by {size}" in asked.text and f"bands of {band}." in asked.text
    assert int(asked.answer) == (size / band if "rate?" in asked.text else 2 * band * size)
