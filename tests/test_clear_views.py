"""What the tables and the figure say is easy to read, and agrees with the caption."""

import pytest
from support import JOBS, SAMPLES, WORDS, trace, zipf

from mrviz.analysis.probe import run_and_probe as run
from mrviz.jobs import catalog
from mrviz.model.trace import rounds_of
from mrviz.views import tables
from mrviz.views.charts import Chart
from mrviz.views.figure.scene import build_scene
from mrviz.views.stages import stage_content
from mrviz.views.steps import STAGES, STEPS, caption
from mrviz.views.words import show


def test_a_search_finds_the_rows_that_list_a_pair_with_the_key():
    # ABABC, CBADC and DCADC each have an A, and A goes to partition 0. Only two have a B.
    partitions = tables.partitions(trace("letter-count"))
    assert (partitions.find("A"), partitions.find("B")) == ([0, 2, 4], [1, 3])
    lowered = WORDS.replace("write(word", "write(word.lower()")
    assert tables.map_calls(trace(lowered, "RAIN\nsun\n")).find("rain") == [0]


def test_a_search_matches_a_whole_key_as_the_figure_does():
    made = trace("word-count")
    assert tables.output(made).find("a") == []  # it is in rain, ran and part-r-00000
    assert [tables.output(made).row(n)[2] for n in tables.output(made).find("ran")] == ["ran"]
    assert len(tables.key_partitions(trace("distinct-domains")).find("sun")) == 2


def test_the_shuffles_tables_add_up_to_its_caption():
    made = trace("word-count")  # 19 words, and 13 once each line's repeats are added up
    assert "13 pairs cross" in caption(made, STEPS["shuffle"])
    table = stage_content(made, STEPS["shuffle"].stage).main[-1]
    assert sum(map(len, table.frame()["pairs"])) == 13
    assert sum(table.frame()["bytes"]) == made.counters["REDUCE_SHUFFLE_BYTES"]


@pytest.mark.parametrize(("stage", "when"), [("partitions", "before"), ("sorted", "after")])
def test_a_table_says_which_side_of_the_combiner_it_counts(stage, when):
    for combiner in ("job", "none"):
        shown = stage_content(trace("word-count", combiner=combiner), stage).main
        assert {f"{when} the combiner" in table.note for table in shown} == {combiner == "job"}


def test_splits_that_are_not_numbered_in_order_say_why():
    uneven, even = (trace("word-count", text, split_lines=1) for text in ("a\nbbb\n", "a\nb\n"))
    for made, says in ((uneven, True), (even, False)):
        assert ("largest split" in tables.splits(made).note) == says
        assert ("largest split" in " ".join(build_scene(made)["legend"])) == says


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (1240 / 3, "≈413.33"),
        (0.1 + 0.2, "≈0.3"),
        (1 / 3000, "≈0.000333"),
        (-200_000 / 3, "≈-66666.67"),
        ((2 / 3, 3), "(≈0.667, 3)"),
        (1.125, "1.125"),
        (40.712776, "40.712776"),
        ("0.30000000000000004", "0.30000000000000004"),
    ],
)
def test_a_long_fraction_is_rounded_for_display(value, shown):
    assert show(trace("word-count"), value) == shown


def test_a_mean_is_rounded_in_the_caption_and_whole_in_the_part_file():
    made = trace("mean-rainfall", "d,1,1\nd,2,1\nd,3,2\n")
    assert caption(made, STEPS["output"]).endswith("The job wrote “d: ≈1.33”.")
    assert tables.output(made).row(0)[-1] == "1.3333333333333333"


def test_a_value_that_repeats_its_key_is_not_written_twice():
    scene = build_scene(trace("distinct-domains"))
    first = next(chip for name, chip in scene["chips"].items() if name[0] == "m")
    assert (first["key"], first["value"]) == (["rain", "wiki.test #afb4"], "=")
    assert any(line.startswith("= means") for line in scene["legend"])


@pytest.mark.parametrize(
    "made",
    [
        run(catalog.built_in("max-rainfall").scenario("new-york")),
        trace("word-count", "a a a\n" * 200 + "late late\n" * 50, reducers=2),
    ],
    ids=["equal pairs", "heavy keys"],
)
def test_every_drawn_key_comes_from_a_drawn_line(made):
    chips = build_scene(made)["chips"]
    for name, chip in chips.items():
        if name[0] == "m" and chip["kind"] == "pair":
            lines = [
                chips[line]["key"][0] for line in chip["from"] if chips[line]["kind"] == "line"
            ]
            assert lines and all(chip["key"][0] in line for line in lines)


def test_no_sample_is_named_after_a_book():
    titles = [catalog.built_in(job).samples[sample].title for job, sample in SAMPLES]
    assert not [title for title in titles if "Figure" in title]


@pytest.mark.parametrize("job", JOBS)
def test_every_stage_has_a_chart_to_watch(job):
    made = trace(job, combiner="reducer" if job == "mean-rainfall" else "job")
    first = rounds_of(made)[0]
    stages = set(STAGES) if first.reduced else {"splits", "map", "output"}
    for stage in stages if first.combiner else stages - {"combiner"}:
        assert any(isinstance(item, Chart) for item in stage_content(made, stage, 0).side), stage


def test_each_step_names_the_lines_of_the_job_that_it_calls():
    source = WORDS + "def reducer(k, v, c):\n    c.write(k, sum(v))\ncombiner = reducer\n"
    scene = build_scene(trace(source, zipf(20), reducers=2))
    called = {step["name"]: step["runs"]["lines"] for step in scene["steps"]}
    assert {name: lines for name, lines in called.items() if lines} == {
        "map": [2, 3, 4],
        "combine": [5, 6, 7],
        "reduce": [5, 6],
    }
