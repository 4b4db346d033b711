"""Reads a lesson's versions of a job. Each is the part's job with a change to its text."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from mrviz.engine.source import definitions
from mrviz.model.failure import JobFailed
from mrviz.teach.earlier_jobs import text_to_patch
from mrviz.teach.fields import Fields
from mrviz.teach.lesson import with_job_of
from mrviz.views.failures import describe_failure
from mrviz.views.view import View, start_view

_PATCHES = {"function", "replace", "add"}


def read_version(version: Fields, view: View) -> View:
    """Apply one version's changes to the part's job."""
    version.only("title", "job", "code", "function", "replace", "with", "add")
    if job := version.get("job", str, ""):
        with version.blaming("job"):
            view = with_job_of(view, start_view(job))
    source = version.get("code", str, view.program.source)
    patch = partial(_patch, version)
    if view.code is None and version.table.keys() & _PATCHES and "code" not in version.table:
        source = text_to_patch(view.job, source, patch, version.get("replace", str, ""))
    source = patch(source)
    return view if source == view.program.source else replace(view, code=source)


def _patch(version: Fields, source: str) -> str:
    if "function" in version.table:
        source = _replace_function(version, source)
    elif old := version.get("replace", str, ""):
        if old not in source:
            raise version.fault("replace", "The job does not hold this text.")
        source = source.replace(old, version.get("with", str))
    if added := version.get("add", str, ""):
        source = f"{source.rstrip()}\n\n\n{added}"
    return source


def _replace_function(version: Fields, source: str) -> str:
    """Put the version's `with` in place of the named function, and of the comment just above it."""
    name, new = version.get("function", str), version.get("with", str)
    if "replace" in version.table:
        raise version.fault("replace", "Give function or replace, not both.")
    try:
        defined = definitions(source)
    except JobFailed as failed:
        raise version.fault("function", describe_failure(failed.failure)) from None
    if name not in defined:
        known = ", ".join(defined) or "nothing outside its Streaming scripts"
        raise version.fault("function", f"The job does not define {name!r}. It defines {known}.")
    with suppress(JobFailed):  # a syntax error is named later, with its line in the whole job
        if name not in definitions(new):
            raise version.fault("with", f"It must define {name}, which it replaces.")
    old, lines = defined[name], source.split("\n")
    start = min(node.lineno for node in [old, *getattr(old, "decorator_list", [])]) - 1
    while start and lines[start - 1].startswith("#"):
        start -= 1
    lines[start : old.end_lineno] = [new.strip("\n")]
    return "\n".join(lines)
