"""Every way in which a student can set the controls of a lesson's goal."""

from dataclasses import replace
from functools import cache
from itertools import combinations, product

from mrviz import runners
from mrviz.engine.writables import as_text
from mrviz.model.option_style import CHOICES
from mrviz.model.trace import mapped_pairs
from mrviz.teach.lesson import closing_text, with_job_of
from mrviz.views.cluster.facts import timeline_of
from mrviz.views.fitting import fitted

CONSTANTS = {  # the values to try, where those are not 1 to 5
    "RATE": range(0, 101, 5),
    "BITS": range(1, 41),
    "STEP": [0, 0.01, 0.05, 0.1, 0.2, 0.25, 0.3, 10],
    "MESSAGE": ["", "lunch", "win lunch for", "for lunch win", "win lunch cash", "owl"],
    "FOLLOW": [0, 0.5, 0.9, 0.95, 1],
}


def positions(part, control):
    """The options that one control can give."""
    if control == "version":
        return [{"version": title} for title in part.versions]
    if control.isupper():  # a constant of the job
        return [{control: n} for n in CONSTANTS.get(control, range(1, 6))]
    if control == "splits":
        size = max(len(file.data) for file in part.view.scenario.files)
        by_lines = ({"split-lines": n} for n in range(1, 9))
        return [{"splits": "file"}, *by_lines, *({"split-size": n} for n in range(1, size + 2))]
    if control == "partitioner":
        opening = runners.run(part.view.scenario)
        keys = opening.pairs.keys[: mapped_pairs(opening)]
        names = sorted({as_text(key[0] if isinstance(key, tuple) else key) for key in keys})
        dealt = (zip(names, to) for to in product((0, 1), repeat=len(names)))
        by_hand = [{"assign": ",".join(f"{key}:{to}" for key, to in one)} for one in dealt]
        return [{control: choice} for choice in CHOICES[control]] + by_hand
    if control == "kill":
        deaths = [f"{name}@{at}" for name in part.view.cluster.names for at in range(0, 70, 9)]
        return [{control: ",".join(dead)} for n in (1, 2) for dead in combinations(deaths, n)]
    values = {
        "reducers": [*range(21), 64],
        "seed": range(8),
        "machines": [1, 2, 3, 4, 8, 26],
        "replicas": range(1, 6),
        "timeout": [*range(1, 15), 600],
        "slow-start": [0, 0.05, 0.5, 0.8, 1],
        "spill-every": ["never", *range(1, 9)],
    }
    return [{control: v} for v in (values | CHOICES).get(control, ["on", "off"])]


def reached(part):
    """Each way that reaches the goal, with its trace or timeline and the closing text."""
    run = cache(runners.run)  # ways that differ only in their cluster share one run
    for chosen in product(*(positions(part, control) for control in part.goal.controls)):
        way = {name: value for one in chosen for name, value in one.items()}
        view = with_job_of(part.view, part.versions.get(way.get("version"), part.view))
        view = view.with_settings({n: v for n, v in way.items() if n != "version"})
        scenario = view.scenario
        trace = run(replace(scenario, settings=fitted(scenario.settings)[0]))
        if (done := closing_text(trace, part.goal.needs, part.goal.done, view.cluster)) is not None:
            yield way, timeline_of(trace, view.cluster) if view.cluster else trace, done
