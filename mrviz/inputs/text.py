"""Converts a text file's bytes to UTF-8, from whichever encoding it was saved in."""

from mrviz.inputs.packing import is_workbook
from mrviz.model.limits import Refusal


def decoded(data: bytes) -> tuple[bytes, list[str]]:
    """Return the text in UTF-8, with a note for the user if it had to be converted.

    UTF-8 passes through byte for byte, so that its offsets are the ones Hadoop gives.
    """
    from bs4 import UnicodeDammit  # slow to load, and the samples do not need it

    if not data:
        return data, []
    # It tries a BOM, then these two encodings, and then the guess of charset-normalizer.
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if read.contains_replacement_characters:
        outcome = "the bytes that could not be read were replaced"
    elif read.original_encoding == "utf-8":
        return data, []
    else:
        outcome = f"it was read as {read.original_encoding}"
    note = f"It is not valid UTF-8, so {outcome}. If some letters look wrong, save it as UTF-8."
    return (read.unicode_markup or "").encode(), [note]


def as_utf8(data: bytes) -> bytes:
    return decoded(data)[0]


def as_text_file(name: str, data: bytes) -> tuple[bytes, list[str]]:
    """Convert a file as `decoded` does, but refuse one that is not text."""
    if is_workbook(data) and name.lower().endswith(".xlsx"):
        raise Refusal(f"{name} is a workbook, and this job reads text. Save it as CSV first.")
    text, notes = decoded(data)
    if text.count(0, 0, 8000) > 4 or text.startswith(b"%PDF-"):
        raise Refusal(f"{name} is not a text file. Save it as plain text first.")
    return text, notes
