"""One practice question, and the helpers that all kinds of question share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mrviz import runners
from mrviz.inputs.upload import Upload
from mrviz.model.scenario import Settings
from mrviz.model.trace import Trace
from mrviz.teach import glossary
from mrviz.teach.spelling import number_in
from mrviz.views.view import ShippedCode, View, start_view

WORDS = ("ant", "bee", "cat", "dog", "elk", "fox", "hen", "lark", "newt", "otter", "wren")


@dataclass(frozen=True)
class Question:
    text: str
    given: Sequence[str]  # lines to show as they are
    form: str  # how to write the answer
    answer: str
    working: str  # how to reach the answer
    view: View  # the run that gives the answer
    choices: Sequence[str] = ()
    read: Callable[[str], object] = number_in  # parses a typed answer, or gives None
    terms: Mapping[str, str] = field(default_factory=dict)  # that only this question uses

    def is_right(self, answer: str) -> bool:
        return self.read(answer) == self.read(self.answer)

    def request_to_retype(self, answer: str) -> str:
        """Ask a student to retype an answer that cannot be read. Return "" if it can be."""
        if self.read(answer) is not None:
            return ""
        form = "one number, in digits" if self.read is number_in else f"only {self.form}"
        return f"That answer could not be read, so it used up no try. Please type {form}."

    def common_terms(self) -> dict[str, str]:
        return glossary.used_in(" ".join([self.text, *self.choices, *self.terms.values()]))


def run(
    job: str, files: Mapping[str, Sequence[str]], step: str, **given: Any
) -> tuple[View, Trace]:
    """Run a built-in job on the given lines. Return the view at `step`, and the trace."""
    texts = {name: "".join(f"{line}\n" for line in lines) for name, lines in files.items()}
    uploads = tuple(Upload(name, text.encode()) for name, text in texts.items())
    code = given.pop("code", None)
    view = replace(start_view(job), uploads=uploads, settings=Settings(**given), code=code)
    return replace(view, step=step), runners.run(view.scenario)


# A job with the key (word, number), for the questions on secondary sort.
COMPOSITE_JOB = ShippedCode('''"""List each word's numbers in order."""

from mrviz.helpers import string_hash


def mapper(offset, line, context):
    word, number = line.split()
    context.write((word, int(number)), int(number))


def partitioner(key, reducers):
    code = string_hash(key[0])
    return (code & 0x7FFFFFFF) % reducers


def group_key(key):
    return key[0]


def reducer(key, numbers, context):
    context.write(key[0], list(numbers))
''')
