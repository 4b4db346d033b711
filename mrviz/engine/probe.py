"""Find which fields of a composite key each stage looks at, by changing one at a time.

This is no part of Hadoop. It lets the views stress the right field for any job.
"""

from typing import Any

from mrviz.engine.calls import call_on_keys
from mrviz.engine.tasks import Tasks

_KEYS_TRIED = 8


def fields_looked_at(tasks: Tasks) -> dict[str, tuple[int, ...]]:
    trace = tasks.trace
    if not isinstance(trace.key_type, tuple):
        return {}
    keys = list(dict.fromkeys(trace.pairs.keys[:200]))[:_KEYS_TRIED]
    every = tuple(range(len(trace.key_type)))
    settings = trace.scenario.settings

    def probe(name: str | None, *extra: Any) -> tuple[int, ...]:
        if name not in trace.defined:
            return every
        return tuple(field for field in every if _matters(tasks, name, keys, field, list(extra)))

    printed = tasks.runner.printed
    sort, group, combiner_group = trace.comparators
    found = {"sort": probe(sort), "group": probe(group), "combine": probe(combiner_group)}
    if settings.reducers == 1:
        found["partition"] = ()
    elif trace.partitioner in ("job", "manual"):
        found["partition"] = probe("partitioner", settings.reducers)
    elif trace.partitioner == "range":
        found["partition"] = (0,) if settings.cut_points else found["sort"]
    else:
        found["partition"] = every
    tasks.runner.printed = printed
    return found


def _matters(tasks: Tasks, name: str, keys: list[Any], field: int, extra: list[Any]) -> bool:
    others = [key[field] for key in keys]
    if others and others[0] is not None:
        others += [others[0] + step for step in (("a", "b") if type(others[0]) is str else (1, 2))]
    tried = [(*key[:field], other, *key[field + 1 :]) for key in keys for other in others]
    answers = tasks.runner.call("probe", call_on_keys, name, "", 0, tried, extra).values
    if len(answers) < len(tried):  # it failed on a changed field, so it reads that field
        return True
    return any(answer != answers[n - n % len(others)] for n, answer in enumerate(answers))
