"""What Hadoop compares when it sorts and groups: the key, or what the job makes of it."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from mrviz.engine.calls import call_on_keys
from mrviz.engine.scenario import Settings
from mrviz.engine.tasks import Tasks
from mrviz.engine.trace import Failure, JobFailed

T = TypeVar("T")


def own_order(item: Any) -> Any:
    """Text in a composite key is a Java String, which sorts by its UTF-16 units.

    A plain Text key sorts by its UTF-8 bytes. That is Python's order too, so it needs no help.
    """
    if isinstance(item, str):
        return item.encode("utf-16-be", "surrogatepass")
    return tuple(map(own_order, item)) if isinstance(item, tuple | list) else item


def comparable(item: Any, composite: bool) -> Any:
    if composite:
        return own_order(item)
    if isinstance(item, list | tuple):
        return tuple(comparable(field, False) for field in item)
    return item


class Comparator:
    """Turns keys into ranks: values that Python orders as Hadoop would order the keys."""

    def __init__(self, tasks: Tasks, function: str | None) -> None:
        self.tasks = tasks
        self.function = function
        self._composite = isinstance(tasks.trace.key_type, tuple)
        self._ranks: dict[Any, Any] = {}

    def learn(self, task: str, pairs: Sequence[int]) -> None:
        """Ask the job once for each key that is new."""
        if self.function is None and not self._composite:
            return
        keys = self.tasks.trace.pairs.keys_of(pairs)
        new = {key: pair for key, pair in zip(keys, pairs) if key not in self._ranks}
        found = list(new)
        if self.function and new:
            found, failure = self.tasks.ask("sort", task, self.function, list(new.values()))
            if failure:
                raise JobFailed(failure)
        with self.comparing(task):
            self._ranks.update(zip(new, (comparable(rank, self._composite) for rank in found)))

    def of(self, task: str, pairs: Sequence[int]) -> list[Any]:
        keys = self.tasks.trace.pairs.keys_of(pairs)
        if self.function is None and not self._composite:
            return keys
        self.learn(task, pairs)
        return list(map(self._ranks.__getitem__, keys))

    def of_keys(self, keys: list[Any]) -> list[Any]:
        """The ranks of keys that may be in no pair, such as cut points."""
        if self.function:
            batch = self.tasks.runner.call("setup", call_on_keys, self.function, "", 0, keys, [])
            if batch.error:
                raise JobFailed(Failure("partition", batch.error, "the sampler", line=batch.line))
            keys = batch.values
        return [comparable(rank, self._composite) for rank in keys]

    @contextmanager
    def comparing(self, task: str) -> Iterator[None]:
        try:
            yield
        except (TypeError, RecursionError) as error:
            message = (
                f"{self.function} must return values that can be put in order, such as text, "
                f"numbers or tuples of them ({error})."
            )
            line = self.tasks.line_of(self.function or "")
            raise JobFailed(Failure("sort", message, task, line=line)) from None


class Ties:
    """Hadoop promises no order among equal keys. This picks one of the possible orders."""

    def __init__(self, settings: Settings) -> None:
        self._order = settings.ties
        self._random = random.Random(settings.seed)

    def deal(self, items: Sequence[T]) -> Sequence[T]:
        if self._order == "shuffled":
            return self._random.sample(items, len(items))
        return items[::-1] if self._order == "reversed" else items

    def deal_each(self, piles: Sequence[Sequence[T]]) -> Sequence[Sequence[T]]:
        return piles if self._order == "arrival" else list(map(self.deal, piles))


class Comparators:
    def __init__(self, tasks: Tasks) -> None:
        names = tasks.trace.comparators
        made = {name: Comparator(tasks, name) for name in names}
        self.sort, self.group, self.combiner_group = (made[name] for name in names)
        self.ties = Ties(tasks.trace.scenario.settings)
