"""How many new replicas are made?"""

from dataclasses import replace
from random import Random

from mrviz.cluster.name_node import NameNode
from mrviz.teach.cluster_questions import equal_maps
from mrviz.teach.question import Question
from mrviz.views.words import listed

_NAMES = "ABCDEF"


def make(random: Random) -> Question:
    replicas, blocks = random.randint(2, 3), random.randint(6, 8)
    dead = sorted(random.sample(_NAMES, 2))
    kill = tuple((name, 2) for name in dead)
    view, timeline = equal_maps(
        random, blocks, 1, len(_NAMES), replicas=replicas, kill=kill, new_replicas=True
    )
    node = NameNode(timeline.cluster, timeline.blocks[0])
    homes = [sorted(_NAMES[home] for home in block) for block in node.blocks]
    made = {block: len(copies) for block, copies in sorted(node.copies.items()) if copies}
    working = listed([f"{count} for block {block}" for block, count in made.items()], blocks)
    if lost := [f"block {n}" for n, block in enumerate(homes) if set(block) <= set(dead)]:
        working = f"{working or 'none'}. Nothing is left to copy of {listed(lost)}"
    return Question(
        f"Each block should have {replicas} replicas. Of the machines A to {_NAMES[-1]}, "
        f"{listed(dead)} die at the same moment. How many new replicas can the name node "
        "order?",
        [f"block {n} is on {listed(block)}" for n, block in enumerate(homes)],
        "a number",
        str(sum(made.values())),
        f"Each lost replica is copied from a living one. That makes {working}.",
        replace(view, watch="blocks"),
        terms={"Name node": "The machine that keeps track of every block, and orders new copies."},
    )
