"""What the app caches, what it sends to a worker, and that load changes no answer."""

import gc
import io
import os
import tracemalloc
import zipfile
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest
from support import WORDS, scenario, zipf
from tabs import drawn, in_this_process, message, new_session, node, screen
from work_for_tests import spin, wait_for_file

from mrviz.analysis.answers import output_lines
from mrviz.analysis.probe import run_and_probe
from mrviz.inputs.upload import Unclear, Upload
from mrviz.jobs import catalog
from mrviz.model import limits
from mrviz.model.limits import Refusal, TransientError
from mrviz.runners.sandbox import host
from mrviz.runners.worker import Work
from mrviz.teach import practice
from mrviz.teach.course import built_in_lessons
from mrviz.teach.exercise_file import exercises
from mrviz.teach.lesson import Part
from mrviz.teach.marking import mark
from mrviz.ui.compute import functions
from mrviz.ui.compute.cache import MISSING, ResultCache
from mrviz.ui.compute.requests import Derive, MarkJob, PrepareFiles, RunJob
from mrviz.ui.compute.results import ResultNeeded, Results
from mrviz.ui.hosts.streamlit import runner
from mrviz.ui.hosts.streamlit.work_queue import QueueClient
from mrviz.views.stage_pages import stage_page
from mrviz.views.steps import STAGES
from mrviz.views.view import start_view

SPEEDS = exercises()["mean-speed"]
# Right whenever the combiner runs at most once, so only the check can refuse it.
WRONG = SPEEDS.solution.replace(
    "context.write(road, add_up(parts))",
    "parts = list(parts)\n    context.write(road, (add_up(parts)[0], len(parts)))",
)


class NewMessage(BaseException):
    """As Streamlit ends a rerun."""


def interrupt(_):
    raise NewMessage


def own(source, *texts, **settings):
    made = scenario(source, *texts, **settings)
    return replace(made, job=replace(made.job, sandboxed=True))


def on_the_server(request):
    return runner.compute(QueueClient(), request)


def cached(cache, request, compute=on_the_server):
    results = Results(cache)
    try:
        return results.get(request)
    except ResultNeeded:
        results.fill(request, compute)
        return results.get(request)


def scene_of(run, find=""):
    return Derive(functions.scene_json, run, find, None)


def test_a_class_that_is_marked_at_once_gets_the_verdicts_that_each_would_alone():
    codes = [f"{WRONG}# {n}" for n in range(6)] + [SPEEDS.solution]
    requests = (
        [RunJob(own(f"while {n}: pass", "a")) for n in (1, 2)],
        [MarkJob(SPEEDS, code) for code in codes],
        [RunJob(own(WORDS, f"{n} " * 30_000, combiner="none")) for n in range(8)],
    )
    with ThreadPoolExecutor(20) as students:
        loops, marks, counts = map(list, [students.map(on_the_server, each) for each in requests])
    assert [one.passed for one in marks] == [False] * 6 + [True]
    assert [run.summary.failure for run in counts] == [None] * 8
    assert [run.summary.failure.kind for run in loops] == ["time", "time"]
    for n in (0, 6):
        alone = mark(SPEEDS, codes[n])
        assert (marks[n].verdict, marks[n].report) == (alone.verdict, alone.report)


def test_a_check_that_does_not_finish_is_no_pass(monkeypatch):
    monkeypatch.setattr(limits, "SANDBOX_SECONDS", 0.5)
    hangs = "def partitioner(key, reducers):\n    while reducers == 7: pass\n    return 0"
    marked = mark(SPEEDS, SPEEDS.solution + hangs)
    assert not marked.passed and "the check could not finish" in marked.verdict
    assert marked.report.faults == []


def interrupted(client, work):
    with pytest.raises(NewMessage), client.reporting_to(interrupt):
        client.run(work, work, is_slow=True)
    return client._queued


def test_work_that_its_user_replaces_is_cancelled_and_work_asked_for_again_goes_on(tmp_path):
    client, wanted = QueueClient(), Work(wait_for_file, (tmp_path / "go",))
    replaced = interrupted(client, Work(spin, (tmp_path / "a",)))
    first = interrupted(client, wanted)
    with pytest.raises(CancelledError):
        replaced.result.result(120)
    assert interrupted(client, wanted) is first
    (tmp_path / "go").touch()
    with client.reporting_to(lambda text: None):
        assert client.run(wanted, wanted, is_slow=True) == first.result.result() != os.getpid()


def test_a_page_that_no_longer_needs_its_work_cancels_it(tmp_path):
    client = QueueClient()
    queued = interrupted(client, Work(spin, (tmp_path / "a",)))
    with client.reporting_to(interrupt):
        pass
    with pytest.raises(CancelledError):
        queued.result.result(120)


def test_an_action_whose_wait_is_ended_is_applied_again():
    sent = message(("open.link", ""), ("combiner-switch", "on"), ("reducers", "5"))
    session = new_session(sent, ResultCache())
    with pytest.raises(NewMessage):
        session.answer(sent, interrupt)
    address = session.answer(sent, in_this_process).ack.address
    assert address == "?job=letter-count&reducers=5&combiner=job"


def test_a_large_run_is_viewed_in_a_worker_as_it_would_be_here():
    large = scenario("word-count", zipf(5000), reducers=3, split_lines=200)
    run, here = on_the_server(RunJob(large)), run_and_probe(large)
    assert run.is_pickled
    assert on_the_server(scene_of(run, "w7")) == functions.scene_json(here, "w7", None)
    for name in STAGES:
        assert on_the_server(Derive(stage_page, run, name)) == stage_page(here, name)
    part = runner.download(QueueClient(), Derive(functions.part_file, run, None, "part-r-00001"))
    assert part.startswith(b"w") and part.decode() == here.outputs["part-r-00001"]


def test_a_browsers_code_runs_only_in_a_workers_sandbox(monkeypatch):
    # The worker processes do not share this change, so it fails only what the server runs itself.
    monkeypatch.setattr(host, "_send", lambda *arguments: 1 / 0)
    job = f"{WORDS}def partitioner(key, reducers): return 0\ndef combiner(k, v, c): c.write(k, 7)"
    page = partial(drawn, "edit?job=word-count", compute=on_the_server, cache=ResultCache())
    for stage in STAGES:
        assert f"data-stage='{stage}'" in page(("run", job), ("show", "tables"), ("stage", stage))
    assert "Found 1 fault" in page(("check", job))
    shown = page(("run", "import sys\nraise ValueError(sys.platform)"))
    assert "ValueError: wasi" in shown


@pytest.mark.parametrize(
    "address",
    ["?show=both", "?show=cluster", "edit", "course?lesson=splits", "practice?seed=1013"],
)
def test_a_view_that_a_worker_could_not_make_is_explained_and_the_controls_stay(address):
    def losing_views(request):
        if isinstance(request, Derive):
            raise TransientError("The server lost this run.")
        return request.compute()

    actions = ("answer", "1"), ("reveal", "")
    page = drawn(address, *actions, compute=losing_views, cache=ResultCache())
    assert "The server lost this run." in page and "mv-row" in page


def test_what_ships_with_mrviz_needs_no_sandbox():
    parts = [part for lesson in built_in_lessons() for part in lesson.parts]
    parts = [part for part in parts if isinstance(part, Part)]
    views = [view for p in parts for view in (p.view, p.goal.solution, *p.versions.values())]
    views += [practice.question("1", n).view for n in range(1, 8)]
    with_code = [view for view in views if view.code]
    assert with_code and not any(view.program.sandboxed for view in views)
    assert replace(with_code[0], code=f"{with_code[0].code} ").program.sandboxed


def test_a_question_about_a_large_table_comes_back_from_its_worker():
    table, cache = Upload("a.csv", b"Date;A;B\n" + b"1.6.;1;2,5\n" * 1000), ResultCache()
    for compute in (on_the_server, interrupt):  # the second time, it is in the cache
        with pytest.raises(Unclear) as doubt:
            cached(cache, PrepareFiles("rainfall", (table,), (), ()), compute)
        assert "B" in doubt.value.choices.offered["rainfall-column"]


def test_the_cache_drops_what_was_used_longest_ago_to_stay_within_its_bound():
    cache, made = ResultCache(small_runs=25_000), []
    for letter in "abacba":
        cached(cache, Derive(str.ljust, letter, 10_000), lambda r: made.append(r) or r.compute())
    assert [request.arguments[0] for request in made] == list("abcba")
    too_large = Derive(str.ljust, "d", 30_000)
    assert len(cached(cache, too_large)) == 30_000 and cache.get(too_large.key) is MISSING
    assert cached(cache, Derive(str.ljust, "a", 10_000), interrupt).startswith("a")


def test_large_runs_push_out_each_other_and_never_a_sample():
    cache = ResultCache(large_runs=2_500_000)
    sample = cached(cache, RunJob(scenario("word-count")))
    large = [RunJob(scenario("word-count", f"{n} " * 50_000)) for n in range(3)]  # over 1 MB each
    *_, last = (cached(cache, request) for request in large)
    assert cache.get(RunJob(scenario("word-count"))) is sample and cache.get(large[2]) is last
    assert cache.get(large[0]) is MISSING


def test_every_setting_that_a_class_tries_on_the_samples_is_kept():
    cache = ResultCache()
    tried = [
        RunJob(replace(made, settings=replace(made.settings, reducers=reducers, partitioner=way)))
        for made in (start_view(job).scenario for job in catalog.built_ins())
        for reducers in range(1, 9)
        for way in ("hash", "murmur")
    ]
    scenes = [cached(cache, scene_of(cached(cache, request))) for request in tried]
    assert cache.get(scene_of(cache.get(tried[0])).key) is scenes[0]


@pytest.mark.parametrize(("job", "reducers"), [("word-count", 2), ("pagerank", 16)])
def test_runs_and_their_views_hold_no_more_memory_than_the_bound(job, reducers):
    bound, start = 200_000 * reducers, start_view(job).scenario
    cache = ResultCache(small_runs=bound)
    tracemalloc.start()
    try:
        for count in range(reducers, reducers + 2):
            request = RunJob(replace(start, settings=replace(start.settings, reducers=count)))
            run = cached(cache, request, in_this_process)
            for n in range(8):
                cached(cache, scene_of(run, f"key {n}"), in_this_process)
                cached(cache, Derive(stage_page, run, "map", f"key {n}"), in_this_process)
        del run
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
        del cache
        gc.collect()
        held -= tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert bound / 10 < held <= bound


def test_only_a_light_run_is_made_in_the_server():
    light = scenario("letter-count", "ab\n" * 2000)
    fine = replace(light, settings=replace(light.settings, split_size=4, reducers=64))
    in_rounds = scenario("top-words", "ab\n" * 2000)
    for made in (light, fine, in_rounds, own(WORDS, "a")):
        assert on_the_server(RunJob(made)).is_pickled == (made is not light)


def test_two_downloads_of_one_user_both_arrive(tmp_path):
    client, works = QueueClient(), [Work(wait_for_file, (tmp_path / name,)) for name in "ab"]
    with ThreadPoolExecutor() as threads:
        both = threads.map(lambda work: client.run_in_turn(work, False, False), works)
        [(tmp_path / name).touch() for name in "ab"]
        assert [pid != os.getpid() for pid in both] == [True, True]


def test_the_part_files_download_as_one_zip():
    page = screen(("open.link", "?job=letter-count&show=both&reducers=1"), ("downloads", "on"))
    with zipfile.ZipFile(io.BytesIO(node(page, "zip").request.compute())) as archive:
        assert archive.namelist() == ["part-r-00000", "_SUCCESS"]
        counts = [line.split(b"\t")[1] for line in archive.read("part-r-00000").splitlines()]
    assert sum(map(int, counts)) == 15  # the sample has 15 letters


def test_a_refusal_is_cached_but_a_transient_error_is_not():
    def refuse(kind, request):
        raise kind("no")

    cache, requests = ResultCache(), {TransientError: Derive(abs, -1), Refusal: Derive(abs, -2)}
    for kind, request in requests.items():
        with pytest.raises(kind):
            cached(cache, request, partial(refuse, kind))
    assert cached(cache, requests[TransientError]) == 1
    with pytest.raises(Refusal):
        cached(cache, requests[Refusal])


@pytest.mark.parametrize("page", ["edit", "exercises"])
def test_run_tries_a_failed_job_again_and_keeps_one_that_worked(page):
    def error_after_run():
        return drawn(page, ("run", job), cache=cache).partition("ValueError: ")[2][:15]

    cache, job = ResultCache(), f"import random\n{WORDS}        raise ValueError(random.random())"
    assert "" != error_after_run() != error_after_run()
    good = RunJob(own(WORDS, "a"))
    run = cached(cache, good, in_this_process)
    cache.forget_failures(good.scenario.job)
    assert cache.get(good) is run and output_lines(run.trace()) == ["a\t1"]
