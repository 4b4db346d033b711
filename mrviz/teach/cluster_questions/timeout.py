"""When does a job end, if the master must first miss a machine's heartbeats?"""

from dataclasses import replace
from random import Random

from mrviz.cluster.heartbeats import heartbeats
from mrviz.teach.cluster_questions import equal_maps
from mrviz.teach.question import Question
from mrviz.views.cluster.facts import seconds


def make(random: Random) -> Question:
    machines, dies, timeout = random.randint(2, 5), random.randint(1, 9), random.randint(2, 20)
    view, timeline = equal_maps(random, machines, 0, machines, kill=(("B", dies),), timeout=timeout)
    noticed, again = heartbeats(timeline.cluster)[1].given_up, timeline.attempts[-1]
    when = (
        "at once" if again.start == noticed else f"when a slot is free, at {seconds(again.start)}"
    )
    return Question(
        f"A job has {machines} map tasks of 10 s each, and no reducers. They start together on "
        f"{machines} machines with one slot each. Machine B sends its last heartbeat at {dies} s, "
        f"and dies. The timeout is {timeout} s, and speculation is off. At which second does the "
        "job end?",
        [],
        "a number",
        f"{timeline.seconds:g}",
        f"The master gives up on B at {dies} + {timeout} = {seconds(noticed)}. B's map starts "
        f"again {when}, and takes 10 s.",
        replace(view, watch="heartbeats"),
    )
