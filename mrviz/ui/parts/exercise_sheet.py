"""An exercise's task, the box for one's own input, and a job's score, as HTML."""

from functools import lru_cache
from html import escape

from mrviz.teach.answer_key import PublishedExercise
from mrviz.teach.exercise import PART_NAMES, Exercise
from mrviz.teach.marking import Mark, PartResult
from mrviz.teach.requirements import budget_in_words
from mrviz.ui.parts.controls import element, notice, say
from mrviz.ui.state.exercise_input import MOST_CHARACTERS
from mrviz.ui.state.saved_state import digest
from mrviz.views.markup import tag

_THE_CHECK = "The check shares the work among machines in other ways. The answer must not change."
_TRIES_MORE = "Your teacher's marking tries more inputs than this page can."


def task(exercise: Exercise) -> str:
    """The task, its budget, and its hints, which open one at a time."""
    budget = budget_in_words(exercise.budget)
    hints = (
        # The id keeps a hint from being open because the last exercise's was.
        element(
            "details",
            tag("summary", f"Hint {n} of {len(exercise.hints)}"),
            _from_markdown(hint),
            id=f"mv-hint-{exercise.name}-{n}",
        )
        for n, hint in enumerate(exercise.hints, 1)
    )
    return element(
        "div",
        _from_markdown(exercise.task),
        say(budget) if budget else "",
        say(_TRIES_MORE, "mv-note") if isinstance(exercise, PublishedExercise) else "",
        *hints,
        css="mv-task",
    )


def input_box(exercise: Exercise, file: str, text: str) -> str:
    """A box for one file of the student's own input. Its text is also used when it is left."""
    action = f"own-input.{file}"
    box = element(
        "textarea",
        "\n",  # a browser drops a line break at the start of a textarea
        escape(text),
        id=f"mv-own-{digest((exercise.name, file))}",
        data_do=action,
        aria_label=f"Your own {file}",
        rows=4,
        wrap="off",
        spellcheck="false",
        autocapitalize="off",
    )
    use = element("button", "Use this text", css="mv-button mv-small")
    too_long = f"This text was not used, because it has more than {MOST_CHARACTERS:,} characters."
    problem = notice(too_long, "bad") if len(text) > MOST_CHARACTERS else ""
    return element("form", box, use, problem, data_do=action)


@lru_cache(maxsize=256)
def _from_markdown(text: str) -> str:
    """Render Markdown. HTML in it stays text, and no image is loaded from another host."""
    from markdown_it import MarkdownIt  # the site's other pages should not wait for this import

    html: str = MarkdownIt("js-default").disable("image").render(text)
    return html.replace("<a href=", '<a target="_blank" rel="noopener" href=')


def score_table(marked: Mark) -> str:
    """The score, and a row for each part of the marking."""
    has_points = any(part.points for part in marked.results)
    rows = [_row(result, has_points) for result in marked.results]
    for part in marked.untried:
        points = f"{part.points:g} more" if part.points else ""
        rows.append(_cells(part.name, say("Your teacher runs this test."), points, "more"))
    title = f"Score{' so far' if marked.untried else ''}: {marked.score:g} of {marked.out_of:g}"
    if hidden_points := sum(part.points for part in marked.untried):
        title = f"{title if has_points else 'No score yet'}. "
        title += f"Hidden tests are worth {hidden_points:g}."
    return element("table", tag("caption", title), *rows, css="mv-score")


def _row(result: PartResult, has_points: bool) -> str:
    points = f"{result.score:g} of {result.points:g}" if has_points else ""
    if result.passed:
        return _cells(result.name, say("Passed"), points, "passed")
    # The reason starts folded, because one mistake often fails several parts in the same words.
    said = element("details", tag("summary", "Not yet. See why"), say(_reason(result)))
    hint = _from_markdown(f"Hint: {result.hint}") if result.hint else ""
    return _cells(result.name, said + hint, points, "failed")


def _reason(result: PartResult) -> str:
    return f"{_THE_CHECK} {result.said}" if result.name == PART_NAMES["check"] else result.said


def _cells(name: str, outcome: str, points: str, css: str) -> str:
    return element("tr", tag("th", name), element("td", outcome), tag("td", points), css=css)
