"""What the closing texts of the lessons on the master claim."""


def has_one_winner_for_each_task(run):
    return all(sum(not one.cause for one in tries) == 1 for tries in run.by_task.values())


CLAIMS = {
    "the-master/0": lambda run: not run.failure and not run.counters["NUM_FAILED_MAPS"],
    "heartbeats/0": lambda run: run.attempts[-1].start == 10 and run.cluster.timeout < 12,
    "heartbeats/1": lambda run: run.wasted == 0 and 2 in {one.machine for one in run.attempts},
    "commit/0": lambda run: len(run.by_task) == 3 and has_one_winner_for_each_task(run),
    "the-master-dies/0": lambda run: not any(one.finished and one.cause for one in run.attempts),
}
