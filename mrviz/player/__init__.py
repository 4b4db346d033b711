"""The figure's JavaScript and CSS. There is no build step: the modules are joined as text."""

import re
from functools import cache
from pathlib import Path

from mrviz.views import palette

_FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?!default)", re.MULTILINE)
_DOC_COMMENT = re.compile(r"^ */\*\*.*?\*/\n", re.MULTILINE | re.DOTALL)


@cache
def script(entry: str) -> str:
    """One module made of `entry` and all it imports. Top-level names must not clash."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_FOLDER / name).read_text("utf-8")
        for needed in _IMPORT.findall(source):
            if needed not in sources:
                add(needed)
        sources[name] = _DOC_COMMENT.sub("", _EXPORT.sub("", _IMPORT.sub("", source)))

    add(entry)
    return "\n".join(sources.values())


@cache
def styles(*extra: str) -> str:
    sheets = ((_FOLDER / name).read_text("utf-8") for name in ("player.css", "figure.css", *extra))
    return "".join(sheets) + palette.css()
