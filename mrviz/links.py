"""What the app shows, as one value, and its spelling as URL parameters."""

import base64
import json
import threading
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from cachetools import LRUCache, cached

from mrviz import catalog, options
from mrviz.engine.runner import declared_table
from mrviz.engine.scenario import Job, Scenario, Settings
from mrviz.inputs.upload import TABLE_OPTIONS, Prepared, Upload, prepare
from mrviz.limits import APP, LINK_CHARACTERS, MB, Refusal
from mrviz.views.stages import STAGES
from mrviz.views.steps import STEPS

DEFAULT_JOB = "letter-count"
LAST_STEP = "output"
SHOWS = ("figure", "both", "tables", "code")
_PACKED_BYTES = 200_000  # the most that `code` or `data` may unpack to
_SAME = "same"  # in a pinned run: the main run's code or data


@dataclass(frozen=True)
class View:
    job: str  # the built-in job that it started from
    sample: str
    settings: Settings
    code: str | None = None  # the user's own job, which runs only in the sandbox
    uploads: tuple[Upload, ...] = ()  # the user's own input
    columns: tuple[tuple[str, str], ...] = ()
    step: str = LAST_STEP
    call: int | None = None
    stage: str | None = None  # whose tables are open, if not the step's own
    find: str = ""
    pinned: "View | None" = None
    show: str | None = None  # one of SHOWS, or None for what suits the window

    @property
    def base(self) -> Scenario:
        return catalog.built_in(self.job).scenario(self.sample)

    @property
    def program(self) -> Job:
        return self.base.job if self.code is None else Job("Your job", self.code, sandboxed=True)

    @property
    def prepared(self) -> tuple[Prepared, ...]:
        """Raises Refusal if the user's files cannot be read."""
        if not self.uploads:
            return tuple(map(Prepared, self.base.files))
        return _prepared(declared_table(self.program), self.uploads, self.columns)

    @property
    def scenario(self) -> Scenario:
        return Scenario(self.program, tuple(item.file for item in self.prepared), self.settings)

    def with_settings(self, given: Mapping[str, object]) -> "View":
        return replace(self, settings=options.apply(self.settings, given))

    def as_pinned(self) -> "View":
        return View(self.job, self.sample, self.settings, self.code, self.uploads, self.columns)


def _weight(prepared: tuple[Prepared, ...]) -> int:
    return 50_000 + 3 * sum(len(item.file.data) for item in prepared)


@cached(LRUCache(80 * MB, getsizeof=_weight), lock=threading.Lock())
def _prepared(
    table: str | None, uploads: tuple[Upload, ...], columns: tuple[tuple[str, str], ...]
) -> tuple[Prepared, ...]:
    return prepare(table, uploads, dict(columns), APP)


def start(job: str = DEFAULT_JOB, sample: str | None = None) -> View:
    entry = catalog.built_in(job)
    return View(job, sample or entry.default_sample, entry.scenario(sample).settings)


def to_params(view: View) -> tuple[dict[str, str], list[str]]:
    """The parameters, and the names of what is too large for a link."""
    params = _plain_params(view)
    place = {
        "step": view.step if view.step != LAST_STEP else "",
        "call": "" if view.call is None else str(view.call + 1),
        "stage": view.stage or "",
        "find": view.find[:200],
        "show": view.show or "",
    }
    params |= {name: text for name, text in place.items() if text}
    own = _own_params(view)
    left_out: list[str] = []
    if view.pinned:
        pinned = _own_params(view.pinned)
        same = {name: _SAME for name in pinned if pinned[name] == own.get(name)}
        whole = all(pinned.values())
        own["pin"] = urlencode(_plain_params(view.pinned) | pinned | same) if whole else ""
    for name, text in own.items():
        fits = text and len(urlencode(params | {name: text})) <= LINK_CHARACTERS
        if fits and not (name == "pin" and left_out):
            params[name] = text
        else:
            left_out.append({"code": "job", "data": "input", "pin": "pinned run"}[name])
    return params, left_out


def query(view: View) -> str:
    return urlencode(to_params(view)[0])


def _plain_params(view: View) -> dict[str, str]:
    params = {"job": view.job}
    if view.sample != catalog.built_in(view.job).default_sample:
        params["sample"] = view.sample
    return params | options.differences(view.base.settings, view.settings) | dict(view.columns)


def _own_params(view: View) -> dict[str, str]:
    """An empty text stands for something that no link can hold."""
    params = {} if view.code is None else {"code": _pack(view.code)}
    if view.uploads:
        small = sum(len(upload.data) for upload in view.uploads) < _PACKED_BYTES // 6
        # Latin-1 turns each byte into one character, so any file comes back exactly.
        files = [[file.name, file.data.decode("latin-1")] for file in view.uploads if small]
        params["data"] = _pack(files) if small else ""
    return params


def _pack(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False).encode(errors="replace")
    packed = base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    return packed if len(text) < _PACKED_BYTES else ""


def _unpack(text: str) -> Any:
    packed = base64.urlsafe_b64decode(text + "==")
    value = json.loads(zlib.decompressobj().decompress(packed, _PACKED_BYTES))
    json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair fails here, not later
    return value


def from_params(given: Mapping[str, str], main: View | None = None) -> tuple[View, list[str]]:
    """The view, and what was wrong with the link. A faulty parameter spoils only itself."""
    params = {name.replace("_", "-"): text for name, text in given.items()}
    view, problems = start(), []
    place = ("step", "call", "stage", "find", "show")
    for name in ("job", "sample", *options.NAMES, "code", "data", *TABLE_OPTIONS, *place):
        if name in params:
            try:
                view = _with_param(view, name, params[name], main)
            except Refusal as refusal:
                problems.append(str(refusal))
    # Cut points and assigned keys imply their partitioner, unless the link names another.
    if params.get("partitioner") in options.BY_NAME["partitioner"].form.split("|"):
        view = view.with_settings({"partitioner": params["partitioner"]})
    if view.stage and not view.show:
        view = replace(view, show="tables")
    if "pin" in params and main is None:
        pinned, more = from_params(dict(parse_qsl(params["pin"], keep_blank_values=True)), view)
        return replace(view, pinned=pinned.as_pinned()), problems + more
    return view, problems


def _with_param(view: View, name: str, text: str, main: View | None) -> View:
    match name:
        case "job":
            return start(text)
        case "sample":
            return start(view.job, text)
        case "code" if main and text == _SAME:
            return replace(view, code=main.code)
        case "data" if main and text == _SAME:
            return replace(view, uploads=main.uploads)
        case "code" | "data":
            return _with_packed(view, name, text)
        case "step":
            return replace(view, step=_one_of(name, text, STEPS))
        case "stage":
            return replace(view, stage=_one_of(name, text, STAGES))
        case "show":
            return replace(view, show=_one_of(name, text, SHOWS))
        case "find":
            return replace(view, find=text)
        case "call":
            if not (text.isascii() and text.isdigit() and len(text) < 9 and int(text)):
                raise Refusal(f"call takes a whole number from 1, not {text[:40]!r}.")
            return replace(view, call=int(text) - 1)
    if name in TABLE_OPTIONS:
        return replace(view, columns=(*view.columns, (name, text)))
    return view.with_settings({name: text})


def _with_packed(view: View, name: str, text: str) -> View:
    try:
        value = _unpack(text)
        if name == "data":
            files = {str(file): data.encode("latin-1") for file, data in value}
            return replace(view, uploads=tuple(Upload(*file) for file in files.items()))
        if isinstance(value, str):
            return replace(view, code=value)
    except (ValueError, TypeError, AttributeError, RecursionError, zlib.error):
        pass
    raise Refusal(f"Its {name} is damaged or too long. The link may have been cut short.")


def _one_of(name: str, text: str, known: Collection[str]) -> str:
    if text not in known:
        raise Refusal(f"{name} takes {', '.join(known)}, not {text[:40]!r}.")
    return text
