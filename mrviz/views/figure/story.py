"""Builds a story: a scene for each of a job's rounds, and the links between their chips.

player/story.js says what each field means.
"""

from typing import TypedDict

from mrviz.model.call_id import CallId
from mrviz.model.trace import Trace
from mrviz.views.captions import written
from mrviz.views.failures import describe_failure
from mrviz.views.figure import pictures
from mrviz.views.figure.scene import SceneBuilder, build_scene, source_of
from mrviz.views.figure.scene_types import Highlighted, Scene
from mrviz.views.loops import loop_end, opening_round, shown_counter
from mrviz.views.words import clip

_MOST_COUNTERS = 6
Origins = dict[str, list[tuple[int, str]]]
StoryRound = TypedDict(
    "StoryRound",
    {
        "name": str,
        "scene": Scene,
        "from": Origins,
        "shuffled": int | None,
        "counters": list[tuple[str, float]],
    },
)


class Story(TypedDict):
    rounds: list[StoryRound]
    source: Highlighted
    failure: str
    picture: pictures.Picture | None
    opening: int | None


def build_story(
    trace: Trace,
    find: str = "",
    stop: str | None = None,
    round: int | None = None,
    focus: CallId | None = None,
) -> Story | Scene:
    """Build a job's story, or just its scene if it has no rounds.

    With `stop`, the story ends at that step of `round`.
    """
    if not trace.rounds:
        return build_scene(trace, find, stop, focus)
    shown = trace.rounds[: None if stop is None or round is None else round + 1]
    builders: list[SceneBuilder] = []
    rounds: list[StoryRound] = []
    for one in shown:
        is_whole = stop is None or one is not shown[-1]
        builders.append(builder := SceneBuilder(one, find, focus))
        counters = [shown_counter(*each) for each in one.job_counters.items() if is_whole]
        rounds.append(
            {
                "name": clip(one.round.name if one.round else "", 24),
                "scene": builder.up_to(None if is_whole else stop),
                "from": _origins(builders),
                "shuffled": one.counters.get("REDUCE_INPUT_RECORDS") if is_whole else None,
                "counters": [(clip(name, 40), n) for name, n in counters[:_MOST_COUNTERS]],
            }
        )
    if stop is None and (end := loop_end(trace)):
        for index in {end.round, len(rounds) - 1}:
            rounds[index]["scene"]["steps"][-1]["caption"] = f"{end.why} {written(shown[index])}"
    if any(one["scene"]["found"] for one in rounds):  # so no round says that the key is missing
        for built in rounds:
            built["scene"]["notice"] = ""
    failed = trace.failure if trace.failure and not trace.failure.round and stop is None else None
    return {
        "rounds": rounds,
        "source": source_of(trace),
        "failure": describe_failure(failed) if failed else "",
        "picture": pictures.picture(trace, shown, hides_last=stop is not None),
        "opening": opening_round(trace) if stop is None else None,
    }


def _origins(builders: list[SceneBuilder]) -> Origins:
    """For each input chip of the latest round, the earlier rounds' output chips that it reads."""
    latest = builders[-1]
    origins: Origins = {}
    for (n, record), chip in latest.lines.items():
        if source := latest.trace.splits[n].source:
            held = builders[source.round].board.holding(source.pairs[record : record + 1])
            origins[chip] = [(source.round, one) for one in held]
    for lane, chip in latest.other_lines.items():
        sources = filter(None, (latest.trace.splits[n].source for n in latest.maps[lane]))
        origins[chip] = [
            (source.round, one)
            for source in sources
            for one in builders[source.round].board.holding(source.pairs)
        ]
    return origins
