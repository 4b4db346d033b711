"""Makes new inputs from the lines of an input that a teacher wrote.

A variant may break a rule that the task takes for granted, such as that every order has a customer.
So no job may be failed for its answer to one variant alone.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from random import Random

Files = Mapping[str, Sequence[str]]  # the lines of each file, by its name
_WORD = re.compile(r"\w+")
_ATTEMPTS = 25
_LINES_SEARCHED = 50  # for a word that can replace another


def lines_of(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text.removesuffix("\n").removesuffix("\r")) if text else []


def text_of(lines: Sequence[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def variants(files: Files, random: Random, read_with: str = "") -> Iterator[Files]:
    """Yield different copies of the files, each with one change.

    For a side file, `read_with` is the job's input. Lines of the side file that start with a word
    of that input are the ones changed, because they are the likeliest to affect the answer.
    """
    editor, seen = _Editor(files, random, read_with), [files]
    edits = editor.swap_words, editor.drop_lines, editor.replace_word, editor.repeat_lines
    names = [name for name, lines in files.items() if lines]
    for edit in islice(cycle([*edits, editor.change_number]), _ATTEMPTS if names else 0):
        if (changed := edit(random.choice(names))) not in seen:
            seen.append(changed)
            yield changed


def first_lines(files: Files, most: int) -> Files:
    """Cut each file short, to about `most` lines in all."""
    if sum(map(len, files.values())) <= most:
        return files
    return {name: lines[: max(2, most // len(files))] for name, lines in files.items()}


def repeated(files: Files, times: int) -> Files:
    """Repeat each line of the files so many times, except a line that may hold titles."""
    result = {}
    for name, lines in files.items():
        start = _first_data_line(lines)
        result[name] = [*lines[:start], *(line for line in lines[start:] for _ in range(times))]
    return result


def _first_data_line(lines: Sequence[str]) -> int:
    """Return 1 to skip a first line that may hold titles, or 0 for a very short file."""
    return int(len(lines) > 2)


class _Editor:
    """Each public method takes the name of one file, and returns all the files after a change."""

    def __init__(self, files: Files, random: Random, read_with: str) -> None:
        self._files, self._random = files, random
        self._input_words = dict.fromkeys(_WORD.findall(read_with.lower()))

    def drop_lines(self, name: str) -> Files:
        lines, (start, stop) = self._files[name], self._some_lines(name)
        return {**self._files, name: [*lines[:start], *lines[stop:]] or lines}

    def repeat_lines(self, name: str) -> Files:
        lines, (start, stop) = self._files[name], self._some_lines(name)
        return {**self._files, name: [*lines[:stop], *lines[start:]]}

    def swap_words(self, name: str) -> Files:
        """Swap two words in every file, so that a graph or a join keeps its shape."""
        index = self._some_lines(name)[0]
        if not (words := _WORD.findall(self._files[name][index])):
            return self._files
        column = self._random.randrange(len(words))
        one, other = words[column], self._another_word(name, words[column], column)
        swap = {one: other, other: one}
        return {
            file: [_WORD.sub(lambda word: swap.get(word[0], word[0]), line) for line in lines]
            for file, lines in self._files.items()
        }

    def replace_word(self, name: str) -> Files:
        index = self._some_lines(name)[0]
        if not (words := list(_WORD.finditer(self._files[name][index]))):
            return self._files
        column = self._random.randrange(len(words))
        other = self._another_word(name, words[column][0], column)
        return self._with_text(name, index, words[column], other)

    def change_number(self, name: str) -> Files:
        """Raise the last digit of one number by one, or lower it if it is 9."""
        index = self._some_lines(name)[0]
        if not (digits := list(re.finditer(r"[0-9](?![0-9])", self._files[name][index]))):
            return self._files
        digit = self._random.choice(digits)
        return self._with_text(name, index, digit, "1234567898"[int(digit[0])])

    def _some_lines(self, name: str) -> tuple[int, int]:
        """Pick a range of lines that is at most half of the file. Return its start and stop."""
        lines = self._files[name]
        in_use = [
            index
            for index, line in enumerate(lines if self._input_words else [])
            if not self._input_words.keys().isdisjoint(_WORD.findall(line.lower())[:1])
        ]
        start = self._random.choice(in_use or range(_first_data_line(lines), len(lines)))
        return start, start + self._random.randint(1, max(1, len(lines) // 2))

    def _another_word(self, name: str, word: str, column: int) -> str:
        """Pick a replacement for a word: a number for a number, from its column if possible."""
        lines = self._files[name][_first_data_line(self._files[name]) :][:_LINES_SEARCHED]
        rows: list[list[str]] = list(map(_WORD.findall, lines))
        in_column = [row[column] for row in rows if column < len(row)]
        in_file = [other for row in rows for other in row]
        for words in (in_column, [*in_file, *self._input_words]):
            if alike := [one for one in words if one != word and one.isdigit() == word.isdigit()]:
                return self._random.choice(alike)
        return word + word[-1]

    def _with_text(self, name: str, index: int, old: re.Match[str], new: str) -> Files:
        lines = list(self._files[name])
        lines[index] = old.string[: old.start()] + new + old.string[old.end() :]
        return {**self._files, name: lines}
