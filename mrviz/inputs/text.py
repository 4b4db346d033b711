"""A file's bytes, as people save them, into UTF-8."""

import gzip
import io
import zlib

from bs4 import UnicodeDammit

from mrviz.model.limits import Limits, Refusal


def as_utf8(data: bytes) -> bytes:
    """UTF-8 passes through byte for byte, so that its offsets are the ones Hadoop gives."""
    if not data:
        return data
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return data if read.original_encoding == "utf-8" else (read.unicode_markup or "").encode()


def as_text_file(name: str, data: bytes) -> bytes:
    text = as_utf8(data)
    if text.count(0, 0, 8000) > 4 or text.startswith(b"%PDF-"):
        raise Refusal(f"{name} is not a text file. Save it as plain text first.")
    return text


def unpacked(name: str, data: bytes, room: int, limits: Limits) -> bytes:
    """Like Hadoop, go by the name: a file that ends in .gz is gzip."""
    if name.endswith(".gz"):
        try:
            # Measure before keeping, so that a small file that unpacks hugely costs no memory.
            if gzip.GzipFile(fileobj=io.BytesIO(data)).seek(room + 1) > room:
                raise limits.too_large(name)
            data = gzip.decompress(data)
        except (OSError, EOFError, zlib.error):
            raise Refusal(f"{name} ends in .gz, but it is not a whole gzip file.") from None
    if len(data) > room:
        raise limits.too_large(name)
    return data
