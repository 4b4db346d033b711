"""A pipeline is several Streaming jobs in a row. Each reads the part files of the one before."""

from mrviz.engine.streaming.key_fields import functions_for
from mrviz.engine.streaming.options import streaming_of
from mrviz.engine.streaming.properties import REDUCERS
from mrviz.model.scenario import Job
from mrviz.model.streaming import script_rounds
from mrviz.model.trace import Round


def pipeline_rounds(job: Job) -> list[Round]:
    """Plan a round for each number in the scripts' names."""
    plans = []
    for index, scripts in enumerate(script_rounds(job.source)):
        options = streaming_of(job, index)
        files = {part: script.name for part, script in scripts.items()}
        title = files.get("reducer") or next(iter(files.values()))
        plans.append(
            Round(
                index + 1,
                title.removesuffix(".py"),
                dict.fromkeys(functions_for(options), "") | files,
                sources=(index - 1,) if index else (),
                reducers=int(count) if (count := options.get(REDUCERS)) else None,
            )
        )
    return plans


def ending_in_one_reducer(source: str) -> str:
    """Give a pipeline's last round one reducer, unless it asks for a number of its own."""
    rounds = script_rounds(source)
    if len(rounds) < 2 or streaming_of(Job("", source), len(rounds) - 1).get(REDUCERS):
        return source
    text = next(iter(rounds[-1].values())).text
    code = text.rstrip()
    # The comment takes an empty line's place, so that later lines keep their numbers.
    end = text[len(code) :].removeprefix("\n") or "\n"
    return source.replace(text, f"{code}\n# Streaming options: -numReduceTasks 1{end}", 1)
