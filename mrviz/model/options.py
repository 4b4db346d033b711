"""Converts settings to and from text. The command line and links both use these names."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

from mrviz.model.limits import Refusal
from mrviz.model.scenario import Combiner, Constants, Partitioner, Settings, Ties


@dataclass(frozen=True)
class Option:
    """One setting: its name, its help text, and how its value is parsed and written."""

    name: str
    form: str  # how a value is written, such as "N" or "on|off"
    about: str
    read: Callable[[str], Any]
    show: Callable[[Any], str] = str

    @property
    def field(self) -> str:
        return "constants" if self.name == "set" else self.name.replace("-", "_")


def whole(text: str) -> int:
    """Parse a whole number of up to 18 digits."""
    if len(text) > 18:
        raise ValueError(text)
    return int(text)


def choice(name: str, about: str, meanings: Mapping[str, Any]) -> Option:
    """Make an option that takes one of several words. `meanings` has each word's value."""
    words = {meaning: word for word, meaning in meanings.items()}
    return Option(name, "|".join(meanings), about, meanings.__getitem__, words.__getitem__)


def _words(literal: Any) -> dict[str, str]:
    return {word: word for word in get_args(literal)}


def _read_list(text: str) -> tuple[str, ...]:
    return tuple(next(csv.reader([text], skipinitialspace=True), []))


def _show_list(items: Iterable[str]) -> str:
    buffer, row = io.StringIO(), list(items)
    padded = any(item.startswith(" ") for item in row)
    csv.writer(buffer, quoting=csv.QUOTE_ALL if padded else csv.QUOTE_MINIMAL).writerow(row)
    return buffer.getvalue().removesuffix("\r\n")


def _read_assigned(text: str) -> tuple[tuple[str, int], ...]:
    parts = [item.rsplit(":", 1) for item in _read_list(text)]
    return tuple({key: whole(reducer) for key, reducer in parts}.items())


def _read_constants(text: str) -> Constants:
    """Parse NAME:VALUE,... Each colon may also be an equals sign."""
    parts = [re.split("[:=]", item, maxsplit=1) for item in _read_list(text)]
    return tuple({name.strip(): value for name, value in parts}.items())


def _show_pairs(pairs: Iterable[tuple[object, object]]) -> str:
    return _show_list(f"{name}:{value}" for name, value in pairs)


_SWITCH = {"on": True, "off": False}
OPTIONS = (
    Option("reducers", "N", "how many reducers, from 0 to 64", whole),
    Option("split-size", "BYTES", "cut a split every so many bytes", whole),
    Option("split-lines", "N", "cut a split every N lines", whole),
    Option("spill-every", "N", "spill each time a map task has written N pairs", whole),
    choice("combiner", "the job's combiner, its reducer, or none", _words(Combiner)),
    choice("partitioner", "what picks each key's reducer", _words(Partitioner)),
    Option("cut-points", "KEY,...", "where ranges start; else sampled", _read_list, _show_list),
    Option("assign", "KEY:N,...", "send keys to reducers by hand", _read_assigned, _show_pairs),
    choice("grouping", "use the job's group_key", _SWITCH),
    choice("combiner-grouping", "use the job's combiner_group_key", _SWITCH),
    choice("secondary-sort", "off sorts by the group key alone", _SWITCH),
    choice("ties", "the order of pairs with equal keys", _words(Ties)),
    Option("seed", "N", "the seed for shuffled ties and, unless 0, for a job's random", whole),
    Option("set", "NAME=VALUE", "change a constant of the job", _read_constants, _show_pairs),
)
BY_NAME = {option.name: option for option in OPTIONS}
NAMES = (*BY_NAME, "splits")
_NO_SPLITTING: dict[str, Any] = {"split_size": None, "split_lines": None}


def apply(base: Settings, given: Mapping[str, object]) -> Settings:
    """Return `base` with the given options applied."""
    changes: dict[str, Any] = {}
    for name, value in given.items():
        text = str(value)
        if name == "splits":
            if text != "file":
                raise Refusal(f"splits takes the word file, not {text[:40]!r}.")
            changes = _NO_SPLITTING | changes
        elif name not in BY_NAME:
            raise Refusal(f"There is no setting {name[:40]!r}. There are: {', '.join(NAMES)}.")
        elif name == "spill-every" and text == "never":
            changes["spill_every"] = None
        else:
            changes[BY_NAME[name].field] = read(BY_NAME[name], value)
    if changes.keys() & _NO_SPLITTING:
        changes = _NO_SPLITTING | changes
    for field, partitioner in (("cut_points", "range"), ("assign", "manual")):
        if changes.get(field):
            changes.setdefault("partitioner", partitioner)
    return replace(base, **changes)


def read(option: Option, value: object) -> Any:
    """Parse an option's value, or refuse it with a message that gives the right form."""
    try:
        return option.read(_as_typed(value))
    except (ValueError, KeyError, csv.Error):
        form = "a whole number" if option.read is whole else option.form.replace("|", ", ")
        typed = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        raise Refusal(f"{option.name} takes {form}, not {typed[:40]!r}.") from None


def _as_typed(value: object) -> str:
    """Write a value from Python or TOML as it would be typed on the command line."""
    match value:
        case bool():
            return "on" if value else "off"
        case list() | tuple():
            return _show_list(map(str, value))
        case dict():
            return _show_pairs(value.items())
    return str(value)


def differences(base: Settings, settings: Settings) -> dict[str, str]:
    """Return the options that turn `base` into `settings`."""
    given = {}
    for option in OPTIONS:
        value = getattr(settings, option.field)
        if value != getattr(base, option.field) and value is not None:
            given[option.name] = option.show(value)
    if (base.split_size or base.split_lines) and not (settings.split_size or settings.split_lines):
        given["splits"] = "file"
    if base.spill_every and not settings.spill_every:
        given["spill-every"] = "never"
    if given.keys() & {"cut-points", "assign"}:
        given["partitioner"] = settings.partitioner
    return given
