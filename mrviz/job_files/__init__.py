"""Finds the jobs among one person's files, and makes each into one text. Nothing is run."""

import posixpath
import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, MutableMapping
from typing import NamedTuple, cast

from mrviz.job_files import contents
from mrviz.job_files.helper_modules import with_helpers
from mrviz.job_files.notebooks import read_notebook
from mrviz.job_files.script_names import is_named_as_a_test, part_of, script_sets
from mrviz.model.job_text import joined

Files = Mapping[str, str]  # texts, by their relative paths with / between folders


class JobText(NamedTuple):
    code: str
    files: tuple[str, ...]  # that it was made from, the main one first


def jobs_among(files: Files) -> list[JobText]:
    """Return each job that could be run from these .py and .ipynb files.

    A job is a job file with the modules that it imports, an mrjob class, a set or a pipeline of
    Streaming scripts, or a notebook's job. The same job in two places is returned once.
    """
    python = {path: plain_text(files[path]) for path in sorted(files) if _ends(path, ".py")}
    found = jobs_in_python(python)
    for path in sorted(files):
        found += jobs_in_notebook(path, files[path], python) if _ends(path, ".ipynb") else []
    first_of_each: dict[str, JobText] = {}
    for job in found:
        first_of_each.setdefault(job.code.strip(), job)
    return list(first_of_each.values())


def job_from(path: str, code: str, others: Files) -> JobText:
    """Return the job whose main file has this path and code, with its modules from `others`."""
    whole, helpers = with_helpers(code, posixpath.dirname(path), others)
    return JobText(whole, tuple(dict.fromkeys([path, *helpers])))


def jobs_in_notebook(path: str, text: str, beside: Files) -> list[JobText]:
    """Return the jobs in a notebook's %%writefile cells, and then those in its %%mrviz cells."""
    notebook, folder = read_notebook(text), posixpath.dirname(path)
    written = {
        posixpath.join(folder, name): plain_text(code) for name, code in notebook.files.items()
    }
    in_reach = _overlaid(written, beside)
    jobs = jobs_in_python(written, in_reach)
    jobs += [job_from(path, plain_text(cell), in_reach) for cell in notebook.jobs]
    return [
        JobText(code, tuple(dict.fromkeys([path, *(one for one in used if one not in written)])))
        for code, used in jobs
    ]


def plain_text(text: str) -> str:
    """Return a text with no byte order mark, and with LF at the end of each line."""
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def _ends(path: str, suffix: str) -> bool:
    return path.lower().endswith(suffix)


def jobs_in_python(files: Files, in_reach: Files | None = None) -> list[JobText]:
    """Return the jobs in `files`. They may import any module that is `in_reach`."""
    in_reach = files if in_reach is None else in_reach
    whole = [job_from(path, code, in_reach) for path, code in files.items()]
    jobs = [job for job in whole if contents.is_a_job(files[job.files[0]], job.code)]
    jobs = [job for job in jobs if not is_named_as_a_test(job.files[0])] or jobs
    imported = {path for job in jobs for path in job.files[1:]}
    jobs = [job for job in jobs if job.files[0] not in imported] or jobs
    used = {path for job in jobs for path in job.files}
    rest = {p: code for p, code in files.items() if p not in used and not is_named_as_a_test(p)}
    jobs = [_with_its_other_parts(job, rest, in_reach) for job in jobs]
    jobs += _streaming_jobs(rest, in_reach)
    return jobs or [job for job in whole if contents.is_meant_as_a_job(files[job.files[0]])]


def _with_its_other_parts(job: JobText, rest: Files, in_reach: Files) -> JobText:
    """Add to a mapper.py of functions the reducer and the combiner from the files beside it."""
    main, folder = job.files[0], posixpath.dirname(job.files[0])
    beside = [path for path in rest if posixpath.dirname(path) == folder]
    homes = {
        part: path
        for path in beside
        for part in sorted(contents.parts_in(rest[path]) - contents.parts_in(in_reach[main]))
        if part_of(main) == "mapper" and part_of(path)
    }
    if not homes:
        return job
    # A file is imported under its part's name, because its own may be no name for a module.
    renamed = {posixpath.join(folder, f"{part_of(path)}.py"): path for path in homes.values()}
    imports = "".join(f"from {part_of(path)} import {part}\n" for part, path in homes.items())
    modules = _overlaid({name: rest[path] for name, path in renamed.items()}, in_reach)
    code, paths = job_from(main, f"{in_reach[main].rstrip()}\n\n\n{imports}", modules)
    return JobText(code, tuple(renamed.get(path, path) for path in paths))


def _streaming_jobs(files: Files, in_reach: Files) -> Iterator[JobText]:
    named = [path for path in files if part_of(path)]
    imported = {one for path in named for one in job_from(path, files[path], files).files[1:]}
    readers = [path for path in named if contents.reads_its_input(files[path])]
    for scripts in script_sets([path for path in named if path in readers or path not in imported]):
        paths = list(scripts.values())
        if len(paths) > 1 or paths[0] in readers:
            text = joined({name: files[path] for name, path in scripts.items()}, "Streaming")
            code, (_, *helpers) = job_from(paths[0], text, in_reach)
            yield JobText(code, tuple(dict.fromkeys([*paths, *helpers])))


def _overlaid(top: dict[str, str], below: Files) -> Files:
    """Return the files of both, without reading any of them. Those on top hide those below."""
    return ChainMap(top, cast(MutableMapping[str, str], below))
