"""The modules that a job in the sandbox may import, each with the modules inside it."""

# fmt: off
IMPORTABLE = (
    "__future__", "abc", "argparse", "array", "ast", "base64", "binascii", "bisect", "calendar",
    "cmath", "codecs", "collections", "colorsys", "contextlib", "copy", "csv", "dataclasses",
    "datetime", "decimal", "difflib", "enum", "fileinput", "fnmatch", "fractions", "functools",
    "graphlib", "hashlib", "heapq", "html", "io", "ipaddress", "itertools", "json", "keyword",
    "logging", "math", "mmh3", "mrviz.helpers", "numbers", "operator", "os", "pathlib",
    "posixpath", "pprint", "random", "re", "shlex", "stat", "statistics", "string", "struct",
    "sys", "textwrap", "time", "tomllib", "traceback", "types", "typing", "unicodedata",
    "urllib.parse", "uuid", "warnings", "zlib",
)
# fmt: on


def is_importable(name: str) -> bool:
    """Whether a job may import this name: a listed module, or one inside or around it."""
    return name == "mrviz.run" or any(
        f"{name}.".startswith(f"{allowed}.") or allowed.startswith(f"{name}.")
        for allowed in IMPORTABLE
    )
