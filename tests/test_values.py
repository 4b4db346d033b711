"""What a student is told about a reducer's values, and where their prints stand."""

from dataclasses import replace

import pytest
from support import WORDS, lines, run, scenario
from tabs import Visit

from mrviz.engine.plain_reading import reads_plainly
from mrviz.model.option_style import OptionStyle
from mrviz.views.failures import describe_failure
from mrviz.views.figure.scene import build_scene
from mrviz.views.finding_calls import prints_by_call
from mrviz.views.remarks import notes_on

WRITE = "context.write(word, sum(counts))"


def reducer(*body):
    """Its body starts on line 6."""
    return f"{WORDS}def reducer(word, counts, context):\n    " + "\n    ".join(body) + "\n"


@pytest.fixture(params=[False, True], ids=["here", "sandbox"])
def job(request):
    def traced(source, text="a a a", **settings):
        made = scenario(source, text, **settings)
        return run(replace(made, job=replace(made.job, sandboxed=request.param)))

    return traced


def test_printing_the_values_uses_none_up(job):
    trace = job(reducer("print(counts)", "next(counts)", "print(f'{counts}')", WRITE))
    assert trace.printed.splitlines() == [
        "[1, 1, 1] (these values can be read only once)",
        "[1, 1] (already read: 1; these values can be read only once)",
    ]
    assert (lines(trace), notes_on(trace, OptionStyle.BOXES)) == (["a\t2"], [])


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("len(counts)", "len(counts) does not work, because counts is not a list."),
        ("counts[0]", "counts[0] does not work, because counts is not a list."),
        ("counts.sort()", "counts.sort does not work, because counts is not a list."),
        ("context.write(word, counts)", "Writing counts does not work"),
        ("yield word, [counts]", "Writing counts does not work"),
        ("counts + 1", "because counts is not a list or a single value."),
    ],
)
def test_using_the_values_as_a_list_is_explained_with_their_name(job, line, said):
    text = describe_failure(job(reducer(line)).failure)
    assert said in text
    assert "counts = list(counts). See line 6" in text


@pytest.mark.parametrize(
    ("body", "first", "second"),
    [
        (("print(list(counts))", WRITE), 6, 7),
        (("context.write(word, sum(counts) + sum(counts) - 3)",), 6, 6),
    ],
)
def test_a_second_pass_gets_a_note_and_still_finds_nothing(job, body, first, second):
    trace = job(reducer(*body))
    (note,) = notes_on(trace, OptionStyle.BOXES)
    assert lines(trace) == ["a\t0"]
    assert f"line {first} has used them up" in note
    assert note.endswith(f"counts = list(counts). See line {second} of the job.")


@pytest.mark.parametrize(
    "body",
    [
        ("for n in counts: break", WRITE),
        ("counts = list(counts)", "print(counts, len(counts))", WRITE),
        ("print(counts)", "first, *rest = counts", "context.write(word, first)"),
        ("print(counts)", "context.write(word, sum(n for n in counts))"),
    ],
)
def test_one_pass_gets_no_note(job, body):
    assert notes_on(job(reducer(*body)), OptionStyle.BOXES) == []


@pytest.mark.parametrize(
    ("body", "is_plain"),
    [
        ((WRITE,), True),
        (("for n in counts: print(n)",), True),
        (("counts = list(counts)", "print(len(counts))"), True),
        (("print(counts)",), False),
        (("print(len(counts))",), False),
        (("for _ in 'ab': print(sum(counts))",), False),
        (("print([sum(counts) for _ in 'ab'])",), False),
    ],
)
def test_only_a_single_plain_pass_gets_the_bare_iterator(body, is_plain):
    assert reads_plainly(reducer(*body), "reducer", 1) == is_plain


def test_prints_stand_with_their_call(job):
    hook = "def reducer_cleanup(context):\n    print('bye')\n"
    trace = job(reducer("print(word, end='!\\n')", WRITE) + hook + "print('top')", "b a")
    assert [tuple(one) for one in prints_by_call(trace)][1:] == [
        ("0.reduce.0.0.0", "Reducer 0, key a", ["a!"]),
        ("0.reduce.0.0.1", "Reducer 0, key b", ["b!"]),
        ("0.reduce.0.0.cleanup", "Reducer 0, cleanup", ["bye"]),
    ]
    assert prints_by_call(trace)[0][:2] == ("", "Outside any call")
    (step,) = (one for one in build_scene(trace)["steps"] if one["name"] == "reduce")
    assert [call["printed"] for call in step["calls"]] == [["a!"], ["b!"], ["bye"]]


def test_a_scripts_stderr_stands_with_the_line_that_it_was_reading(job):
    script = "import sys\nfor line in sys.stdin:\n    sys.stderr.write(line.upper())"
    trace = job(f"# --- Streaming: mapper.py ---\n{script}", "a\nb")
    assert [one[1:] for one in prints_by_call(trace)] == [
        ("Map 0, line “a”", ["A"]),
        ("Map 0, line “b”", ["B"]),
    ]


def test_the_console_leads_to_the_call_that_failed_and_scrolls_on_every_run():
    visit = Visit("edit?job=word-count").do("run", reducer("print('<b>')", "len(counts)"))
    before = visit.text
    assert "&lt;b&gt;" in before
    assert visit.do("run", reducer("print('<b>')", "len(counts)")).text != before
    assert "lines=0.reduce.0.0.0" in visit.press("the call that failed").address
