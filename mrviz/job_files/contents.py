"""Tells from a file's text what it is. Patterns are used, so a syntax error does not hide a job."""

import re

from mrviz.engine.source import FUNCTIONS
from mrviz.model.job_text import is_mrjob, sections_in

_PART = "|".join(FUNCTIONS)
_DEFINED = re.compile(rf"^(?:def +({_PART})\b|({_PART}) *=(?!=))", re.M)
_IMPORTED = re.compile(r"^from +([\w.]+) +import +(\([^)]{0,999}\)|.*)", re.M)
_READS = re.compile(r"^[^#\n]*?\b(stdin\b|fileinput\b|input\(|open\(0)", re.M)
# A script may have a function named mapper too, but not with the parameters of a job's.
_AS_IN_A_JOB = re.compile(r"^def +(mapper *\([^)]{0,99},|driver *\( *\w)", re.M)
_WRITES_PAIRS = re.compile(r"\byield\b|\b(?!stdout|stderr)\w+\.write\(")
_PRINTS = re.compile(r"\bprint\b|\bstdout\b")
_LIKE_A_PART = re.compile(r"^[ \t]*def +(map|reduc|combin|driver)\w*|\bMRJob\b", re.M | re.I)


def parts_in(code: str) -> set[str]:
    """Return the functions of a job, such as "reducer", that a file defines. A script has none."""
    return set() if reads_its_input(code) else {a or b for a, b in _DEFINED.findall(code)}


def reads_its_input(code: str) -> bool:
    """Whether a file reads standard input as a Streaming script does, and not as a job may."""
    if not _READS.search(code):
        return False
    above_the_guard = code.partition("if __name__")[0]
    is_job = _AS_IN_A_JOB.search(code) and _WRITES_PAIRS.search(above_the_guard)
    return not is_job or bool(_READS.search(above_the_guard) and _PRINTS.search(above_the_guard))


def is_a_job(code: str, with_modules: str) -> bool:
    """Whether a file is the main file of a job. `with_modules` has its helper modules too."""
    if any(section.kind == "Streaming" for section in sections_in(code)):
        return True
    if is_mrjob(with_modules):
        names = "|".join(re.findall(r"^class +(\w+) *\([^)]", with_modules, re.M))
        return bool(re.search(rf"^class +\w+ *\([^)]*\b(MRJob|{names})\b", code, re.M))
    own, imported = parts_in(code), _imported_parts(code)
    # A file that takes all its parts from one other file only tries that job out.
    parts = own.union(*imported) if own or len(imported) > 1 else own
    return not parts.isdisjoint({"mapper", "driver"})


def is_meant_as_a_job(code: str) -> bool:
    """Whether a file that is no job was plainly meant as one, as with a function named map."""
    return bool(_LIKE_A_PART.search(code)) and not reads_its_input(code)


def _imported_parts(code: str) -> list[set[str]]:
    """Return the parts that each import takes from another file."""
    each = (set(re.findall(r"\w+", names)) for _, names in _IMPORTED.findall(code))
    return [parts for names in each if (parts := names.intersection(FUNCTIONS))]
