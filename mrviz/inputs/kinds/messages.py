"""A table of labelled messages as `label,text` lines."""

from collections import Counter
from collections.abc import Sequence

from mrviz.inputs.choosing import Chooser
from mrviz.inputs.columns import Columns, Role, Unusable
from mrviz.inputs.grid import SPACES, Grid, Row, read_csv, separator_of
from mrviz.inputs.header import ROWS_TRIED, Start, chosen_start
from mrviz.inputs.kind import Kind, LineMaker, counted

_LABEL = Role("label", ["labels?|class|category|sentiment|target|v 1", "type|topic|kind"])
_TEXT = Role("text", ["text|messages?|sms|body|content|review|tweet|sentence|v 2", "e?mail|words"])
_MOST_NAMED = 5  # labels, in the account of what was read


class Messages(Kind):
    roles = (_LABEL, _TEXT)
    needs = "Each row needs a label and a message, as in spam,win cash."

    def cut(self, text: str, chooser: Chooser) -> Grid:
        lines = text.split("\n")
        if "separator" not in chooser.given and all("\t" in line for line in lines if line):
            # No cell runs over a line's end, so a quote that is never closed is part of a message.
            cells = (line.rstrip().split("\t") if line.strip() else () for line in lines)
            return [tuple(cell.strip().strip('"') for cell in row) for row in cells]
        if (separator := separator_of(text, chooser)) == SPACES:
            return [tuple(line.strip().split(None, 1)) for line in lines]
        return read_csv(chooser.name, text, separator)

    def find_start(self, grid: Grid, chooser: Chooser) -> Start:
        """A header has a title that mrviz knows. Ask about a first row with a label of its own."""
        rows = [n for n, row in enumerate(grid[:ROWS_TRIED]) if row]
        for n in rows:
            if all(role.named(grid[n]) for role in self.roles):
                return n, n + 1
        if len(rows) > 2:
            first, *others = (grid[n] for n in rows)
            is_known = any(role.named(first) for role in self.roles)
            for title, *cells in zip(first, *others):
                is_alone = title not in cells and len(set(cells)) < len(cells)
                if is_alone and (is_known or not any(" " in cell for cell in first)):
                    return chosen_start(grid, chooser, rows[0])
        return None, 0

    def line_maker(self, columns: Columns) -> LineMaker:
        chooser = columns.chooser
        if columns.width < 2:
            chooser.refuse(f"It has only one column. {self.needs}")
        chooser.offered |= dict.fromkeys([_LABEL.option, _TEXT.option], columns.singles)
        why = f"No column clearly holds the labels. {self.needs}"
        label_name = columns.pick(_LABEL, _likely_labels(columns), why)
        free = columns.free()
        # With no titles, rows of different widths are messages that hold the separator.
        is_ragged = not columns.titles and len(set(map(len, columns.body))) > 1
        takes_rest = is_ragged and label_name == "column 1" and _TEXT.option not in chooser.given
        text_name = columns.pick(_TEXT, free[:1] if takes_rest else _TEXT.named(free) or free)
        takes_rest = takes_rest or text_name == columns.singles[-1]
        label_of, text_of = columns.getter(label_name), columns.getter(text_name)
        (start,) = columns.sources[text_name]

        def line(row: Row) -> str:
            if not takes_rest:
                columns.check_width(row)
            label = label_of(row)
            text = " ".join((",".join(row[start:]) if takes_rest else text_of(row)).split())
            if not (label and text):
                raise Unusable("it has no message" if label else "it has no label")
            if "," in label or "\n" in label:
                chooser.refuse(f"The label {label[:40]!r} holds a comma or a line break.")
            return f"{label},{text}"

        return line

    def as_read(self, line: str) -> object:
        label, comma, text = line.partition(",")
        return (label, text.replace(",", " ").split()) if comma else None

    def describe(self, lines: Sequence[str], columns: Columns) -> str:
        labels = sorted({line.partition(",")[0][:20] for line in lines})
        named = ", ".join(labels[:_MOST_NAMED]) + (" and more" if labels[_MOST_NAMED:] else "")
        return f"{counted(len(lines), 'message')}, labelled {named}"


def _likely_labels(columns: Columns) -> list[str]:
    """The column with a label's title. Or else the one whose cells repeat, or are single words."""
    if titled := _LABEL.named(columns.singles):
        return titled
    samples = {name: columns.sample(name) for name in columns.singles}
    rows = max(map(len, samples.values()))
    full = {name: cells for name, cells in samples.items() if len(cells) * 2 > rows}
    found = [name for name, cells in full.items() if rows < 3 or _mostly_repeat(cells)]
    single_words = [name for name in found if not any(" " in cell for cell in full[name])]
    return single_words if found[1:] else found


def _mostly_repeat(cells: list[str]) -> bool:
    return sum(times for times in Counter(cells).values() if times > 1) * 2 >= len(cells)
