"""A view as URL parameters, and back."""

import base64
import json
import re
import zlib
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from mrviz.inputs.upload import Upload, is_table_option
from mrviz.jobs import catalog
from mrviz.model import cluster as machines
from mrviz.model import options
from mrviz.model.call_id import CallId
from mrviz.model.limits import LINK_CHARACTERS, Refusal
from mrviz.views.cluster.tables import TABLES
from mrviz.views.steps import STAGES, STEPS
from mrviz.views.view import LAST_STEP, SHOWS, SYSTEMS, View, start_view

_PACKED_BYTES = 200_000  # the most that `code` or `data` may unpack to
_PACKED_NAMES = {"code": "job", "data": "input", "side": "side file"}
_SAME = "same"  # in a pinned run: the main run's code or data


def to_params(view: View) -> tuple[dict[str, str], list[str]]:
    """The parameters, and the names of what is too large for a link."""
    params = _plain_params(view)
    shown = {
        "step": view.step if view.step != LAST_STEP else "",
        "call": "" if view.call is None else str(view.call + 1),
        "lines": view.lines,
        "round": "" if view.round is None else str(view.round + 1),
        "time": "" if view.time is None else f"{view.time:.12g}",
        "watch": view.watch,
        "stage": view.stage or "",
        "find": view.find[:200],
        "show": view.show or "",
        "beside": view.beside,
    }
    params |= {name: text for name, text in shown.items() if text}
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
            left_out.append(
                {"code": "job", "data": "input", "side": "side files", "pin": "pinned run"}[name]
            )
    return params, left_out


def query(view: View) -> str:
    return urlencode(to_params(view)[0])


def _plain_params(view: View) -> dict[str, str]:
    params = {"job": view.job}
    if view.sample != catalog.built_in(view.job).default_sample:
        params["sample"] = view.sample
    params |= options.differences(view.base.settings, view.settings)
    return params | machines.differences(None, view.cluster) | dict(view.columns)


def _own_params(view: View) -> dict[str, str]:
    """An empty text stands for something that no link can hold."""
    params = {} if view.code is None else {"code": _pack(view.code)}
    if view.uploads:
        params["data"] = _pack_files(view.uploads)
    if view.side is not None:
        params["side"] = _pack_files(view.side)
    return params


def _pack_files(files: tuple[Upload, ...]) -> str:
    if sum(len(file.data) for file in files) >= _PACKED_BYTES // 6:
        return ""
    # Latin-1 turns each byte into one character, so any file comes back exactly.
    return _pack([[file.name, file.data.decode("latin-1")] for file in files])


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
    view, problems = start_view(), []
    run = ("job", "sample", "code", *options.NAMES, *machines.BY_NAME, "data", "side")
    shown = ("step", "call", "lines", "round", "time", "watch", "stage", "find", "show", "beside")
    for name in (*run, *filter(is_table_option, params), *shown):
        if name in params:
            try:
                if name == "set" and "draft" in params:  # its job is stored in the browser
                    view = replace(
                        view, settings=options.apply(view.settings, {name: params[name]})
                    )
                else:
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
            return start_view(text)
        case "sample":
            return start_view(view.job, text)
        case "code" if main and text == _SAME:
            return replace(view, code=main.code)
        case "data" if main and text == _SAME:
            return replace(view, uploads=main.uploads)
        case "side" if main and text == _SAME:
            return replace(view, side=main.side)
        case "code" | "data" | "side":
            return _with_packed(view, name, text)
        case "step":
            return replace(view, step=_one_of(name, text, STEPS))
        case "stage":
            return replace(view, stage=_one_of(name, text, STAGES))
        case "show":
            return replace(view, show=_one_of(name, text, SHOWS))
        case "watch":
            return replace(view, watch=_one_of(name, text, TABLES))
        case "beside":
            return replace(view, beside=_one_of(name, text, SYSTEMS))
        case "time":
            if (time := time_in(text)) is None:
                raise Refusal(f"time takes a number of seconds, not {text[:40]!r}.")
            return replace(view, time=time)
        case "lines":
            if CallId.parse(text) is None:
                raise Refusal(f"lines takes the name of a call, not {text[:40]!r}.")
            return replace(view, lines=text)
        case "find":
            return replace(view, find=text)
        case "call" | "round":
            if not (text.isascii() and text.isdigit() and len(text) < 9 and int(text)):
                raise Refusal(f"{name} takes a whole number from 1, not {text[:40]!r}.")
            changed: dict[str, Any] = {name: int(text) - 1}
            return replace(view, **changed)
    if is_table_option(name):
        return replace(view, columns=(*view.columns, (name, text)))
    return view.with_settings({name: text})


def _with_packed(view: View, name: str, text: str) -> View:
    try:
        value = _unpack(text)
        if name != "code":
            named = {str(file): data.encode("latin-1") for file, data in value}
            files = tuple(Upload(*file) for file in named.items())
            return replace(view, uploads=files) if name == "data" else replace(view, side=files)
        if isinstance(value, str):
            return replace(view, code=value)
    except (ValueError, TypeError, AttributeError, RecursionError, zlib.error):
        pass
    what = _PACKED_NAMES[name]
    raise Refusal(f"The {what} in this link is damaged or too long. It may have been cut short.")


def time_in(text: str) -> float | None:
    return float(text) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,3})?", text) else None


def _one_of(name: str, text: str, known: Collection[str]) -> str:
    if text not in known:
        raise Refusal(f"{name} takes {', '.join(known)}, not {text[:40]!r}.")
    return text
