"""Tells from their names which Streaming scripts belong together, and in which rounds."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mrviz.model.job_text import SCRIPT_NAME
from mrviz.model.streaming import PARTS, part_named

COPY_NUMBER = r"(?:-(\d{1,3})| ?\((\d{1,3})\))"  # as Canvas and browsers add to a name in use
_PART = re.compile(r"(mapper|combiner|reducer|\b(?:map|combine|reduce)\b)(?: (\d{1,9})\b)?")
_ROUND = re.compile(r"\b(?:round|step|stage|phase|pass|job) (\d{1,9})\b")


class _Script(NamedTuple):
    path: str
    part: str
    round: int | None
    copy: int  # 1 for mapper-1.py, and 0 if the name has no such number
    family: str  # the rest of its path, which the scripts of one job share


def part_of(path: str) -> str:
    """Return the part that a file is named as, such as "mapper" for wc_map.py, or else ""."""
    script = _read_name(path)
    return script.part if script else ""


def is_named_as_a_test(path: str) -> bool:
    *folders, name = path.lower().split("/")
    return not {"test", "tests", "conftest"}.isdisjoint([*folders[-1:], *_words(name).split()])


def script_sets(paths: Sequence[str]) -> list[dict[str, str]]:
    """Group scripts into jobs. Each job maps the names for its headings to paths, in order."""
    families: dict[str, list[_Script]] = defaultdict(list)
    for script in filter(None, map(_read_name, paths)):
        families[script.family].append(script)
    sets = [one for family in families.values() for one in _versions(family)]
    mapping = [one for one in sets if _has(one, "mapper")]
    spare = [script for one in sets if not _has(one, "mapper") for script in one]
    # A mapper with no reducer of its own name, such as old_mapper.py, counts only in a last resort.
    whole = [one for one in mapping if _has(one, "reducer")]
    whole = whole or [one for own in mapping for one in _versions(own + spare)]
    return list(map(_headed, whole))


def _has(scripts: list[_Script], part: str) -> bool:
    return any(script.part == part for script in scripts)


def _words(text: str) -> str:
    """Cut a name into words and numbers, in lower case. AnnMapper2 gives "ann mapper 2"."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower()
    return " ".join(re.findall(r"[^\W\d_]+|[0-9]+", spaced))


def _read_name(path: str) -> _Script | None:
    folder, stem = posixpath.split(posixpath.splitext(path)[0])
    copy = re.search(f"{COPY_NUMBER}$", stem)
    name = re.sub("map ?reduce(?!r)", "", _words(stem[: copy.start()] if copy else stem))
    if len(parts := _PART.findall(name)) != 1:
        return None
    ((part, number),) = parts
    rest = f"{_words(folder)} / {_PART.sub('', name)}"
    if not number and (rounds := _ROUND.findall(rest)):
        number, rest = rounds[-1], _ROUND.sub("", rest)
    return _Script(
        path,
        part_named(part),
        int(number) if number else None,
        int(copy[1] or copy[2]) if copy else 0,
        " ".join(rest.split()),
    )


def _versions(family: list[_Script]) -> Iterator[list[_Script]]:
    """Yield each version of a job, where some of its scripts were handed in more than once."""
    mappers = [one for one in family if one.part == "mapper"]
    if len(mappers) > 1 and all(one.copy and one.round is None for one in family):
        family = [one._replace(round=one.copy) for one in family]  # map-1.py, then map-2.py
    if len(mappers) == 1 == sum(one.part == "reducer" for one in family):
        family = [one._replace(round=None) for one in family]  # mapper.py with reducer2.py
    copies: dict[tuple[int | None, str], list[_Script]] = defaultdict(list)
    for script in sorted(family, key=lambda one: one.copy):
        copies[script.round, script.part].append(script)
    for n in range(max(map(len, copies.values()))):
        yield [each[min(n, len(each) - 1)] for each in copies.values()]


def _headed(scripts: list[_Script]) -> dict[str, str]:
    """Name each script for its heading. In a pipeline it keeps its own name, if that will do."""
    is_pipeline, named = len({one.round for one in scripts}) > 1, {}
    for one in sorted(scripts, key=lambda s: (s.round is not None, s.round, PARTS.index(s.part))):
        own = posixpath.basename(one.path)
        usual = f"{one.part}{one.round if is_pipeline and one.round is not None else ''}.py"
        fits = is_pipeline and (found := re.fullmatch(SCRIPT_NAME, own)) and found["round"]
        named[own if fits else usual] = one.path
    return named
