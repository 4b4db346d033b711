"""The arithmetic of much data on many machines: how long reading takes, and how often one fails.

It shows why MapReduce is needed, at sizes that no job here can run.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mrviz.model.limits import Refusal

MEGABYTES_A_SECOND = 100  # that one machine reads from its disk
# The values that each field may have, in the order of its slider.
VALUES = {
    "terabytes": (1, 10, 100, 1000),
    "machines": (1, 10, 100, 1000, 10_000),
    "lifetime": (1000, 500, 200, 100),
}


@dataclass(frozen=True)
class Scale:
    terabytes: int = 1
    machines: int = 1
    lifetime: int | None = (
        None  # the days from one failure of a machine to its next; None for never
    )

    @property
    def megabytes_each(self) -> int:
        """The part of the input that one machine reads."""
        return self.terabytes * 1_000_000 // self.machines

    @property
    def seconds(self) -> int:
        """How long the machines take to read the input, all at once."""
        return self.megabytes_each // MEGABYTES_A_SECOND

    @property
    def failures_a_day(self) -> float:
        """How many of the machines fail in a day, on average."""
        return self.machines / self.lifetime if self.lifetime else 0

    def with_values(self, given: Mapping[str, object]) -> "Scale":
        """Return this scale with some fields changed. Raises Refusal for a value not in VALUES."""
        for name, value in given.items():
            if name not in VALUES:
                raise Refusal(f"There is no field {name!r}. There are: {', '.join(VALUES)}.")
            if str(value) not in map(str, VALUES[name]):
                raise Refusal(f"{name} must be one of {', '.join(map(str, VALUES[name]))}.")
        return replace(self, **{name: int(str(value)) for name, value in given.items()})
