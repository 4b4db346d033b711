"""What a beginner is told after the mistakes of their first hour."""

import pytest
from tabs import Visit, drawn

from mrviz import runners
from mrviz.model.option_style import OptionStyle
from mrviz.model.scenario import InputFile, Job, Scenario, Settings
from mrviz.views.failures import describe_failure
from mrviz.views.remarks import notes_on

MAPPER = "def mapper(offset, line, context):\n    item, price = line.split()\n"
WRITE = "    context.write(item, int(price))\n"
REDUCER = "def reducer(item, prices, context):\n    context.write(item, sum(prices))\n"
LENGTHS = """
def mapper(offset, line, context):
    for word in line.split():
        context.write(len(word), 1)

def reducer(length, counts, context):
    context.write(length, sum(counts))
"""


def said_of(code):
    files = (InputFile("sales.txt", b"tea 3\ntea 4\n"),)
    trace = runners.run(Scenario(Job("job", code), files, Settings()))
    failure = [describe_failure(trace.failure)] if trace.failure else []
    return " ".join([*failure, *notes_on(trace, OptionStyle.BOXES)])


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (
            MAPPER + WRITE + "    " + REDUCER.replace("\n ", "\n     "),
            "reducer is inside mapper, so it never runs. Move its def to the left edge. See line 4",
        ),
        (
            MAPPER + "    context.write(item, price)\n" + REDUCER,
            "The mapper writes its values as text, such as '3'. To calculate with them",
        ),
        (
            MAPPER + "    print(item, price)\n" + REDUCER,
            "mapper prints, and writes no pair. print only shows things to you",
        ),
        (MAPPER + "    return item, price\n", "call context.write(key, value). See line 3"),
        (MAPPER + "    context.write(all, 1)\n", "If you meant a text, put it in quotes"),
        (MAPPER + "    context.write(item)\n", " context.write() missing 1"),
    ],
)
def test_a_first_mistake_is_named(code, said):
    assert said in said_of(code)


@pytest.mark.parametrize(
    "code",
    [
        MAPPER + "    print(item)\n" + WRITE + REDUCER,
        MAPPER + "    print(item)\n    yield item, 1\n",
        MAPPER + "    context.write(item, price)\n" + REDUCER.replace("sum", "max"),
        MAPPER + "    def reducer(x): return x\n    context.write(reducer(item), 1)\n",
        "seen = []\n" + MAPPER + "    print(item)\n    seen.append(item)\n"
        "def mapper_cleanup(context):\n    context.write('n', len(seen))\n",
    ],
)
def test_a_sound_job_gets_no_note(code):
    assert said_of(code) == ""


def test_a_failure_outside_the_blank_shows_its_line():
    tab = Visit("course?lesson=choose-the-key&answer=2&trying=1")
    assert ">sum<" not in tab.text.replace("'sum'", "")
    ask = tab.do("blank", "context.write(day, price)").text
    assert "<div class='marked'><i>7</i>" in ask and "values as text" in ask


def test_a_missing_key_leads_to_the_mapper():
    code = LENGTHS.replace("        context.write(len", "        pass\n    context.write(len")
    page = drawn("exercises?exercise=word-lengths", ("run", code))
    assert "No pair with the key “2” reached the reducer" in page
    assert "value='0.map.0.0.0'>See the mapper" in page


def test_extra_lines_are_counted_and_leave_the_right_ones_in_view():
    code = LENGTHS.replace(
        "context.write(length, sum(counts))", "for n in counts: context.write(length, n)"
    )
    page = drawn("exercises?exercise=word-lengths", ("run", code))
    assert "The key “3” has 5 lines, and should have 1." in page
    assert page.count("<tr class='extra'>") == 3  # one for each key


def test_a_note_comes_before_the_wrong_answer_that_it_explains():
    page = drawn("exercises?exercise=word-lengths", ("run", LENGTHS.replace("reducer", "reduce")))
    assert page.index("Did you mean reducer") < page.index("Not right yet")
