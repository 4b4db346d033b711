"""Turns a user's files into the ones that a job reads."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress

from mrviz.engine.job import parse
from mrviz.engine.split import is_hidden
from mrviz.inputs.text import as_text_file, unpacked
from mrviz.inputs.upload import Prepared, Upload
from mrviz.model.failure import JobFailed
from mrviz.model.limits import Limits
from mrviz.model.scenario import InputFile, Job


def declared_table(job: Job) -> str | None:
    """The job's `table = "..."`. It is read from the source, as the input is prepared first."""
    with suppress(JobFailed):
        for statement in reversed(parse(job.source).body):
            match statement:
                case ast.Assign([ast.Name("table")], ast.Constant(str(kind))):
                    return kind
    return None


def prepare(
    table: str | None, uploads: Sequence[Upload], chosen: Mapping[str, str], limits: Limits
) -> tuple[Prepared, ...]:
    """`table` is the kind of table that the job declares, if any."""
    room, prepared = limits.input_bytes, []
    for upload in uploads:
        if is_hidden(upload.name):
            prepared.append(Prepared(InputFile(upload.name, b"")))
            continue
        data = unpacked(upload.name, upload.data, room, limits)
        room -= len(data)
        if table is None:
            prepared.append(Prepared(InputFile(upload.name, as_text_file(upload.name, data))))
        else:
            from mrviz.inputs.table import read_table  # it loads pandas, which text does without

            prepared.append(read_table(table, Upload(upload.name, data), chosen, limits))
    return tuple(prepared)
