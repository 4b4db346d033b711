"""The figure's JavaScript and CSS. There is no build step: a browser loads the modules."""

import base64
import gzip
import json
import re
from functools import cache
from pathlib import Path

from mrviz.views import palette

_FOLDER = Path(__file__).parent
_LOADER = _FOLDER / "standalone" / "loader.js"
_SHEETS = (
    "player.css",
    "figure.css",
    "rounds.css",
    "timeline.css",
    "timed_tables.css",
    "narrow.css",
    "fitting.css",
    "lines.css",
    "listing.css",
)
_COMMENT_LINES = re.compile(r"^ *(//[^\n]*|/\*\*(?:(?!\*/).)*\*/)\n", re.M | re.S)


def packed(data: object) -> str:
    """Compress data as JSON, in base64. That text cannot close the HTML element that holds it."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()


@cache
def inline_scripts(entry: str) -> str:
    """Build the HTML that runs the module `entry`, with all the modules packed inside it."""
    modules = {
        f"mrviz/{path.name}": _with_named_imports(path) for path in sorted(_FOLDER.glob("*.js"))
    }
    loader = _LOADER.read_text("utf-8")
    return (
        f'<script id="modules" type="text/plain" data-entry="mrviz/{entry}">{packed(modules)}'
        f"</script>\n<script>{loader}</script>"
    )


def _with_named_imports(path: Path) -> str:
    """Read a module, and rename its imports. A packed module has no folder for "./dom.js"."""
    source = _COMMENT_LINES.sub("", path.read_text("utf-8"))  # an export is smaller without them
    for other in _FOLDER.glob("*.js"):
        source = source.replace(f'"./{other.name}"', f'"mrviz/{other.name}"')
    return source


@cache
def styles() -> str:
    """The player's style sheets as one text."""
    return sheets(*_SHEETS) + palette.css()


def sheets(*names: str) -> str:
    return "".join((_FOLDER / name).read_text("utf-8") for name in names)
