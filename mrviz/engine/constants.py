"""Finds a job's constants, and writes other values for them into its text.

A constant is a top-level name in capitals whose value is a plain number or text, as in `K = 2`.
The changed text is what runs and what is shown, so the two always agree. A new value is written
only as a literal of the constant's own type, so it cannot become code.
"""

import ast
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

from mrviz.engine.source import defined_in, parse
from mrviz.model.failure import JobFailed
from mrviz.model.job_text import main_code, sections_in
from mrviz.model.limits import Refusal
from mrviz.model.scenario import Constants

Value = int | float | str
LONGEST_VALUE = 200  # characters


@dataclass(frozen=True)
class Constant:
    name: str
    value: Value
    comment: str  # at the end of its line
    start: int  # where its value stands, in the UTF-8 bytes of its file
    end: int

    def read(self, text: str) -> Value:
        """Parse a new value, which must be of the same type as this one."""
        if len(text) > LONGEST_VALUE:
            raise Refusal(f"{self.name} takes at most {LONGEST_VALUE} characters.")
        with suppress(ValueError):
            value = type(self.value)(text)
            if not isinstance(value, float) or math.isfinite(value):
                return value
        form = "a whole number" if isinstance(self.value, int) else "a number"
        raise Refusal(f"{self.name} takes {form}, such as {self.value}, not {text[:40]!r}.")


def constants_of(source: str) -> dict[str, Constant]:
    """Return the job's constants by name. A job that does not parse has none."""
    found: dict[str, Constant] = {}
    with suppress(JobFailed):
        for constant in [one for file in _files(source) for one in _constants_in(file)]:
            found.setdefault(constant.name, constant)
    return found


def checked(source: str, given: Constants, ranges: Mapping[str, Sequence[float]]) -> Constants:
    """Return the given values that differ from the job's own, or refuse a wrong name or value.

    `ranges` may have a constant's least value, and after that its greatest.
    """
    try:
        list(map(parse, _files(source)))
    except JobFailed:  # the run will say what is wrong with the job
        return given
    known, changed = constants_of(source), {}
    for name, text in given:
        if name not in known:
            others = f"It has: {', '.join(known)}." if known else "One is a line such as K = 2."
            raise Refusal(f"This job has no constant {name[:40]!r}. {others}")
        value = known[name].read(text)
        if name in ranges and not isinstance(value, str):
            least, *most = ranges[name]
            if value < least or (most and value > most[0]):
                reach = f"from {least} to {most[0]}" if most else f"{least} or more"
                raise Refusal(f"{name} must be {reach}, not {text[:40]}.")
        if value != known[name].value:
            changed[name] = str(value)
    return tuple(sorted(changed.items()))


def with_constants(source: str, given: Constants) -> str:
    """Return the job's text with these values. Any that the job cannot take is passed over.

    If several of the job's files have a constant with the same value, it changes in each.
    """
    if not given or not (known := constants_of(source)):
        return source
    literals = {}
    for name, text in given:
        with suppress(KeyError, Refusal):
            literals[name, known[name].value] = _literal(known[name].read(text))
    return "".join(_rewritten(file, literals) for file in _files(source))


def changed_constants(original: str, source: str) -> Constants | None:
    """Return the values that turn one text into the other, or None if more than those differ."""
    known = constants_of(original)
    given = tuple(
        (name, str(one.value))
        for name, one in sorted(constants_of(source).items())
        if name in known and one.value != known[name].value
    )
    return given if with_constants(original, given) == source else None


def _files(source: str) -> Iterable[str]:
    return main_code(source), *(section.text for section in sections_in(source))


def _constants_in(file: str) -> Iterator[Constant]:
    defined = defined_in(parse(file))
    lines = file.encode().splitlines(keepends=True)
    starts = [0, *accumulate(map(len, lines))]
    for name, statement in defined.items():
        match statement:
            case ast.Assign([_], node) | ast.AnnAssign(value=ast.expr() as node) if name.isupper():
                if (value := _plain_value(node)) is not None:
                    last, column = (node.end_lineno or 1) - 1, node.end_col_offset or 0
                    start, end = starts[node.lineno - 1] + node.col_offset, starts[last] + column
                    comment = lines[last][column:].decode().partition("#")[2].strip()
                    yield Constant(name, value, comment, start, end)


def _plain_value(node: ast.expr) -> Value | None:
    match node:
        case ast.Constant(bool()):
            return None
        case ast.Constant(int(number)) if number >= 10**LONGEST_VALUE:
            return None
        case ast.Constant(int() | float() | str() as value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant() as operand):
            size = _plain_value(operand)
            return -size if isinstance(size, int | float) else None
    return None


def _literal(value: Value) -> str:
    """Write a value as Python. A text gets double quotes, unless it holds a quote itself."""
    if isinstance(value, str) and not {"'", '"'} & set(value):
        return f'"{repr(value)[1:-1]}"'
    return repr(value)


def _rewritten(file: str, literals: Mapping[tuple[str, Value], str]) -> str:
    data = file.encode()
    for one in sorted(_constants_in(file), key=lambda constant: -constant.start):
        if literal := literals.get((one.name, one.value)):
            data = data[: one.start] + literal.encode() + data[one.end :]
    return data.decode()
