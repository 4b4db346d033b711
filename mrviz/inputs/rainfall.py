"""A table of readings as `date,time,mm` lines. Dates stay as typed."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal

from mrviz.helpers import reading
from mrviz.inputs.kind import Cells, Kind, Role, Unusable
from mrviz.inputs.upload import Unclear

_RAIN = (
    r"(rain|rainfall|rain fall|precip|precipitations?|precipitacion|precipitacao|prcp|rr|rsk"
    r"|niederschlag|niederschlags(ho|hoe)he|niederschlagsmenge|regen|neerslag|pluie|lluvia|chuva)"
)
_UNIT = r"( (in )?(mm|cm|in|inch|inches|millimet(er|re)s))?"
_NOT_AN_AMOUNT = r"(?!.*\b(ind|flag|quality|type|form|prob|probability|chance|attributes|id)\b)"
_DATE = r"(date|datum|fecha|data|timestamp|datetime|time stamp|zeitstempel)"
_TIME = r"(time|hour|hr|zeit|uhrzeit|stunde|heure|hora|tijd)"

_CLOCK = re.compile(r"\d{1,2}:\d\d.*")
_TIMESTAMP = re.compile(
    r"(.*?\d)(?:T|,? +(?:at +)?)(\d{1,2}(?:[:.h]\d\d(?![.\d])|:\d\d| ?[AaPp][Mm]).*)"
)
_PACKED = re.compile(r"((?:19|20)\d{6})T?(\d\d(?::?\d\d){0,2}Z?)")  # 2015072923
_NUMBER = re.compile(r"([-+]?[\d.,]*\d[.,]?(?:[eE][-+]?\d{1,2})?)(?:mm)?", re.ASCII)
_THOUSANDS = r"[1-9]\d{{0,2}}(\{0}\d{{3}})+(\{1}\d*)?"
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "?"}


def _line_maker(rows: Sequence[Cells], decimal: str | None) -> Callable[[Cells], str]:
    sign = {"comma": ",", "point": "."}[decimal] if decimal else _decimal_sign(rows)
    dated = sum(any(map(str.isdigit, row["date"])) for row in rows) * 2 >= len(rows)

    def line(row: Cells) -> str:
        amount = _amount(row["rainfall"], sign)
        date, time = _date_and_time(" ".join(row["date"].split()))
        if not date:
            raise Unusable("it has no date")
        if (dated and not any(map(str.isdigit, date))) or re.fullmatch(r"\d{9,}", date):
            raise Unusable(f"{date[:30]!r} is not a date")
        time = " ".join((row.get("time") or time).split())
        return f"{date.replace(',', '')},{time.replace(',', '')},{amount}"

    return line


def _date_and_time(cell: str) -> tuple[str, str]:
    found = _TIMESTAMP.fullmatch(cell[:100]) or _PACKED.fullmatch(cell)
    return (found[1], found[2]) if found else (cell, "")


def _digits(cell: str) -> str | None:
    plain = unicodedata.normalize("NFKC", cell[:60]).replace("−", "-")
    found = _NUMBER.fullmatch(re.sub(r"[\s'’]", "", plain))
    return found[1].removeprefix("+") if found else None


def _decimal_sign(rows: Sequence[Cells]) -> str | None:
    """The sign that the column's own numbers prove. None if they prove both."""
    numbers = {_digits(row["rainfall"]) or "" for row in rows}
    proved = {
        sign
        for sign, other in (",.", ".,")
        for number in numbers
        if re.search(rf"\{sign}[^.,]*$", number)
        and not re.fullmatch(_THOUSANDS.format(sign, other), number.lstrip("-"))
    }
    doubtful = sorted(n for n in numbers if re.fullmatch(r"[1-9]\d{0,2},\d{3}", n))
    if doubtful and len(proved) != 1:
        message = (
            f"The comma in the reading {doubtful[0]} could be a decimal sign or mark thousands. "
            "Choose the decimal sign (--decimal comma or --decimal point)."
        )
        raise Unclear(message, {}, {})
    return None if len(proved) == 2 else next(iter(proved), ".")


def _amount(cell: str, sign: str | None) -> str:
    if cell.lower() in _MISSING:
        raise Unusable("the reading is missing")
    number = _digits(cell) or ""
    if number.startswith("-") and number.strip("-0.,"):
        raise Unusable(f"{cell} is below zero, which marks a gap")
    sign = sign or ("," if number.rfind(",") > number.rfind(".") else ".")
    thousands = "." if sign == "," else ","
    if re.fullmatch(_THOUSANDS.format(thousands, sign), number):
        number = number.replace(thousands, "")
    if not re.fullmatch(rf"-?\d*\{sign}?\d*([eE].*)?", number or "none"):
        raise Unusable(f"{cell[:30]!r} is not a number")
    text = format(abs(Decimal(number.replace(",", "."))).normalize(), "f")
    if not reading(f",,{text}"):
        raise Unusable(f"{cell[:30]} is too large for a reading")
    return text


def _is_date(cell: str) -> bool:
    return not _CLOCK.fullmatch(cell) and (
        not _digits(cell) or bool(re.fullmatch(r"\d{8,}|\d+\.\d+\.\d*", cell))
    )


KIND = Kind(
    roles=(
        Role(
            "date",
            1,
            [r"year month day", r"date|datum|fecha", rf"(.* )?{_DATE}( .*)?", r"day|tag|jour|dia"],
            _is_date,
        ),
        Role(
            "rainfall",
            3,
            [_RAIN + _UNIT, rf"{_NOT_AN_AMOUNT}(.* )?{_RAIN}( .*)?", r"((amount|depth) )?mm"],
            lambda cell: _digits(cell) and not _is_date(cell),
        ),
        Role("time", 2, [_TIME, rf"(.* )?{_TIME}( .*)?"], _CLOCK.fullmatch, required=False),
    ),
    line_maker=_line_maker,
    as_read=reading,
)
