"""Runs small jobs while the sandbox is built, so that the saved memory is that of a warm engine.

Python fills caches and specialises bytecode on first use. Otherwise every run would do that again.
"""

from mrviz.engine import pipeline
from mrviz.model.scenario import InputFile, Job, Scenario, Settings
from mrviz.runners.instrumented_job import Instrumentation
from mrviz.runners.sandbox.guest.encode_trace import encode_reply
from mrviz.runners.sandbox.request import Request, decode_request

_RUNS = 20
_JOB = """
def mapper(offset, line):
    for word in line.split():
        yield word, (1.0, 1)

def reducer(word, values, context):
    context.write(word, max(values))

combiner = reducer
"""
_MRJOB_CLASS = """
from mrjob.job import MRJob

class Job(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield word, (1.0, 1)

    def reducer(self, word, values):
        yield word, max(values)
"""


def warm_up() -> None:
    files = (InputFile("input.txt", 5 * b"a b a\nb c\n"),)
    for source in (_MRJOB_CLASS, _JOB):
        scenario = Scenario(
            Job("warm-up", source), files, Settings(2, split_lines=3, spill_every=5)
        )
        text = Request(pipeline.run, (), scenario, seed=0).encode()
        for _ in range(_RUNS):
            encode_reply(pipeline.run(decode_request(text).scenario, load=Instrumentation()))
