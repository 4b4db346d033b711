"""Keep the lines that match a pattern.

Each line is judged alone, so no reducer is needed.
"""

import re

PATTERN = "ERROR"  # a regular expression


def mapper(offset, line):
    if re.search(PATTERN, line):
        yield line, None
