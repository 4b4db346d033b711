"""Talks to a session as a browser tab does, with no browser and no Streamlit."""

import json
import re
from html import unescape

from mrviz.inputs.upload import Upload
from mrviz.ui.compute.cache import ResultCache
from mrviz.ui.messages import read_message
from mrviz.ui.nodes import Component, Download, Html, walk
from mrviz.ui.session import Session

CACHE = ResultCache()


def in_this_process(request):
    return request.compute()


def message(*actions, done=0, first=1, **more):
    """Each action is a name and a value. They are numbered from `first`."""
    numbered = [{"n": n, "name": a, "value": b} for n, (a, b) in enumerate(actions, first)]
    sent = {"serial": 1, "actions": numbered, "done": done, "address": None, "large": False}
    return read_message(sent | {"saved": {}, "finished": [], "inputs": []} | more)


def new_session(sent, cache=CACHE):
    return Session(sent, cache, "http://app.test/")


def screen(*actions, compute=in_this_process, cache=CACHE, **more):
    """The whole answer of a new session to these actions."""
    sent = message(*actions, **more)
    session = new_session(sent, cache)
    while (answer := session.answer(sent, compute)).deferred:
        session.tab.results.fill(answer.deferred, compute)
    return answer


def ack(*actions, **more):
    return screen(*actions, **more).ack


def node(answer, key):
    return next(one for one in walk([answer.tree]) if getattr(one, "key", None) == key)


def text_of(answer):
    """The address and all the data on the page. Double quotes are turned into single ones."""
    pieces = [answer.ack.address or ""]
    for one in walk([answer.tree]):
        if isinstance(one, Html):
            pieces.append(one.html)
        elif isinstance(one, Component):
            pieces += [v if isinstance(v, str) else json.dumps(v) for v in one.data.values()]
        elif isinstance(one, Download):
            pieces.append(one.label)
    return "\n".join(pieces).replace('"', "'")


def drawn(address, *actions, **more):
    """Opens an address, takes actions, and gives the text of all that is on the page."""
    return text_of(screen(("open.link", address), *actions, **more))


class Visit:
    """A tab that stays open. Like a browser, it keeps what it is told to store, and its inputs."""

    def __init__(self, address):
        self._stored, self._inputs = {}, {}
        self._load("open.link", address)

    def _load(self, *opening):
        self._session, self._done = new_session(message(**self._stored)), 0
        return self.do(*opening)

    def do(self, name, value=""):
        """Send one action, and any input that the session then asks for."""
        titles = {input_id: file.name for input_id, file in self._inputs.items()}
        sent = message((name, value), first=self._done + 1, inputs=titles.items(), **self._stored)
        while needed := (answer := self._session.answer(sent, in_this_process)).ack.needs:
            self._session.tab.receive_input(needed, (self._inputs[needed],), titles)
        self.screen, self.text, self.address = answer, text_of(answer), answer.ack.address
        self._done = answer.ack.done
        self._stored = {"saved": answer.ack.saved, "finished": answer.ack.finished}
        return self

    def reload(self):
        return self._load("open.return", self.address)

    def upload(self, name, data, action="input"):
        input_id = f"id{len(self._inputs)}"
        self._inputs[input_id] = Upload(name, data, input_id)
        return self.do(action, input_id)

    def _tag(self, kind, label):
        """The attributes of the first element of this kind whose text includes the label."""
        for tag, inside in re.findall(rf"<{kind} ([^>]*)>(.*?)</{kind}>", self.text, re.S):
            if label in unescape(inside):
                return {name: unescape(text) for name, text in re.findall(r"(\S+)='(.*?)'", tag)}
        raise AssertionError(f"The page has no <{kind}> that says {label!r}.")

    def press(self, label):
        button = self._tag("button", label)
        return self.do(button["data-do"], button["value"])

    def follow(self, label):
        return self.do("open.click", self._tag("a", label)["href"].removeprefix("./"))

    def choose(self, label):
        """Choose an option, in whichever list has it."""
        return self.do(self._tag("select", label)["data-do"], self._tag("option", label)["value"])

    def value_of(self, name):
        """The value of the control that sends this action, or None if there is none."""
        box = re.search(rf"<input [^>]*value='([^']*)'[^>]*data-do='{name}'", self.text)
        listed = re.search(rf"<select [^>]*data-do='{name}'.*?selected='\w*'>(.*?)<", self.text)
        return (found := box or listed) and unescape(found[1])

    def results(self):
        """The text of each chip in the figure's last column, sorted."""
        story = json.loads(node(self.screen, "figure").data["scene"])
        chips = (story["rounds"][-1]["scene"] if "rounds" in story else story)["chips"]
        written = (chip for chip_id, chip in chips.items() if chip_id.startswith("o"))
        return sorted("".join(chip["key"]) + chip["value"] for chip in written)
