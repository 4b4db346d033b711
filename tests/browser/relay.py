"""A slow network on loopback: a relay that delays each direction, and can be cut."""

import asyncio
import threading
from contextlib import suppress

LAG = 0.15


class Relay:
    def __init__(self, port):
        self._target, self._open, self._is_cut = port, set(), False
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._server = self._call(asyncio.start_server(self._connect, "127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def _call(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _connect(self, reader, writer):
        ends = {writer}
        with suppress(OSError):
            if not self._is_cut:
                back, onward = await asyncio.open_connection("127.0.0.1", self._target)
                self._open |= (ends := {writer, onward})
                await asyncio.gather(self._carry(reader, onward), self._carry(back, writer))
        for end in ends:
            end.close()
        self._open -= ends

    async def _carry(self, reader, writer):
        queue = asyncio.Queue()

        async def read():
            with suppress(OSError):
                while data := await reader.read(1 << 18):
                    queue.put_nowait((self._loop.time() + LAG, data))
            queue.put_nowait((0, b""))

        async def write():
            while (sent := await queue.get())[1]:
                await asyncio.sleep(sent[0] - self._loop.time())
                if not writer.is_closing():
                    writer.write(sent[1])
            writer.close()

        await asyncio.gather(read(), write())

    def cut(self, is_cut=True):
        """Drops every connection, with what is on its way, and takes no new one until mended."""

        async def drop():
            self._is_cut = is_cut
            for end in list(self._open) if is_cut else []:
                end.transport.abort()

        self._call(drop())

    def mend(self):
        self.cut(False)

    def close(self):
        self.cut()
        self._loop.call_soon_threadsafe(self._server.close)
