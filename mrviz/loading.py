"""A scenario from a job's name or path, input paths and options: for `mrviz` and `mrviz.run`."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mrviz.engine.constants import with_constants
from mrviz.inputs.disk import PathLike, distinct_names, list_files, read_files
from mrviz.inputs.prepare import account_of, declared_table, prepare
from mrviz.inputs.upload import TABLE_OPTIONS, Upload, as_uploads
from mrviz.job_files.on_disk import read_job
from mrviz.jobs import catalog
from mrviz.model import options
from mrviz.model.limits import COMMAND_LINE, Refusal
from mrviz.model.option_style import OptionStyle
from mrviz.model.scenario import Job, Scenario, Settings

_NO_SETTINGS = ("job-args", "sample", "side", "sandbox", "text", *TABLE_OPTIONS)


def load_scenario(
    job: PathLike,
    paths: Sequence[PathLike],
    given: Mapping[str, object],
    style: OptionStyle = OptionStyle.FLAGS,
) -> tuple[Scenario, list[str]]:
    """A built-in job on its sample, or any job on files with Hadoop's default settings.

    `given` holds the options by name. The notes say what was done to the files.
    """
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise Refusal("Give each file's name as an argument of its own, or lines as text=...")
    if any("\n" in str(path) and not os.path.exists(path) for path in paths):
        raise Refusal("That is a text, and no file's name. In Python, give it as text=...")
    (found, notes), sample = load_job(job, given.get("job-args")), given.get("sample")
    settings = {name: value for name, value in given.items() if name not in _NO_SETTINGS}
    if paths or "text" in given:
        if sample:
            raise Refusal("Give a sample or input files, not both.")
        files, left_out = list_files(paths) if paths else ({}, [])
        uploads = read_files(files) + _in_memory("text", given.get("text", {}))
        base, notes = Scenario(found, ()), notes + left_out
    elif str(job) in catalog.built_ins():
        base = catalog.built_in(str(job)).scenario(str(sample or ""))
        uploads = list(as_uploads(base.files))
    else:
        way = ", or give it a text" if _is_source(job) or style is OptionStyle.KEYWORDS else ""
        name = "The job" if _is_source(job) else job
        raise Refusal(f"{name} has no sample. Name the files that it should read{way}.")
    found = replace(found, sandboxed=bool(given.get("sandbox")))
    found, run_settings = with_settings(found, base.settings, settings)
    side, left_out = read_side(given["side"]) if given.get("side") else (as_uploads(base.side), [])
    names = distinct_names([upload.name for upload in uploads]) + [file.name for file in side]
    chosen = table_options(given, names)
    prepared = prepare(declared_table(found), uploads, chosen, COMMAND_LINE, style, side)
    ready = tuple(item.file for item in prepared)
    scenario = Scenario(found, ready[: len(uploads)], run_settings, ready[len(uploads) :])
    return scenario, notes + left_out + account_of(prepared)


def with_settings(job: Job, base: Settings, given: Mapping[str, object]) -> tuple[Job, Settings]:
    """Apply options to the settings, and write the constants that they set into the job."""
    settings = options.apply(base, given)
    constants = catalog.checked_constants(job, settings.constants)
    changed = replace(job, source=with_constants(job.source, constants))
    return changed, replace(settings, constants=constants)


def read_side(paths: Any) -> tuple[Sequence[Upload], list[str]]:
    """Read side files from one path, several, or a dict of texts. Notes say what is left out."""
    if isinstance(paths, Mapping):
        return _in_memory("side", paths), []
    several = isinstance(paths, list | tuple)
    files, notes = list_files(paths if several else [paths], skips_hidden=False)
    if name := next((name for name in files if "/" in name), ""):
        raise Refusal(f"Two side files have the same name, so a job could not ask for {name}.")
    return read_files(files), notes


def _in_memory(keyword: str, given: object) -> list[Upload]:
    """A text, a list of its lines, or a dict of either by file name."""
    uploads = []
    for name, text in (given if isinstance(given, Mapping) else {"input.txt": given}).items():
        if isinstance(text, list | tuple) and all(isinstance(line, str) for line in text):
            text = "".join(line.removesuffix("\n") + "\n" for line in text)
        if not isinstance(text, str | bytes):
            raise Refusal(
                f"{keyword} takes a text, a list of lines, or a dict of them by file name. "
                f"It was given a value of type {type(text).__name__}."
            )
        uploads.append(
            Upload(str(name), text.encode(errors="replace") if isinstance(text, str) else text)
        )
    return uploads


def _is_source(job: PathLike) -> bool:
    return isinstance(job, str) and "\n" in job


def table_options(given: Mapping[str, object], files: list[str]) -> dict[str, str]:
    """An option may be given several times. A value that starts with FILE= is for that file."""
    chosen = {}
    for name in TABLE_OPTIONS.keys() & given.keys():
        values = given[name]
        for text in map(str, values if isinstance(values, list | tuple) else [values]):
            file, equals, value = text.partition("=")
            if equals and file in files:
                chosen[f"{name}.{files.index(file) + 1}"] = value
            else:
                chosen[name] = text
    return chosen


def load_job(job: PathLike, arguments: object = None) -> tuple[Job, list[str]]:
    """Load a built-in job, a job's source, or the job in a file, a notebook or a folder.

    `arguments` are options for an mrjob class. They become a comment at the end of its text.
    """
    path = Path(job)
    if _is_source(job):
        found, notes = Job("Your job", str(job)), list[str]()
    elif str(job) in catalog.built_ins() or not (path.suffix or path.exists()):
        found, notes = catalog.built_in(str(job)).job, []
    else:
        code, _, notes = read_job(path)
        found = Job(path.resolve().name if path.is_dir() else path.stem, code)
    if arguments is None:
        return found, notes
    if not found.is_mrjob:
        raise Refusal("job-args gives options to an mrjob class, and this job is not one.")
    words = shlex.join(map(str, arguments)) if isinstance(arguments, list | tuple) else arguments
    comment = f"# mrjob options: {' '.join(str(words).splitlines())}"
    return replace(found, source=f"{found.source.rstrip()}\n\n{comment}\n"), notes
