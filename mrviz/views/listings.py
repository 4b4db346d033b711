"""A built-in job as other systems write it, with the lines that match each step of the figure.

The programs are in jobs/listings/. Each job's steps.toml gives a step its note, and then its lines.
A line is named by a piece of its text. `A ... B` runs from there to the next line that holds B, and
`A ... }` to the brace that closes that block.
"""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypedDict

from pygments.lexer import RegexLexer
from pygments.lexers.python import PythonLexer
from pygments.token import Keyword, Literal, Name, Text

from mrviz.jobs.catalog import PACKAGE
from mrviz.views.figure.scene_types import CalledLines
from mrviz.views.markup import highlight
from mrviz.views.steps import STEPS
from mrviz.views.view import SYSTEMS

_FOLDER = PACKAGE / "jobs" / "listings"
_SAME_AS = {"merge-spills": "merge", "combine-again": "combine"}
_JAVA_WORDS = r"\b(class|extends|for|if|implements|import|new|public|return|static|throws|while)\b"


class _PlainLexer(RegexLexer):
    """Enough for the Java and the shell commands here. Pygments' own would be a larger download."""

    tokens = {  # noqa: RUF012
        "root": [
            (r'"[^"\n]*"|\b\d\w*', Literal),
            (r"(?<=class )\w+", Name.Function),
            (_JAVA_WORDS, Keyword),
            (r"\w+|[\s\S]", Text),
        ]
    }


class ListingFile(TypedDict):
    name: str
    source: Sequence[Sequence[tuple[str, str]]]  # each line, as pieces with their CSS classes


class Listing(TypedDict):
    files: list[ListingFile]
    steps: dict[str, CalledLines]  # the lines are numbered on through all the files


class Listings(TypedDict):
    """What player/listing.js shows beside the job's code."""

    systems: dict[str, str]
    chosen: str
    listing: Listing | None


def folder_of(job: str) -> Path:
    return _FOLDER / job.replace("-", "_")


@cache
def jobs_with_listings() -> list[str]:
    return sorted(path.parent.name.replace("_", "-") for path in _FOLDER.glob("*/steps.toml"))


def listings(job: str, chosen: str) -> Listings | None:
    """The systems on offer for a built-in job, and the chosen one's listing, if it has listings."""
    if job not in jobs_with_listings():
        return None
    return {
        "systems": SYSTEMS,
        "chosen": chosen,
        "listing": listing(job, chosen) if chosen else None,
    }


@cache
def listing(job: str, system: str) -> Listing:
    folder = folder_of(job)
    entry = tomllib.loads((folder / "steps.toml").read_text("utf-8"))[system]
    texts = {name: (folder / name).read_text("utf-8").rstrip() for name in entry["files"]}
    lines = [line for text in texts.values() for line in text.split("\n")]
    steps: dict[str, CalledLines] = {}
    for step in STEPS:
        note, *pieces = entry[_SAME_AS.get(step, step)]
        steps[step] = {"note": note, "lines": [n for one in pieces for n in _numbers(one, lines)]}
    files: list[ListingFile] = [
        {
            "name": name,
            "source": highlight(text, PythonLexer if name.endswith(".py") else _PlainLexer),
        }
        for name, text in texts.items()
    ]
    return {"files": files, "steps": steps}


def _numbers(piece: str, lines: list[str]) -> range:
    """The numbers, from 1, of the lines that a piece of steps.toml names."""
    start, _, end = piece.partition(" ... ")
    (first,) = (n for n, line in enumerate(lines) if start in line)
    if end == "}":
        indentation = lines[first].removesuffix(lines[first].lstrip())
        last = lines.index(indentation + "}", first)
    else:
        last = next(n for n in range(first, len(lines)) if end in lines[n])
    return range(first + 1, last + 2)
