"""A browser tab without the browser: it sends mrviz's letters over Streamlit's WebSocket."""

import json
import time
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection


class Tab:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._inbox = ""  # the id of the component that letters go to
        self._receipt: dict[str, Any] = {"done": 0, "address": None, "memory": {}, "finished": []}
        self.shown = b""  # all that the last rerun put on the page
        self.errors: list[str] = []

    async def open(self, address: str) -> float:
        return await self._rerun(None) + await self.act("open", f"link {address}")

    async def act(self, name: str, value: object) -> float:
        """The seconds until the whole page has arrived."""
        n = self._receipt["done"] + 1
        actions = [{"n": n, "name": name, "value": str(value)}]
        letter = self._receipt | {"serial": n, "actions": actions, "kept": [], "large": False}
        seconds = await self._rerun(letter)
        if self._receipt["done"] != n:
            self.errors.append(f"the action {name} got no receipt")
        return seconds

    async def _rerun(self, letter: dict[str, Any] | None) -> float:
        ask = BackMsg()
        ask.rerun_script.SetInParent()
        if letter:
            widgets = ask.rerun_script.widget_states.widgets
            widgets.add(id=self._inbox, json_value=json.dumps({"letter": letter}))
        began, shown = time.perf_counter(), []
        await self._socket.send(ask.SerializeToString())
        while True:
            shown.append(await self._socket.recv(decode=False))
            message = ForwardMsg.FromString(shown[-1])
            self._read(message)
            if message.HasField("script_finished"):
                self.shown = b"".join(shown)
                return time.perf_counter() - began

    def _read(self, message: ForwardMsg) -> None:
        element = message.delta.new_element
        if element.HasField("exception"):
            self.errors.append(element.exception.message)
        component = element.bidi_component
        if component.component_name == "mrviz_inbox":
            self._inbox = component.id
        elif component.component_name == "mrviz_receipt":
            self._receipt = json.loads(component.json)
