"""The page's controls and messages, as HTML. browser/controls.js turns their use into actions.

They are not Streamlit's widgets, because those keep a value in the browser and on the server, and
send the browser's back with every rerun. Here the server alone owns each value.
"""

import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby

from mrviz.views.markup import tag

_MARKED = re.compile(r"```([^`]+)```|`([^`]+)`|(?<!\w)\*\*(\w[^*`]*)\*\*")


def element(kind: str, /, *inside: str, **attributes: object) -> str:
    """One HTML element around the HTML in `inside`.

    Among the attributes, `css` is the class, _ stands for -, and None or False leaves one out.
    """
    given = "".join(
        f' {"class" if name == "css" else name.replace("_", "-")}="{escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    return f"<input{given}>" if kind == "input" else f"<{kind}{given}>{''.join(inside)}</{kind}>"


def row(*inside: str, css: str = "mv-row") -> str:
    return element("div", *inside, css=css)


def say(text: str, css: str = "mv-text") -> str:
    """A paragraph of text."""
    return tag("p", text, css)


def prose(text: str) -> str:
    """A lesson's text as HTML. It may have `code`, a ```block``` of code, and a new **term**."""

    def marked_up(found: re.Match[str]) -> str:
        block, code, term = found.groups()
        if block:
            return element("code", block.strip("\n"), css="mv-block")
        return element("code", code) if code else element("dfn", term)

    return _MARKED.sub(marked_up, escape(text))


def title_group(place: str, title: str) -> str:
    """A page's title, under a line that says where in a course or a lecture it stands."""
    return element("hgroup", say(place, "mv-note"), tag("h1", title, "mv-headline"))


def notice(text: str, kind: str = "plain") -> str:
    """A boxed message: plain, good, warning or bad."""
    role = "alert" if kind == "bad" else "status"
    return element("p", escape(text), css=f"mv-notice mv-{kind}", role=role)


def button(label: str, name: str, value: object = "", css: str = "", **more: object) -> str:
    """A button that sends the action `name` with this value."""
    attributes = {"type": "button", "css": f"mv-button {css}", "data_do": name, "value": value}
    return element("button", escape(label), **attributes, **more)


def link(label: str, address: str, css: str = "", current: bool = False, **more: object) -> str:
    """A link to another address of the app, which opens without a reload."""
    attributes = {"href": f"./{address}", "data_go": "", "aria_current": current and "page"}
    return element("a", escape(label), css=css or None, **attributes, **more)


def button_row(label: str, name: str, titles: Mapping[str, str], chosen: str | None) -> str:
    """A row of buttons, of which one is pressed."""
    buttons = (
        button(title, name, value, aria_pressed="true" if value == chosen else "false")
        for value, title in titles.items()
    )
    return element("div", *buttons, css="mv-switch", role="group", aria_label=label)


def _field(label: str, name: str, control: str, about: str, css: str = "") -> str:
    caption = element("label", escape(label), **{"for": _id(name)})
    tip = element("span", "?", css="mv-help", tabindex=-1, data_tip=about, aria_hidden="true")
    head = row(caption, tip if about else "", css="mv-label")
    return element("div", head, control, css=f"mv-field {css}", id=f"{_id(name)}-field")


def _id(name: str) -> str:
    return f"mv-{name}"


def _named(name: str, about: str) -> dict[str, object]:
    return {"id": _id(name), "data_do": name, "aria_description": about or None}


def select(
    label: str,
    name: str,
    titles: Mapping[str, str],
    chosen: str | None,
    about: str = "",
    groups: Mapping[str, str] | None = None,
) -> str:
    """A list to choose from. `groups` has the heading that a value stands under, if any."""
    parts = ["" if chosen in titles else element("option", "Choose one", hidden="", selected="")]
    for group, values in groupby(titles, (groups or {}).get):
        options = (
            element("option", escape(titles[v]), value=v, selected=v == chosen) for v in values
        )
        parts += [element("optgroup", *options, label=group)] if group else options
    return _field(label, name, element("select", *parts, **_named(name, about)), about)


def number(label: str, name: str, value: int, reach: tuple[int, int], about: str = "") -> str:
    least, most = reach
    box = element("input", type="number", value=value, min=least, max=most, **_named(name, about))
    less, more = (
        element("button", sign, type="button", data_by=by, aria_label=f"{label}: one {word}")
        for sign, by, word in (("−", -1, "less"), ("+", 1, "more"))
    )
    return _field(label, name, row(box, less, more, css="mv-stepper"), about)


def slider(label: str, name: str, titles: Sequence[str], chosen: int) -> str:
    """A slider over a few values. Its action's value is the index of one."""
    reach = {"min": 0, "max": len(titles) - 1, "value": chosen, "aria_valuetext": titles[chosen]}
    bar = element("input", type="range", **reach, **_named(name, ""))
    return _field(label, name, bar + tag("output", titles[chosen]), "", "mv-slider")


def text_box(label: str, name: str, value: str, example: str = "", about: str = "") -> str:
    attributes = {"value": value, "placeholder": example, "autocomplete": "off"}
    return _field(
        label, name, element("input", type="text", **attributes, **_named(name, about)), about
    )


def tick(label: str, name: str, ticked: bool, about: str = "") -> str:
    box = element("input", type="checkbox", checked=ticked, **_named(name, about))
    return _field(label, name, box, about, "mv-tick")
