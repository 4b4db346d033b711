"""A file's bytes, as people save them, into UTF-8."""

from bs4 import UnicodeDammit


def as_utf8(data: bytes) -> bytes:
    """UTF-8 passes through byte for byte, so that its offsets are the ones Hadoop gives."""
    if not data:
        return data
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return data if read.original_encoding == "utf-8" else (read.unicode_markup or "").encode()
