"""Names an option in a message: as a box in the app, a command-line flag or a Python keyword."""

import shlex
from enum import Enum

LABELS = {  # of the app's boxes, where that is not simply the option's name
    "split-size": "Bytes each",
    "split-lines": "Lines each",
    "spill-every": "Pairs in a spill (0: no limit)",
    "ties": "Order of equal keys",
    "cut-points": "Cut points for key ranges",
    "assign": "Keys sent by hand",
    "grouping": "The job's grouping",
    "combiner-grouping": "The job's combiner grouping",
    "set": "Constants",
    "slots": "Slots each",
    "slow": "Slow machines",
    "kill": "Machines that die",
    "timeout": "Timeout (s)",
    "master-dies": "Master dies at",
    "slow-start": "Reducers start after",
    "url-column": "URL column",
    "decimal": "Decimal sign",
    "i-column": "Column of i",
    "j-column": "Column of j",
    "first-row": "First row of data",
}
CHOICES = {
    "partitioner": {
        "job": "The job's",
        "hash": "Hadoop's hash",
        "murmur": "Murmur3 hash",
        "range": "Key ranges",
        "manual": "By hand",
    },
    "combiner": {"job": "The job's", "reducer": "The reducer", "none": "None"},
    "ties": {"arrival": "As they arrive", "reversed": "Reversed", "shuffled": "At random"},
}


def label(option: str) -> str:
    return LABELS.get(option) or option.replace("-", " ").capitalize()


class OptionStyle(Enum):
    FLAGS = "flags"
    BOXES = "boxes"
    KEYWORDS = "keywords"

    def option(self, name: str) -> str:
        if self is OptionStyle.BOXES:
            return f"the box “{label(name)}”"
        return f"--{name}" if self is OptionStyle.FLAGS else name.replace("-", "_")

    def setting(self, name: str, value: str) -> str:
        """Name an option with a value, as a phrase that can follow "use"."""
        if self is OptionStyle.BOXES:
            if value in ("on", "off"):
                return f"{'a' if value == 'on' else 'no'} tick in {self.option(name)}"
            return f"“{CHOICES.get(name, {}).get(value, value)}” in {self.option(name)}"
        return (
            f"--{name} {shlex.quote(value)}"
            if self is OptionStyle.FLAGS
            else f'{self.option(name)}="{value}"'
        )
