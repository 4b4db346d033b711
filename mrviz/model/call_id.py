"""Names one call of a job's mapper, combiner, reducer or hook."""

import re
from typing import Literal, NamedTuple

Hook = Literal["setup", "cleanup"]
ROLES = {"map": "mapper", "combine": "combiner", "combine-again": "combiner", "reduce": "reducer"}
_NUMBER = "([0-9]{1,9})"
_AS_TEXT = re.compile(
    rf"{_NUMBER}\.({'|'.join(ROLES)})\.{_NUMBER}\.{_NUMBER}\.(?:{_NUMBER}|(setup)|cleanup)"
)


class CallId(NamedTuple):
    """All numbers start at 0. As text, in a link or an action, it reads "0.reduce.1.0.3"."""

    round: int
    step: str  # one of ROLES
    task: int  # the index of a split, or the number of a reducer
    segment: int = 0  # for a combiner, the index of the segment in its map task
    call: int | Hook = 0  # among the calls of that task or segment

    def __str__(self) -> str:
        return ".".join(map(str, self))

    @staticmethod
    def parse(text: str) -> "CallId | None":
        """Read a call's name, or return None if the text is not one."""
        if not (found := _AS_TEXT.fullmatch(text)):
            return None
        hook: Hook = "setup" if found[6] else "cleanup"
        call = int(found[5]) if found[5] else hook
        return CallId(int(found[1]), found[2], int(found[3]), int(found[4]), call)
