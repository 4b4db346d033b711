"""Makes a `random` module that belongs to one attempt at one task, so that a run can be repeated.

Seeding Python's own module would not do, because all the threads of a server share it.
"""

import random
from types import ModuleType


def seeded_random(seed: str) -> ModuleType:
    """Copy the `random` module. The copy's functions draw from a generator with this seed."""
    module, generator = ModuleType("random"), random.Random(seed)
    for name, item in vars(random).items():
        draws = isinstance(getattr(item, "__self__", None), random.Random)
        setattr(module, name, getattr(generator, item.__name__) if draws else item)
    return module
