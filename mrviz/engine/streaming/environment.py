"""What a script finds around it in its task: variables in its environment, and the side files."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from mrviz.engine.side import side_of
from mrviz.engine.streaming import files, properties
from mrviz.engine.streaming.options import options_of
from mrviz.model.failure import Task
from mrviz.model.trace import Split, Trace


def variables_of(trace: Trace, task: Task, split: Split | None = None) -> dict[str, str]:
    """A script's environment has its task's properties (Task.localizeConfiguration)."""
    job, name = options_of(trace), f"local_0001_{task.kind[0]}_{task.number:06}"
    about: dict[str, object] = dict(job.properties)
    if split:
        file = dict(job.addresses).get(split.file, f"file:/{split.file}")
        fields = {"file": file, "start": split.start, "length": split.length}
        about |= {f"mapreduce.map.input.{name}": value for name, value in fields.items()}
    about |= {
        properties.REDUCERS: trace.scenario.settings.reducers,
        "mapreduce.job.maps": len(trace.splits),
        "mapreduce.job.id": "job_local_0001",
        "mapreduce.output.fileoutputformat.outputdir": job.output,
        "mapreduce.task.partition": task.number,
        "mapreduce.task.ismap": str(task.kind == "map").lower(),
        "mapreduce.task.id": f"task_{name}",
        "mapreduce.task.attempt.id": f"attempt_{name}_0",
        "mapreduce.task.output.dir": f"{job.output}/_temporary/0/_temporary/attempt_{name}_0",
    }
    about |= {old: about[new] for old, new in properties.OLD_NAMES.items() if new in about}
    variables = {properties.variable(name): str(value) for name, value in about.items()}
    return variables | dict(job.variables)


@contextmanager
def task_environment(trace: Trace, variables: Mapping[str, str]) -> Iterator[None]:
    """Set these variables in this process for a while, and let the job open its side files."""
    # The app's server has other threads, so its environment is left alone if that will do.
    variables = variables if "env" in trace.scenario.job.source else {}
    outer = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    reach = files.in_reach.set(side_of(trace))
    try:
        yield
    finally:
        files.in_reach.reset(reach)
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(outer)
