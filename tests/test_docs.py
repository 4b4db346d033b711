"""The docs' links and examples work."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from support import trace

import mrviz
from mrviz.inputs.upload import TABLE_OPTIONS
from mrviz.jobs import catalog
from mrviz.model import cluster, options
from mrviz.model.trace import joined
from mrviz.teach.course import built_in_lessons
from mrviz.teach.lecture import lectures

PAGES = [catalog.HOME / "README.md", *sorted((catalog.HOME / "docs").glob("*.md"))]


def text(name):
    return (catalog.HOME / "docs" / name).read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text("utf-8")):
        path, _, anchor = target.partition("#")
        other = page.parent / path if path else page
        assert other.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", other.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_lectures_links_open():
    urls = [urlsplit(url) for url in re.findall(r"\((http://[^)]+)\)", text("teaching.md"))]
    asked = [(url.path, dict(parse_qsl(url.query))) for url in urls]
    lessons = {params["lesson"] for _, params in asked if "lesson" in params}
    assert lessons and lessons <= {lesson.name for lesson in built_in_lessons()}
    assert [params["lecture"] for _, params in asked if "lecture" in params] == list(lectures()[0])


def test_the_guides_lecture_is_the_stored_one():
    stored = catalog.HOME / "tests" / "stored" / "lecture-format-1.toml"
    assert stored.read_text("utf-8") in text("lessons.md")


def test_every_flag_is_described():
    flags = set(re.findall(r"`--([a-z-]+)", text("command-line.md") + text("input.md")))
    assert flags >= {*options.NAMES, *cluster.BY_NAME, *TABLE_OPTIONS}


def test_the_example_job_runs(tmp_path):
    (tmp_path / "job.py").write_text(re.search(r"```python\n(.*?)```", text("jobs.md"), re.S)[1])
    (tmp_path / "in.txt").write_text("b a b")
    result = mrviz.run(tmp_path / "job.py", tmp_path / "in.txt")
    assert result.outputs == {"part-r-00000": "a\t1\nb\t2\n"}


def test_the_trace_that_is_worked_by_hand_is_the_engines():
    def numbers(cell):
        return list(map(int, re.findall(r"\d+", cell)))

    rows = [line.strip("| ").split(" | ") for line in text("architecture.md").splitlines()]
    row = {cells[0].strip("`"): cells[1:] for cells in reversed(rows)}  # the first of a name
    made = trace("word-count", "a b a\nb c\n", reducers=2, split_lines=1)
    assert (row["key"], row["value"]) == (made.pairs.keys, list(map(str, made.pairs.values)))
    held = {
        "partitions": made.partitions,
        "reduce_inputs": made.reduce_inputs,
        **{name: [c.outputs for c in getattr(made, name)] for name in ("mapped", "reduced")},
        **{
            name: [joined(one.pairs for one in task) for task in getattr(made, name)]
            for name in ("spills", "combined", "segments")
        },
    }
    for name, tasks in held.items():
        assert list(map(numbers, row[name][:2])) == list(map(list, tasks)), name
