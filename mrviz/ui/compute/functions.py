"""Functions of a trace that pages ask for with `Derive`. Any other such function will do too."""

import io
import json
import zipfile
from dataclasses import replace

from mrviz.analysis.answers import output_lines
from mrviz.analysis.check import check
from mrviz.model.call_id import CallId
from mrviz.model.cluster import Cluster
from mrviz.model.limits import APP
from mrviz.model.trace import Trace, round_of
from mrviz.player.export import export_page
from mrviz.ui.parts.check_report import check_report
from mrviz.views import markup
from mrviz.views.cluster.drawing import drawing
from mrviz.views.figure.line_by_line import is_hidden, line_by_line
from mrviz.views.figure.story import build_story
from mrviz.views.view import View
from mrviz.views.words import plural


def scene_json(
    trace: Trace, find: str, stop: str | None, round: int | None = None, focus: CallId | None = None
) -> str:
    story = build_story(trace, find, stop, round, focus)
    return json.dumps(story, separators=(",", ":"), check_circular=False)


def lines_json(trace: Trace, call: CallId, find: str, stop: str | None, round: int | None) -> str:
    """One call, line by line. One that comes after the step `stop` is kept back."""
    is_secret = is_hidden(trace, call, stop, round)
    shown = {"id": str(call)} if is_secret else line_by_line(trace, call, find)
    return json.dumps(shown, separators=(",", ":"))


def timeline_json(trace: Trace, cluster: Cluster, stop: float | None) -> str:
    return json.dumps(drawing(trace, cluster, stop), separators=(",", ":"))


def first_output_lines(trace: Trace) -> str:
    lines = output_lines(trace)
    title = markup.heading("", f"Your job wrote {plural(len(lines), 'line')}")
    return title + markup.lines_block(lines, most=4)


def run_check(trace: Trace, shown: View) -> list[str]:
    """Check the trace's job, and return the report as HTML."""
    return check_report(check(trace.scenario, APP), shown)


def exported_page(trace: Trace, view: View) -> str:
    """The figure as one HTML file."""
    # The page fits the settings to each of its counts of reducers, so it needs them as given.
    scenario = replace(trace.scenario, settings=view.settings)
    shown = replace(trace, scenario=scenario)
    return export_page(shown, APP, view.step, view.round, view.cluster, view.time, watch=view.watch)


def part_file(trace: Trace, round: int | None, name: str) -> bytes:
    return round_of(trace, round).outputs[name].encode()


def zipped_part_files(trace: Trace, round: int | None) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (round_of(trace, round).outputs | {"_SUCCESS": ""}).items():
            archive.writestr(name, text)
    return buffer.getvalue()


RUN_THE_JOB_MANY_TIMES = (run_check, exported_page)
