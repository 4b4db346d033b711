"""How many maps run again under a new master?"""

from dataclasses import replace
from random import Random

from mrviz.teach.cluster_questions import equal_maps
from mrviz.teach.question import Question


def make(random: Random) -> Question:
    machines, waves, recovery = random.randint(2, 4), random.randint(1, 2), random.random() < 0.5
    maps = machines * (waves + 1) + random.randint(0, machines)
    dies = 10 * waves + random.randint(1, 9)
    view, timeline = equal_maps(
        random, maps, 1, machines, master_dies=dies, recovery=recovery, slow_start=1
    )
    done = sum(one.finished and one.end <= dies for one in timeline.attempts)
    fate = (
        "The new master finds the finished ones in the log, so only the running ones are lost."
        if recovery
        else "The new master knows of none of them, so they all run again."
    )
    return Question(
        f"A job has {maps} map tasks of 10 s each. Its reducer starts when they are all done. It "
        f"runs on {machines} machines with one slot each. The master dies at {dies} s, and a new "
        f"one starts with recovery {'on' if recovery else 'off'}. How many map tasks are started "
        "for a second time?",
        [],
        "a number",
        str(sum(bool(one.again) for one in timeline.attempts)),
        f"At {dies} s, {done} maps were done and {machines} were running. {fate}",
        replace(view, watch="tasks"),
    )
