"""Talks to the app's server side as a browser tab does."""

from unittest.mock import patch

from streamlit.testing.v1 import AppTest

from mrviz.jobs import catalog
from mrviz.ui.letter import read_letter
from mrviz.ui.session import Session


def letter(*actions, done=0, first=1, **more):
    """Each action is a name and a value. They are numbered from `first`."""
    numbered = [{"n": n, "name": a, "value": b} for n, (a, b) in enumerate(actions, first)]
    sent = {"serial": 1, "actions": numbered, "done": done, "address": None, "large": False}
    return sent | {"memory": {}, "finished": [], "kept": []} | more


def answer(session, sent):
    session.read(read_letter(sent))
    return session.receipt(read_letter(sent))


def receipt(*actions, **more):
    sent = letter(*actions, **more)
    return answer(Session(read_letter(sent)), sent)


def drawn(address, *actions):
    """Opens an address, takes actions, and gives the data of all that is on the page."""
    sent = letter(("open", f"link {address}"), *actions)
    with patch("mrviz.ui.wire.inbox", return_value=(sent, None)):
        app = AppTest.from_file(catalog.HOME / "app.py", default_timeout=60).run()
    assert not app.exception
    return "".join(part.proto.json for part in app.get("bidi_component")).replace('\\"', "'")
