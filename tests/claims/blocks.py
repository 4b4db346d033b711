"""What the closing texts of the lessons on the file system, and on a mapper that varies, claim."""

from mrviz.cluster.blocks import written_block


def far_reads_had_no_choice(run):
    deaths, rack_of = dict(run.cluster.kill), run.cluster.rack_of
    return not run.failure and all(
        deaths.get(run.cluster.names[home], 999) <= one.start
        for one in run.attempts
        for home in (run.blocks[0][one.task.number] if one.locality == "remote" else ())
        if rack_of(home) == rack_of(one.machine)
    )


def starts_in_two_racks(run):
    pipeline = written_block(run.cluster, run.attempts[-1], 0)
    return len(pipeline) > 3 and len(set(map(run.cluster.rack_of, pipeline[:3]))) == 2


def deaths_were_apart(run):
    """The name node needs 5 s to notice a death, and a copy takes 4 s."""
    first, second = sorted(at for _, at in run.cluster.kill)
    return second - first >= 9


CLAIMS = {
    "a-mapper-that-varies/0": lambda run: (
        len({source for one in run.attempts if one.finished for source in one.sources.values()})
        == 2
    ),
    "the-name-node/0": far_reads_had_no_choice,
    "the-name-node/1": starts_in_two_racks,
    "new-replicas/0": deaths_were_apart,
}
