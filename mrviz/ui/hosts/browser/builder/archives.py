"""Packs the Python code that the site runs: one archive for the pages, and one for the sandbox."""

import io
import pickle
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from mrviz.jobs.catalog import HOME, PACKAGE
from mrviz.runners.sandbox.guest_files import guest_files
from mrviz.teach.course import READ_BEFOREHAND, built_in_lessons
from mrviz.views.chart_templates import TEMPLATES

Files = Mapping[str, bytes]  # by their paths

# The libraries that the pages use, and which files of each. All are plain Python.
_LIBRARIES = {
    "beautifulsoup4": ("bs4/**/*.py",),
    "cachetools": ("cachetools/*.py",),
    "charset-normalizer": ("charset_normalizer/*.py",),
    "et-xmlfile": ("et_xmlfile/*.py",),
    "markdown-it-py": ("markdown_it/**/*.py",),
    "mdurl": ("mdurl/*.py",),
    "openpyxl": ("openpyxl/**/*.py",),
    "pygments": (
        "pygments/*.py",
        "pygments/filters/__init__.py",
        "pygments/lexers/_[_m]*.py",
        "pygments/lexers/python.py",
    ),
    "soupsieve": ("soupsieve/*.py",),
    "typing-extensions": ("typing_extensions.py",),
}
# An exported page carries the player's files, and the editor's component has a style sheet.
_OF_MRVIZ = (
    "**/*.py",
    "jobs/listings/*/*",
    "teach/*/*.toml",
    "player/**/*.js",
    "player/*.css",
    "ui/editor/*.css",
)
_NOT_FOR_A_BROWSER = (
    "cli/",
    "home/",
    "homework/",
    "runners/spark/",
    "ui/hosts/streamlit/",
    "ui/hosts/browser/builder/",
)


def app_archive(course: Files) -> bytes:
    """The pages' code, with its libraries and samples, and the teacher's files in `course`."""
    own = matching(PACKAGE, *_OF_MRVIZ)
    files = {f"mrviz/{path}": own[path] for path in own if not path.startswith(_NOT_FOR_A_BROWSER)}
    samples = matching(HOME, "sample_data/*", "sample_data/streaming/*")
    files |= {f"mrviz/home/{path}": data for path, data in samples.items()}
    for name, patterns in _LIBRARIES.items():
        files |= matching(Path(str(distribution(name).locate_file(""))), *patterns)
    # A browser has neither mmh3 nor Altair, and would take too long to read the lessons.
    files["mmh3.py"] = guest_files()["mmh3.py"]
    files["mrviz/views/chart_templates.py"] = f"TEMPLATES = {TEMPLATES!r}\n".encode()
    lessons = READ_BEFOREHAND.relative_to(PACKAGE.parent).as_posix()
    files[lessons] = pickle.dumps(built_in_lessons())
    return _zipped({**files, **course})


def guest_archive() -> bytes:
    world = (Path(__file__).parents[1] / "guest_world.py").read_bytes()
    return _zipped(guest_files() | {"wit_world.py": world})


def library_licences() -> dict[str, str]:
    """The text of each library's licence, by the library's name."""
    return {
        name: "\n".join(
            file.read_text("utf-8")
            for file in distribution(name).files or ()
            if file.name.startswith(("LICENSE", "LICENCE"))
        )
        for name in _LIBRARIES
    }


def matching(folder: Path, *patterns: str) -> dict[str, bytes]:
    """Read the files that match any of the patterns, by their paths within the folder."""
    paths = sorted({path for pattern in patterns for path in folder.glob(pattern)})
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    }


def _zipped(files: Files) -> bytes:
    """Make a zip with no dates and no compression. It is smaller when compressed as a whole."""
    with ZipFile(made := io.BytesIO(), "w") as archive:
        for path, data in files.items():
            archive.writestr(ZipInfo(path), data)
    return made.getvalue()
