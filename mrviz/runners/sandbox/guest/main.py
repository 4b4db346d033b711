"""The guest's entry point. This is imported when the sandbox is built, and the memory is saved.

Every run starts from a fresh copy of that memory.
"""

import gc
import io
import random
import sys
from contextlib import suppress

import wit_world

from mrviz.engine.failures import failure_from
from mrviz.engine.source import programs
from mrviz.model.failure import Failure, JobFailed
from mrviz.model.limits import MAX_PRINTED_CHARACTERS, Refusal
from mrviz.model.trace import Trace
from mrviz.runners import instrumented_job, map_reruns, replay  # noqa: F401  (for requests)
from mrviz.runners.sandbox.guest import library, monitor
from mrviz.runners.sandbox.guest.encode_trace import encode_reply
from mrviz.runners.sandbox.guest.warm_up import warm_up
from mrviz.runners.sandbox.request import decode_request


class _BoundedOutput(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED_CHARACTERS - self.tell())])
        return len(text)


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def run(self, text: str) -> str:
        request = decode_request(text)
        random.seed(request.seed)
        library.act_like(request.host_version)
        sys.stdout = sys.stderr = stream = _BoundedOutput()
        with suppress(JobFailed):  # the run itself reports a job that does not compile
            monitor.count_steps(programs(request.scenario.job.source))
        try:
            result = request.function(*request.arguments)
        except Refusal as refusal:
            result = refusal
        except MemoryError:
            result = Failure("memory")
        except BaseException as error:  # from the job's own __eq__ or __repr__, for example
            result = failure_from(error)
        monitor.finish()
        if isinstance(result, Trace):
            result.add_print(stream.getvalue())
        return encode_reply(result)


library.load()
monitor.keep_spare_memory()
if sys.platform == "wasi":  # on the site, this would delay each visit's first run
    warm_up()
gc.collect()
gc.freeze()  # collecting among these objects would make each run copy their memory
