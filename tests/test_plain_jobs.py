"""The built-in jobs are plain to read, and do what they did while they had type hints."""

import ast
import hashlib
import json
from dataclasses import replace

import pytest

from mrviz.engine.pipeline import run
from mrviz.jobs import catalog
from mrviz.model.limits import Refusal
from mrviz.model.scenario import Job
from mrviz.model.trace import rounds_of
from mrviz.teach.course import built_in_lessons
from mrviz.teach.earlier_jobs import earlier_texts
from mrviz.teach.exercise_file import exercises
from mrviz.teach.fields import Fields
from mrviz.teach.lesson import Part
from mrviz.teach.question import COMPOSITE_JOB
from mrviz.teach.versions import read_version
from mrviz.views.view import start_view

JOBS = list(catalog.built_ins())
REWORDED = [job for job in JOBS if earlier_texts(job)]  # later jobs never had hints
WIDEST = 54  # tests/browser/test_code_fits.py shows that the panes hold this many characters


def has_hints(source):
    nodes = ast.walk(ast.parse(source))
    hinted = any(getattr(n, "annotation", None) or getattr(n, "returns", None) for n in nodes)
    return hinted or "typing" in source


@pytest.mark.parametrize("job", JOBS)
def test_a_job_has_short_lines_and_no_hints(job):
    source = catalog.built_in(job).job.source
    assert not has_hints(source) and "Hadoop" not in source
    assert [line for line in source.splitlines() if len(line) > WIDEST] == []


def test_so_has_the_code_of_every_lesson_and_exercise():
    parts = [part for lesson in built_in_lessons() for part in lesson.parts]
    views = [v for p in parts if isinstance(p, Part) for v in (p.view, *p.versions.values())]
    starters = [exercise.starter for exercise in exercises().values()]
    for source in {COMPOSITE_JOB, *starters, *(view.program.source for view in views)}:
        assert not has_hints(source), source
        assert [line for line in source.splitlines() if len(line) > WIDEST] == []


def rounds(job, source, sample=None):
    made = run(replace(catalog.built_in(job).scenario(sample), job=Job(job, source)))
    assert made.failure is None
    return [(r.round and r.round.name, r.outputs, r.job_counters) for r in rounds_of(made)]


@pytest.mark.parametrize("job", REWORDED)
def test_every_round_writes_and_counts_what_it_did_before(job):
    for sample in catalog.built_in(job).samples:
        now = rounds(job, catalog.built_in(job).job.source, sample)
        before = rounds(job, earlier_texts(job)[0], sample)
        if job == "pagerank":  # its first round no longer writes an empty rank
            links = now[0][1]
            assert "".join(links.values()) == "A\t[B, C]\nC\t[A, D]\nB\t[C]\nD\t[]\n"
            before[0] = (before[0][0], links, before[0][2])
        assert now == before


def test_the_earlier_texts_are_those_that_were_released():
    """Each hash is of `git show COMMIT:FILE` for all the job files, in the order of their names."""
    released = ["4b11f3908673d395", "9e92623e33685b90"]
    in_order = sorted(REWORDED, key=lambda job: job.replace("-", "_") + ".py")
    texts = ["".join(each) for each in zip(*map(earlier_texts, in_order))]
    assert [hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts] == released


def patched(job, **version):
    text = "".join(f"{name.strip('_')} = {json.dumps(one)}\n" for name, one in version.items())
    return read_version(Fields.parse("own.toml", text.encode()), start_view(job)).program.source


@pytest.mark.parametrize("job", REWORDED)
def test_any_line_or_function_of_an_earlier_text_can_be_patched(job):
    wanted = rounds(job, earlier_texts(job)[0])[-1]
    sources = set()
    for text in set(earlier_texts(job)):
        for line in filter(None, text.splitlines()):
            sources.add(patched(job, replace=line + "\n", with_=line + "\n"))
        for one in ast.parse(text).body:
            if isinstance(one, ast.FunctionDef):
                code = ast.get_source_segment(text, one)
                sources.add(patched(job, function=one.name, with_=code))
                sources.add(patched(job, add=code))
    for source in sources:
        assert rounds(job, source)[-1] == wanted, source


OLD_GATHER = 'def gather(page, targets):\n    yield page, [None, ["A"]]\n'


@pytest.mark.parametrize(
    ("job", "version", "start"),
    [
        (
            "word-count",
            {
                "replace": "Iterator[int], context: Context) -> None:\n    context.write(word, ",
                "with": "Iterator[int], context: Context) -> None:\n    context.write(word, 0 * ",
            },
            "the\t0",
        ),
        (  # today's mapper has no `context`
            "pagerank",
            {"replace": "rank / len(links)", "with": '0 * context.side["pages"]'},
            "A\t0.047",  # r = 0.15 / 4 + 0.85 * r / 4
        ),
        ("pagerank", {"add": OLD_GATHER}, "A\t0.887"),  # today's driver calls no `gather`
        (  # only the first release has this text
            "shortest-paths",
            {"replace": 'edge\n\npicture = "graph"', "with": "edge\n\ninf = 3"},
            "C\t3",
        ),
    ],
)
def test_a_stored_patch_has_its_effect(job, version, start):
    lines = "".join(rounds(job, patched(job, **version))[-1][1].values()).splitlines()
    assert any(line.startswith(start) for line in lines), lines


def test_a_patch_that_fits_today_shows_today_s_text():
    today = catalog.built_in("pagerank").job.source
    got = patched("pagerank", replace="while True:", with_="for _ in range(1):")
    assert got == today.replace("while True:", "for _ in range(1):")
    assert not has_hints(patched("pagerank", add="def spread(page, state):\n    yield page, state"))


def test_a_patch_that_fits_no_text_is_told_of_today_s():
    with pytest.raises(Refusal, match="spread"):
        patched("pagerank", function="sprad", with_="def sprad(): pass")
