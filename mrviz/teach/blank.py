"""The lines of a job that a student types inside a lesson."""

from dataclasses import dataclass
from textwrap import dedent

from mrviz.model.limits import Refusal
from mrviz.views.code import source_lines

MOST_CHARACTERS = 2000


@dataclass(frozen=True)
class Blank:
    above: tuple[str, ...]  # the job's lines before the blank
    below: tuple[str, ...]
    indentation: str

    @staticmethod
    def cut_from(source: str, piece: str) -> "Blank":
        """Take whole lines out of a job. How they are indented in `piece` does not matter."""
        lines = source_lines(source)
        bare, wanted = (
            [one.strip() for one in each] for each in (lines, piece.strip().split("\n"))
        )
        starts = [n for n in range(len(lines)) if bare[n : n + len(wanted)] == wanted]
        if not piece.strip() or not starts:
            raise Refusal("The job does not hold these whole lines.")
        if len(starts) > 1:
            raise Refusal(f"The job holds these lines {len(starts)} times. Give more of them.")
        first = lines[start := starts[0]]
        indentation = first.removesuffix(first.lstrip())
        return Blank(tuple(lines[:start]), tuple(lines[start + len(wanted) :]), indentation)

    def lines_in(self, typed: str) -> list[str]:
        """Return the typed lines as they stand in the job, indented to fit."""
        lines = source_lines(dedent("\n".join(source_lines(typed)).expandtabs(4)))
        if all(not line.strip() or line.lstrip().startswith("#") for line in lines):
            lines = [*filter(None, lines), "pass"]  # a block must hold a statement
        return [self.indentation + line for line in lines]

    def filled(self, typed: str) -> str:
        """Return the whole job, with the typed lines in the blank."""
        return "\n".join([*self.above, *self.lines_in(typed), *self.below, ""])

    def function_around(self) -> tuple[list[str], list[str]]:
        """Return the lines above and below the blank that are in the same top-level statement."""
        if not self.indentation:
            return [], []
        first = max((n for n, line in enumerate(self.above) if line[:1].strip()), default=0)
        end = next((n for n, line in enumerate(self.below) if line[:1].strip()), len(self.below))
        return list(self.above[first:]), "\n".join(self.below[:end]).rstrip().splitlines()
