import json
import pickle
import subprocess
import sys

import pytest
from support import JOBS, WORDS, scenario, trace, zipf

from mrviz.analysis.answers import changed_lines
from mrviz.analysis.probe import run_and_probe as run
from mrviz.analysis.what_if import busiest_loads
from mrviz.model.cluster import Cluster
from mrviz.model.scenario import Settings
from mrviz.model.trace import round_of
from mrviz.views import markup, tables
from mrviz.views.chart_specs import spec_of
from mrviz.views.charts import BarChart, ScalingChart
from mrviz.views.cluster.events import moments
from mrviz.views.cluster.facts import timeline_of
from mrviz.views.figure.scene import build_scene
from mrviz.views.figure.story import build_story
from mrviz.views.fitting import fitted
from mrviz.views.stage_pages import stage_page, table_page
from mrviz.views.stages import stage_content
from mrviz.views.steps import STAGES, steps_of
from mrviz.views.table import Table, section

EXTREMES = [{"reducers": 0}, {"reducers": 64}, {"split_lines": None, "split_size": 7}]
EXTREMES += [{"spill_every": 1, "combiner": "reducer"}]
EXTREMES += [{"partitioner": name, "reducers": 3} for name in ("range", "murmur", "manual")]
FAULTS = [
    "        1 / (word != 'w3')",
    "        context.write([word], {})",
    "def partitioner(key, reducers):\n    return 5 * (key == 'w3')",
    *(
        f"def {name}(key):\n    return 1 / (key != 'w3') and key\n"
        "def combiner(k, v, c): c.write(k, 1)"
        for name in ("sort_key", "group_key", "combiner_group_key")
    ),
    *(
        f"def {name}(k, v, c):\n    c.write(k, 1 // (k != 'w3'))"
        for name in ("combiner", "reducer")
    ),
    "def combiner(k, v, c):\n    c.write(k, 2 // (next(v) == 1))",
    "def combiner(k, v, c):\n    c.write([k], {})",
    "def reducer(k, v, c):\n    c.write([k], {})",
    "syntax error",
    "def mapper_setup(): yield 'w1', 1\ndef mapper_cleanup(): yield 'w9', 1\n"
    "def reducer_setup(): yield 0, [1]\ndef reducer_cleanup(): yield 9, {2: 3}",
    *(
        f"def {part}_{hook}():\n    yield 'w1', 1\n    1 / 0"
        for part in ("mapper", "reducer")
        for hook in ("setup", "cleanup")
    ),
]
SCENARIOS = [scenario(job, **settings) for job in JOBS for settings in EXTREMES]
SCENARIOS += [scenario(job, "", reducers=2) for job in JOBS]
SCENARIOS += [
    scenario(WORDS + fault, "w1 w1 w2 w3\n" + zipf(size), reducers=2, split_lines=2, spill_every=2)
    for fault in FAULTS
    for size in (10, 100, 400)
]


@pytest.mark.parametrize("chosen", SCENARIOS, ids=lambda chosen: chosen.job.name)
def test_every_stage_and_the_scene_hold_together_at_the_extremes(chosen):
    made = run(chosen)
    for one in made.rounds[:3]:
        holds_together(made, one.round.number - 1)
    holds_together(made, None)
    assert json.dumps(build_story(made), allow_nan=False)


def holds_together(whole, round):
    made = round_of(whole, round)
    for stage in STAGES:
        view = stage_content(whole, stage, round)
        assert view.sentence
        for table in (block for block in view.main if isinstance(block, Table)):
            assert markup.table(table.plain()).count("<tr") == len(table) + 1
    scene = json.loads(json.dumps(build_scene(made)))
    assert {parent for c in scene["chips"].values() for parent in c.get("from", [])} <= set(
        scene["chips"]
    )
    assert (scene["failed"] is None) == (made.failure is None)
    for step in scene["steps"]:
        shown = [chip for cell in step["cells"].values() for part in cell for chip in part["chips"]]
        assert len(shown) == len(set(shown)), step["name"]


@pytest.mark.parametrize("words", [40, 200, 3000])
@pytest.mark.parametrize("settings", [{}, {"spill_every": 3}, {"reducers": 20, "split_lines": 1}])
def test_the_figures_chips_add_up_to_the_counters(words, settings):
    made = trace("word-count", zipf(words), **{"reducers": 3, "split_lines": 7, **settings})
    scene = build_scene(made)
    held = {
        step["name"]: sum(
            scene["chips"][chip]["n"]
            for cell in step["cells"].values()
            for cluster in cell
            for chip in cluster["chips"]
        )
        for step in scene["steps"]
    }
    counted = made.counters
    assert held["split"] == counted["MAP_INPUT_RECORDS"]
    assert held["map"] == held["partition"] == held["sort"] == counted["MAP_OUTPUT_RECORDS"]
    assert held["shuffle"] == held["merge"] == held["group"] == counted["REDUCE_INPUT_RECORDS"]
    assert held["reduce"] == counted["REDUCE_OUTPUT_RECORDS"]
    assert sum(band["pairs"] for band in scene["bands"]) == held["shuffle"]


def test_a_rare_key_can_be_found_in_a_large_run():
    scene = build_scene(trace("word-count", zipf(3000) + "the rare one\n"), find="rare")
    (chip,) = (scene["chips"][name] for name in scene["found"])
    assert [scene["chips"][line]["key"] for line in chip["from"]] == [["the rare one"]]


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({"reducers": 0}, "split map output"),
        ({"combiner": "none"}, "split map partition sort shuffle"),
        ({"spill_every": 4}, "split map partition sort combine merge-spills shuffle"),
        ({"spill_every": 2}, "split map partition sort combine merge-spills combine-again shuffle"),
    ],
)
def test_a_run_has_only_the_steps_that_happen(settings, names):
    assert " ".join(step.name for step in steps_of(trace("word-count", **settings))).startswith(
        names
    )


def test_the_combiner_stage_says_what_is_saved_and_whether_it_is_safe():
    safe = stage_content(trace("max-rainfall"), "combiner").sentence
    assert "from 6 pairs to 4. The answer is the same." in safe
    assert (
        "not safe" in stage_content(trace("mean-rainfall", combiner="reducer"), "combiner").sentence
    )


def test_the_arithmetic_for_a_key_with_a_negative_hash():
    (row,) = tables.key_partitions(trace("word-count", "é", reducers=3)).plain().rows
    assert row == ["é", "-1017", "2147482631", "2147482631 mod 3", 2, 1]


def test_a_hash_is_shown_with_its_domain():
    assert tables.sorted_keys(trace("distinct-domains")).row(0)[1:3] == ("rain", "wiki.test #afb4")


def test_a_search_finds_a_whole_key_or_a_whole_first_field():
    words = tables.reducer_calls(trace("word-count", "su sun sunny\n", reducers=1))
    assert [words.row(n)[2] for n in words.find("sun")] == ["sun"]
    job = "def mapper(offset, line): yield (line, len(line)), 1"
    made = trace(job, "su\nsun\nsunny\n", reducers=1)
    composite = tables.reducer_calls(made)
    assert [composite.row(n)[2] for n in composite.find("su")] == ["(su, 2)"]
    assert [composite.row(n)[2] for n in composite.find("(sun, 3)")] == ["(sun, 3)"]
    assert tables.map_calls(made).find("su") == [0]  # among the pairs that a cell lists
    assert tables.records(made).find("un") == [1, 2]  # a table of lines is searched for any text


def test_a_page_of_a_table_builds_only_its_own_rows():
    built = []
    rows = section(range(1000), lambda n: built.append(n) or (n,))
    page = table_page(Table("numbers", "Numbers", "", ["n"], [rows]), "", 3)
    assert built == list(range(40, 60))
    assert (page.note, page.pages) == ("Rows 41 to 60 of 1,000.", 50)


WITHOUT_LIBRARIES = """
import sys
sys.modules.update(dict.fromkeys("streamlit pandas numpy altair networkx psutil wasmtime".split()))
from mrviz.analysis.probe import run_and_probe
from mrviz.model.cluster import Cluster
from mrviz.views import comparison, markup, stage_pages, steps, view
from mrviz.views.cluster import page
made = run_and_probe(view.start_view("word-count").scenario)
pages = [stage_pages.stage_page(made, stage) for stage in steps.STAGES]
page.cluster_page(made, Cluster(3), ()), page.scaling_chart(made, Cluster(3))
print(markup.table(comparison.compare(made, made, ("A", "B")).facts))
"""


def test_tables_and_charts_need_no_large_library():
    done = subprocess.run([sys.executable, "-c", WITHOUT_LIBRARIES], capture_output=True, text=True)
    assert "pairs shuffled" in done.stdout, done.stderr


def test_a_chart_is_plain_data_until_its_spec_is_asked_for():
    made = trace("word-count", "a b a c\n", reducers=2, combiner="none")  # hashes 128, 129 and 130
    _, bars, scaling = pickle.loads(pickle.dumps(stage_page(made, "partitions"))).side
    assert isinstance(bars, BarChart) and isinstance(scaling, ScalingChart)
    drawn = [(row["label"], row["amount"]) for row in spec_of(bars)["datasets"]["rows"]]
    assert drawn == [("Reducer 0", 3), ("Reducer 1", 1)]
    marked = [row for row in spec_of(scaling)["datasets"]["rows"] if row["now"]]
    assert marked == [{"count": 2, "amount": 3, "line": "Busiest reducer", "now": True}]


@pytest.mark.parametrize("partitioner", ["hash", "murmur"])
@pytest.mark.parametrize("reducers", [1, 4])
def test_the_busiest_load_for_other_counts_is_that_of_a_real_run(partitioner, reducers):
    def ran(count):
        return trace("word-count", "é ü " + zipf(60), reducers=count, partitioner=partitioner)

    real = {count: max(map(len, ran(count).reduce_inputs)) for count in (1, 3, 7)}
    assert busiest_loads(ran(reducers), real) == real


def test_the_largest_groups_are_charted_first():
    made = trace("word-count", "b a b c b c\n", reducers=1, combiner="none")
    bars = stage_content(made, "groups").side[-1].bars
    assert [(label[0], size) for label, size, _ in bars] == [("b", 3), ("c", 2), ("a", 1)]
    assert bars[0][0].endswith("reducer 0, group 1")


def test_a_key_that_was_sent_to_a_removed_reducer_is_freed():
    settings, note = fitted(Settings(2, partitioner="manual", assign=(("a", 1), ("b", 2))))
    assert settings.assign == (("a", 1),)
    assert note.startswith("b was sent to reducer 2. The reducers are now 0 to 1")


@pytest.mark.parametrize(("reducers", "kept"), [(1, True), (2, False), (3, True), (4, False)])
def test_cut_points_are_dropped_only_where_they_cannot_be_used(reducers, kept):
    settings, note = fitted(Settings(reducers, partitioner="range", cut_points=("f", "p")))
    assert (settings.cut_points, bool(note)) == ((("f", "p"), False) if kept else ((), True))


@pytest.mark.parametrize(
    ("before_the_end", "dies", "is_noticed"),
    [(-1, False, False), (1, True, False), (6, True, True)],
)
def test_a_timeline_tells_of_nothing_after_the_job_has_ended(before_the_end, dies, is_noticed):
    """A death is noticed after 5 s. The job has two tasks, so the machine that dies is idle."""
    made = trace("word-count", "a\n", reducers=1)
    calm = timeline_of(made, Cluster(4))
    idle = calm.cluster.names[max({0, 1, 2, 3} - {attempt.machine for attempt in calm.attempts})]
    timeline = timeline_of(made, Cluster(4, kill=((idle, calm.seconds - before_the_end),)))
    times, captions = zip(*moments(timeline, []))
    assert times[-1] == calm.seconds and captions[-1].startswith("The job is done")
    told = " ".join(captions)
    assert (f"{idle} dies" in told, "counts as dead" in told) == (dies, is_noticed)


def test_the_cuts_are_drawn_where_the_bytes_are_cut():
    html = markup.cut_bytes(trace("word-count", "red fox\nblue owl\ncat", split_size=8)).html
    assert '<b class="cut">8</b>blue owl<b class="cut">16</b>↵' in html


def test_a_users_text_is_escaped_in_every_stage():
    made = trace("word-count", "<img/src=x>\n")
    html = (
        "".join(markup.table(make(made).plain()) for make in tables.ALL)
        + markup.cut_bytes(made).html
    )
    assert "<img" not in html and "&lt;img" in html


@pytest.mark.parametrize(
    ("ours", "theirs", "same"),
    [
        (["a\t0.30000000000000004", "b\t1"], ["b\t1", "a\t0.3"], True),
        (["a\t2"], ["a\t2.0"], True),
        (["a\t1.0E-17"], ["a\t0.0"], True),
        (["a\t0.31"], ["a\t0.3"], False),
        (["a\t10000000001"], ["a\t10000000002"], False),
        (["a\t1", "a\t1"], ["a\t1"], False),
    ],
)
def test_answers_are_compared_without_order_or_rounding(ours, theirs, same):
    assert (changed_lines(ours, theirs) == ([], [])) == same
