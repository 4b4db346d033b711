"""Seeded input of any size."""

import itertools
import random
from collections.abc import Iterator
from datetime import datetime, timedelta

VOCABULARY = 20_000
WORDS_PER_LINE = 10


def zipf(words: int) -> Iterator[str]:
    """Lines in which a word's frequency is proportional to 1/rank."""
    chance = random.Random(42)
    vocabulary: dict[str, None] = {}
    while len(vocabulary) < VOCABULARY:
        length = 3 + int(chance.random() * 7)
        vocabulary["".join(chr(97 + int(chance.random() * 26)) for _ in range(length))] = None
    known = list(vocabulary)
    weights = list(itertools.accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
    for _ in range(words // WORDS_PER_LINE):
        yield " ".join(chance.choices(known, cum_weights=weights, k=WORDS_PER_LINE)) + "\n"


def distinct(words: int) -> Iterator[str]:
    numbers = random.Random(42).sample(range(10**7), words)
    for start in range(0, words, WORDS_PER_LINE):
        yield " ".join(f"w{n}" for n in numbers[start : start + WORDS_PER_LINE]) + "\n"


def hot(words: int) -> Iterator[str]:
    return itertools.repeat(" ".join(["rain"] * WORDS_PER_LINE) + "\n", words // WORDS_PER_LINE)


def one_line(words: int) -> Iterator[str]:
    return (line.replace("\n", " ") for line in zipf(words))


def pages(words: int) -> Iterator[str]:
    return (f"http://site{n % 500}.example/{n} {line}" for n, line in enumerate(zipf(words)))


def readings(rows: int) -> Iterator[str]:
    chance, start = random.Random(42), datetime(1950, 1, 1)
    for hour in range(rows):
        yield f"{start + timedelta(hours=hour):%Y-%m-%d,%H:%M},{chance.randrange(400)}\n"


def orders(rows: int) -> Iterator[str]:
    chance = random.Random(42)
    return (f"{chance.randrange(rows // 10)},item {n}\n" for n in range(rows))


def customers(order_rows: int) -> Iterator[str]:
    return (f"{n},name {n}\n" for n in range(order_rows // 10))
