"""What Explore shows to someone who arrives with no parameters."""

import re

import pytest
from tabs import Visit, drawn

PURPOSE = "too big for one machine"


def hidden_actions(text):
    """The actions of the controls that do not show while More is closed."""
    wrapped = re.split(r"(?=<div class='mv-(?:unused|in-use)'>)", text)
    unused = (one for one in wrapped if one.startswith("<div class='mv-unused'><"))
    return {found[1] for one in unused if (found := re.search(r"data-do='([\w-]+)'", one))}


def test_it_says_what_mapreduce_is_for_and_leads_to_the_first_lesson():
    tab = Visit("")
    assert PURPOSE in tab.text
    assert PURPOSE in tab.do("position", "step=map").text  # or the figure would jump
    assert tab.follow("Start the first lesson").address == "course?lesson=why"


@pytest.mark.parametrize("address", ["?job=word-count", "?reducers=3", "edit"])
def test_a_link_to_a_run_has_no_such_sentence(address):
    assert PURPOSE not in drawn(address)


def test_what_a_beginner_does_not_need_is_behind_more():
    hidden = hidden_actions(drawn(""))
    assert {"partitioner", "combiner", "pin", "find", "ties"} <= hidden
    assert not {"job", "sample", "reducers"} & hidden


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("partitioner", "murmur"),
        ("ties", "reversed"),
        ("grouping", "off"),
        ("assign", "refused"),
        ("find", "A"),
        ("pin", "on"),
    ],
)
def test_a_control_that_is_in_use_is_never_hidden(name, value):
    assert hidden_actions(drawn("")) - hidden_actions(drawn("", (name, value))) == {name}
