"""A scenario from a job's name or path, input paths and options: for `mrviz` and `mrviz.run`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mrviz.inputs.disk import PathLike, read_file, read_files
from mrviz.inputs.prepare import declared_table, prepare
from mrviz.inputs.text import as_utf8
from mrviz.inputs.upload import TABLE_OPTIONS, Prepared
from mrviz.jobs import catalog
from mrviz.model import options
from mrviz.model.limits import COMMAND_LINE, Refusal
from mrviz.model.scenario import Job, Scenario


def load_scenario(
    job: PathLike, paths: Sequence[PathLike], given: Mapping[str, object]
) -> tuple[Scenario, list[str]]:
    """A built-in job on its sample, or any job on files with Hadoop's default settings.

    `given` holds the options by name. The notes say how each table was read.
    """
    found, sample = load_job(job), given.get("sample")
    settings = {n: value for n, value in given.items() if n not in ("sample", *TABLE_OPTIONS)}
    prepared: Sequence[Prepared] = ()
    if paths:
        if sample:
            raise Refusal("Give a sample or input files, not both.")
        columns = {name: str(value) for name, value in given.items() if name in TABLE_OPTIONS}
        prepared = prepare(declared_table(found), read_files(paths), columns, COMMAND_LINE)
        scenario = Scenario(found, tuple(item.file for item in prepared))
    elif str(job) in catalog.built_ins():
        scenario = catalog.built_in(str(job)).scenario(str(sample or ""))
    else:
        raise Refusal(f"{job} has no sample. Name the files that it should read.")
    notes = [note for item in prepared for note in item.notes()]
    return replace(scenario, settings=options.apply(scenario.settings, settings)), notes


def load_job(job: PathLike) -> Job:
    path = Path(job)
    if str(job) in catalog.built_ins() or not (path.suffix or path.is_file()):
        return catalog.built_in(str(job)).job
    return Job(path.stem, as_utf8(read_file(path, COMMAND_LINE.input_bytes)).decode("utf-8-sig"))
