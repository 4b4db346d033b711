"""Words a result for the student, as a text file or for Gradescope.

Nothing here reads a `cause` or an `error`, because those may quote a hidden input.
"""

import json
import re
from collections.abc import Sequence
from itertools import count

from mrviz.homework.rows import Row, rounded
from mrviz.teach.marking import PartResult
from mrviz.views.words import clip

FILE_ENDING = "-feedback.txt"
_NOT_MARKED = "Your work has no score yet, because your teacher must look at it first."


def feedback_files(title: str, rows: Sequence[Row]) -> dict[str, str]:
    """Return each student's feedback by a file name that any system accepts."""
    files, taken = {}, set[str]()
    for row in rows:
        words = re.findall(r"\w+", row.student.name.removesuffix(".py"))
        stem = "-".join(filter(None, ["-".join(words)[:50], row.student.id[:20]])) or "student"
        stems = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
        stem = next(one for one in stems if one.casefold() not in taken)
        taken.add(stem.casefold())
        files[stem + FILE_ENDING] = _feedback(title, row)
    return files


def _feedback(title: str, row: Row) -> str:
    paragraphs = [f"{title}\n{clip(row.student.name)}", _overall(row)]
    for part in row.mark.results if row.mark else ():
        outcome = "passed" if part.passed else "failed"
        points = f", {rounded(part.score)} of {rounded(part.points)}" if part.points else ""
        details = (f"    {line}" for line in _details(part).splitlines())
        paragraphs.append("\n".join([f"{part.name}: {outcome}{points}", *details]))
    return "\n\n".join(paragraphs) + "\n"


def gradescope_results(row: Row) -> str:
    """Return the text of results.json. It has no score if the submission needs a review."""
    results: dict[str, object] = {"output": _overall(row), "stdout_visibility": "hidden"}
    # Gradescope could otherwise show these texts as HTML.
    results |= dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
    if row.mark:
        results["score"] = rounded(row.mark.score)
        results["tests"] = [
            {
                "name": part.name,
                "score": rounded(part.score),
                "max_score": rounded(part.points),
                "status": "passed" if part.passed else "failed",
                "output": _details(part),
                "visibility": "visible",
            }
            for part in row.mark.results
        ]
    return json.dumps(results, indent=2) + "\n"


def _overall(row: Row) -> str:
    mark = row.mark
    first = f"Score: {rounded(mark.score)} of {rounded(mark.out_of)}" if mark else _NOT_MARKED
    return f"{first}\n{row.note}".rstrip()


def _details(part: PartResult) -> str:
    """Say what went wrong in a part, with the teacher's hint."""
    lines = [] if part.passed else [part.said, part.hint and f"Hint: {part.hint}"]
    return "\n".join(filter(None, lines))
