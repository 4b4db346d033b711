"""Reads the texts of a lesson's part, and fills in their facts: its intro and its question."""

import re

from mrviz.teach.facts import FAILS, Facts, about_absent_keys, fill
from mrviz.teach.fields import Fields
from mrviz.teach.lesson import Choice, Question


def read_text(fields: Fields, name: str, facts: Facts, default: str | None = None) -> str:
    """Read a text field, and replace each {fact} in it by its value."""
    return _filled(fields.get(name, str, default), fields, name, facts)


def read_intro(part: Fields, facts: Facts) -> list[str]:
    """Read the intro's steps. One text is one step."""
    is_list = isinstance(part.table.get("intro"), list)
    steps = part.texts("intro") if is_list else [part.get("intro", str)]
    return [_filled(step, part, "intro", facts) for step in steps]


def reflowed(text: str) -> str:
    """Join a text's lines into one paragraph. A block of code keeps its lines."""
    pieces = re.split(r"(```[^`]+```)", text.strip())
    return "".join(one if n % 2 else re.sub(r"\s+", " ", one) for n, one in enumerate(pieces))


def _filled(text: str, fields: Fields, name: str, facts: Facts) -> str:
    text = reflowed(text)
    with fields.blaming(name):
        filled = fill(text, facts)
    for asked in about_absent_keys(text, facts):
        fields.warn(name, f"{{{asked}}} is nothing in this run, which has no such key or no hash.")
    return filled


def read_question(question: Fields, facts: Facts) -> Question:
    """Read a question, and check that exactly one of its choices is right."""
    ask, asked = read_text(question, "ask", facts), question.get("fact", str)
    with question.blaming("fact"):
        answer = facts(asked)
    given, choices = question.children("choices", 2), []
    values = list(map(_value, given))
    if values.count(answer) != 1:
        raise question.fault("choices", f"Exactly one must have the run's value, {answer!r}.")
    for choice, value in zip(given, values):
        text = read_text(choice, "text", facts, "The job fails" if value == FAILS else value)
        why = read_text(choice, "why", facts, "" if value == answer else None)
        choices.append(Choice(text, why, value == answer))
    return Question(ask, asked, choices, read_text(question, "explain", facts))


def _value(choice: Fields) -> str:
    choice.only("value", "text", "why")
    value = choice.table.get("value")
    return str(value) if type(value) is int else choice.get("value", str)
