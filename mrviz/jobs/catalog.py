"""The built-in jobs and their samples."""

import ast
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mrviz.engine.constants import changed_constants, checked
from mrviz.engine.source import parse
from mrviz.model import options
from mrviz.model.failure import JobFailed
from mrviz.model.limits import Refusal
from mrviz.model.scenario import Constants, InputFile, Job, Scenario, Settings
from mrviz.model.streaming import joined_scripts

PACKAGE = Path(__file__).parents[1]
# A wheel carries app.py, the samples and the theme inside the package. A clone has them beside it.
HOME = PACKAGE / "home" if (PACKAGE / "home").is_dir() else PACKAGE.parent


@dataclass(frozen=True)
class Sample:
    title: str
    files: tuple[InputFile, ...]
    settings: Settings
    side: tuple[InputFile, ...]


@dataclass(frozen=True)
class BuiltIn:
    job: Job
    title: str
    samples: dict[str, Sample]
    group: str
    alternative: str | None
    ranges: dict[str, list[float]]  # of its constants: the least value, and perhaps the greatest
    trade_off: str | None  # the constant that trades replication rate against reducer size

    @property
    def default_sample(self) -> str:
        return next(iter(self.samples))

    def scenario(self, sample: str | None = None) -> Scenario:
        name = sample or self.default_sample
        if name not in self.samples:
            known = ", ".join(self.samples)
            raise Refusal(f"{self.job.name} has no sample {name[:40]!r}. It has: {known}.")
        found = self.samples[name]
        return Scenario(self.job, found.files, found.settings, found.side)


@cache
def built_ins() -> dict[str, BuiltIn]:
    folder = HOME / "sample_data"

    def read(names: list[str]) -> tuple[InputFile, ...]:
        return tuple(InputFile(name, (folder / name).read_bytes()) for name in names)

    found = {}
    for name, entry in tomllib.loads((folder / "samples.toml").read_text("utf-8")).items():
        source = (PACKAGE / "jobs" / f"{name.replace('-', '_')}.py").read_text("utf-8")
        samples = {
            key: Sample(
                sample["title"],
                read(sample["files"]),
                options.apply(Settings(), sample["settings"]),
                read(sample.get("side", [])),
            )
            for key, sample in entry["samples"].items()
        }
        found[name] = BuiltIn(
            Job(name, source),
            entry["title"],
            samples,
            entry["group"],
            entry.get("alternative"),
            entry.get("ranges", {}),
            entry.get("trade-off"),
        )
    return found


def built_in(name: str) -> BuiltIn:
    if name not in built_ins():
        raise Refusal(f"There is no job {name[:60]!r}. The jobs are: {', '.join(built_ins())}.")
    return built_ins()[name]


def entry_of(job: Job) -> BuiltIn | None:
    """Return the built-in job that this is, if no more than its constants have been changed."""
    entry = built_ins().get(job.name)
    return entry if entry and changed_constants(entry.job.source, job.source) is not None else None


def title_of(job: Job) -> str:
    return entry.title if (entry := entry_of(job)) else job.name


def checked_constants(job: Job, given: Constants) -> Constants:
    """Refuse values that a job cannot take. A built-in job also has a range for each number."""
    entry = built_ins().get(job.name)
    ranges = entry.ranges if entry and entry.job.source == job.source else {}
    return checked(job.source, given, ranges) if given else ()


def about(job: Job) -> str:
    """The first line of the job's docstring."""
    try:
        return (ast.get_docstring(parse(job.source)) or "").partition("\n")[0]
    except JobFailed:
        return ""


@cache
def example_scripts() -> str:
    """Word count for Hadoop Streaming."""
    paths = sorted((HOME / "sample_data" / "streaming").glob("*.py"))
    texts = {path.name: path.read_text("utf-8").partition("\n")[2] for path in paths}  # with no #!
    return joined_scripts(texts)
