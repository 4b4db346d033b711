"""A browser tab without the browser: it speaks Streamlit's own protocol over a WebSocket."""

import json
import time
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection


class Tab:
    def __init__(self, socket: ClientConnection, page: str, query: str) -> None:
        self._socket, self._page, self._query = socket, page, query
        self._hash = ""
        self._widgets: dict[str, str] = {}
        self._fragments: dict[str, str] = {}  # the part of the page that each widget reruns
        self._cached: dict[str, bytes] = {}
        self.shown = b""  # all that the last rerun put on the page
        self.errors: list[str] = []

    async def set(self, key: str, value: int | str) -> float:
        state = WidgetState(id=self._widgets[key])
        setattr(state, "string_value" if isinstance(value, str) else "double_value", value)
        return await self.rerun(state)

    async def press_run(self, code: str) -> float:
        events = [{"event": "submit", "value": {"action": "run", "code": code}}]
        name = f"$$STREAMLIT_INTERNAL_KEY_{self._widgets['editor']}__events"
        return await self.rerun(WidgetState(id=name, json_trigger_value=json.dumps(events)))

    async def rerun(self, *changed: WidgetState) -> float:
        """The seconds until the whole page has arrived."""
        ask = BackMsg()
        state = ask.rerun_script
        state.query_string, state.page_name = self._query, self._page
        state.page_script_hash = self._hash
        state.fragment_id = self._fragments.get(changed[0].id, "") if changed else ""
        state.cached_message_hashes.extend(self._cached)
        state.widget_states.widgets.extend(changed)
        began, shown, cached = time.perf_counter(), [], {}
        await self._socket.send(ask.SerializeToString())
        while True:
            data = await self._socket.recv(decode=False)
            message = ForwardMsg.FromString(data)
            if message.ref_hash:
                message = ForwardMsg.FromString(data := self._cached[message.ref_hash])
            if message.metadata.cacheable:
                cached[message.hash] = data
            shown.append(data)
            self._read(message)
            finished = message.HasField("script_finished")
            if finished and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                self.shown, self._cached = b"".join(shown), cached
                return time.perf_counter() - began

    def _read(self, message: ForwardMsg) -> None:
        if message.HasField("page_info_changed"):
            self._query = message.page_info_changed.query_string
        if message.HasField("navigation"):
            self._hash = message.navigation.page_script_hash
        if kind := message.delta.new_element.WhichOneof("type"):
            element: Any = getattr(message.delta.new_element, kind)
            if kind == "exception":
                self.errors.append(element.message)
            elif name := getattr(element, "id", ""):
                self._widgets[name.split("-", 2)[-1]] = name
                self._fragments[name] = message.delta.fragment_id
