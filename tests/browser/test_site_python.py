"""The site's Python gives what a computer's gives: Hadoop's recordings, and the app's pages."""

import json
import re
from pathlib import Path

import pytest
from hadoop.recorder.record import comparable
from page_data import page_data
from site_python import SitePython
from test_hadoop_cases import CASES, as_recording, load, scenario_for

from mrviz.jobs import catalog
from mrviz.runners import run
from mrviz.teach.exercise_file import exercises
from mrviz.teach.marking import mark
from mrviz.ui.pages.course import built_in_course
from mrviz.views.failures import cause

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def python(browser, site, site_folder):
    with browser.new_context() as context:
        yield SitePython(
            context.new_page(), site, site_folder, HERE / "page_data.py", HERE.parent / "tabs.py"
        )


@pytest.mark.parametrize("sandboxed", [False, True], ids=["plain", "sandbox"])
def test_hadoops_recordings_replay(python, sandboxed):
    for path in CASES:
        case = load(path)
        trace = python.call(run, scenario_for(case, sandboxed))
        if error := case["hadoop"]["error"]:
            assert cause(trace.failure).startswith(error.partition(": ")[2]), path.stem
        else:
            ours = as_recording(trace, full=case["config"]["trace"] == "full")
            assert comparable(case | {"hadoop": ours}) == comparable(case), path.stem


def addresses():
    for job in catalog.built_ins():
        yield f"?job={job}&show=tables"
        yield f"?job={job}&show=both&reducers=3"
    for lesson in built_in_course():
        for part in range(1, len(lesson.parts) + 1):
            yield f"course?lesson={lesson.name}&part={part}"
    yield from ("edit?job=join", "practice?seed=7", "?job=word-count&show=cluster&machines=3")


def without_differences(tree):
    """Leave out the limit on input, which is lower on the site, and each session's random id."""
    return re.sub(r'up to \d+ MB|data-most=\S+|"sitting": "\w+"', "", json.dumps(tree))


def test_both_hosts_give_the_same_tree(python):
    for address in addresses():
        ours, theirs = page_data(address), python.call(page_data, address)
        assert without_differences(theirs) == without_differences(ours), address


def test_a_job_gets_the_same_mark_on_the_site(python):
    exercise = exercises()["price-list"]
    for code in (exercise.solution, exercise.starter):
        assert python.call(mark, exercise, code).results == mark(exercise, code).results
