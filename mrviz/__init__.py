"""See a MapReduce job run, step by step, as Hadoop runs it."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Refusal", "Result", "mark", "run"]
_MODULES = {"Refusal": "mrviz.model.limits", "mark": "mrviz.homework.whole_class"}

if TYPE_CHECKING:
    from mrviz.api import Result, run
    from mrviz.homework.whole_class import mark
    from mrviz.model.limits import Refusal
else:

    def __getattr__(name: str) -> object:
        """Import a public name on first use, so that `mrviz.helpers` loads without the engine."""
        if name not in __all__:
            raise AttributeError(f"module 'mrviz' has no attribute {name!r}")
        return getattr(import_module(_MODULES.get(name, "mrviz.api")), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]


def load_ipython_extension(shell: object) -> None:
    """Add the `%%mrviz` cell to a notebook. `%load_ext mrviz` calls this."""
    from mrviz.cli.cell import register

    register(shell)
