"""Short ways to run a job in a test."""

import random
from dataclasses import replace

from mrviz.analysis.probe import run_and_probe as run
from mrviz.jobs import catalog
from mrviz.model.scenario import InputFile, Job, Scenario, Settings

JOBS = list(catalog.built_ins())
SAMPLES = [(name, sample) for name in JOBS for sample in catalog.built_in(name).samples]
WORDS = """
def mapper(offset, line, context):
    for word in line.split():
        context.write(word, 1)
"""


def scenario(job, *texts, **settings):
    """`job` is a built-in name or source. Without texts, a built-in job gets its sample."""
    if not texts:
        sample = catalog.built_in(job).scenario()
        return replace(sample, settings=replace(sample.settings, **settings))
    found = catalog.built_in(job).job if job in JOBS else Job("test", job)
    files = tuple(InputFile(f"{n}.txt", text.encode()) for n, text in enumerate(texts))
    return Scenario(found, files, Settings(**settings))


def trace(job, *texts, **settings):
    return run(scenario(job, *texts, **settings))


def lines(trace):
    assert trace.failure is None, trace.failure
    return "".join(trace.outputs.values()).split("\n")[:-1]


def answer(trace):
    return sorted(lines(trace))


def zipf(words, per_line=10):
    """Seeded text in which a few words are common and most are rare."""
    ranks = range(1, 2000)
    drawn = random.Random(0).choices(ranks, [1 / rank for rank in ranks], k=words)
    rows = (drawn[n : n + per_line] for n in range(0, words, per_line))
    return "".join(" ".join(f"w{rank}" for rank in row) + "\n" for row in rows)
