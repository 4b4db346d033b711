"""An edge list or adjacency lists, as lines with two nodes and perhaps a length between tabs."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from mrviz.helpers import edge, lone_node
from mrviz.inputs.choosing import Chooser
from mrviz.inputs.columns import ROW_NUMBERS, Columns, Role, Unusable, usual_width
from mrviz.inputs.grid import Grid, Row, shown_row
from mrviz.inputs.header import Start, chosen_start, has_numbered_titles, start_of
from mrviz.inputs.kind import LineMaker, StrictKind, counted
from mrviz.inputs.kinds.graph_lists import EDGES, LISTS, Lists, bracketed, node_name
from mrviz.inputs.numbers import digits, number_reader, starts_as_number

_NODE = r"(node|page|vertex|url|user|person|city|town|station|airport)"
_FROM = Role(
    "from",
    [
        r"(.* )?(from|source|src|origin|start|von)(node)?(id)?( .*)?",
        rf"{_NODE} (1|a)|u|follower|parent",
        rf"{_NODE}( id)?",
    ],
)
_TO = Role(
    "to",
    [
        r"(.* )?(to|target|dst|dest|destination|end|nach)(node)?(id)?( .*)?",
        rf"{_NODE} (2|b)|v|followee|followed|child",
        r"(out ?)?links?|neighbou?rs?|friends?|targets",
    ],
)
_LENGTH = Role("length", [r"(.* )?(weight|length|distance|cost|km|miles|minutes)( .*)?|w|time"])
_NO_LENGTH = Role("no length", [rf"{ROW_NUMBERS}|(.* )?(id|label|year|date|timestamp)"])
_NONE = "none"
_NO_NAME = re.compile(r'[\[\]{}"]|^\d+,\d+$')
_UNDIRECTED = {"Undirected", "undirected"}  # as Gephi marks an edge that goes both ways
_DECIMAL = re.compile(r"\d*\.\d+")
_NETWORKX = re.compile(
    r"""\{(?:[^{\n]*['"](?:weight|length|distance|cost|time)['"]: (?:np\.\w+\()?([^,})]+).*)?\}$""",
    re.MULTILINE,
)
_SEPARATORS = re.compile(r"""[\s,;:'"()\[\]{}]+""")


class Graph(StrictKind):
    roles = (_FROM, _TO, _LENGTH)
    least_columns = 4
    needs = "Each row needs an edge, as in A B, or a node and all its neighbours, as in A: B C."

    def __init__(self, has_lengths: bool) -> None:
        self.has_lengths = has_lengths

    def tidied(self, text: str) -> str:
        return "\n".join(bracketed(_NETWORKX.sub(r"\1", text).split("\n")))

    def find_start(self, grid: Grid, chooser: Chooser) -> Start:
        """A title can look like any edge, so this asks about a first row that stands apart."""
        if max(map(len, grid)) < 2:
            return None, 0
        header, first = start_of(self.roles, grid, _data_test(grid))
        above, below = [n for n in range(first) if grid[n]], list(filter(None, grid[first:]))
        if header is not None:
            is_named = sum(bool(role.named(grid[header])) for role in self.roles) > 1
            if is_named or any(all(map(digits, cells)) for cells in zip(*below[:100])):
                return header, first
        if not below:
            return None, 0
        if all(len(grid[n]) == 1 and " " in grid[n][0] for n in above):  # a heading in words
            return chosen_start(grid, chooser, first) if _has_counts(below) else (None, first)
        return chosen_start(grid, chooser, above[-1])

    def line_maker(self, columns: Columns) -> LineMaker:
        chooser, rows = columns.chooser, columns.body
        if columns.width < 2:
            chooser.refuse(f"It has only one column. {self.needs}")
        if _is_matrix(rows) or _is_matrix([row[1:] for row in rows if row[0]]):
            why = (
                "It looks like a matrix with a row and a column for each node, which mrviz does "
                f"not read. {self.needs} Only if each row is one edge, say that its form is edges."
            )
            chooser.choose("graph-form", [EDGES], [], why)
        start, end = columns.pick_all([_FROM, _TO], _first_two(columns))
        source_of, index = columns.getter(start), columns.sources[end][0]
        # Further titles mean further columns, unless they go on as link2 follows link1.
        has_more = any(_shape(name) != _shape(end) for name in columns.singles[index + 1 :])
        rest = slice(
            index,
            index + 1 if columns.titles and (has_more or start != columns.singles[0]) else None,
        )
        lists = Lists([node_name(source_of(row)) for row in rows], [row[rest] for row in rows])
        why = (
            f"A row such as ({shown_row(max(rows, key=lambda row: len(' '.join(row).split())))}) "
            "could be one edge, or a node with a list of its neighbours. So the form of the graph "
            "is not clear."
        )
        forms = [EDGES] if _LENGTH.option in chooser.given else lists.possible_forms()
        if chooser.choose("graph-form", [EDGES, LISTS], forms, why) == EDGES:
            return _edge_maker(columns, start, end, self._length_reader(columns))
        read = number_reader([], chooser) if self.has_lengths else lambda length: ""

        def lines(row: Row) -> str:
            if not (source := node_name(source_of(row))):
                raise Unusable("it starts with no node")
            edges = (_line(source, to, read(length)) for to, length in lists.neighbours(row[rest]))
            return "\n".join(edges) or _line(source, "", "")

        return lines

    def _length_reader(self, columns: Columns) -> Callable[[Row], str]:
        """The function that gives an edge's length, or "" if the graph has none."""
        chooser, free = columns.chooser, columns.free()
        if not self.has_lengths or not (free or _LENGTH.option in chooser.given):
            return lambda row: ""
        found = [name for name in free if any(map(starts_as_number, columns.sample(name)))]
        if columns.titles:
            found = (
                _LENGTH.named(free) or [n for n in found if not _NO_LENGTH.named([n])] or [_NONE]
            )
        if (name := chooser.choose(_LENGTH.option, [*columns.singles, _NONE], found)) == _NONE:
            return lambda row: ""
        length_of, read = columns.getter(name), number_reader(columns.cells(name), chooser)
        # A line may stop after its nodes, but an empty cell in a table is a gap.
        is_table = (
            columns.titles
            or not columns.lines
            or any(s.endswith((",", ";", "\t")) for s in columns.lines)
        )
        way = chooser.style.setting("graph-form", EDGES)

        def length(row: Row) -> str:
            if not (cell := length_of(row)) and is_table and "graph-form" not in chooser.given:
                raise Unusable(f"it has no length. To give such edges the length 1, use {way}")
            if cell and not read(cell):
                raise Unusable(f"its length, {cell[:40]}, is not a number")
            return read(cell) or "1"

        return length

    def as_read(self, line: str) -> object:
        found = edge(line)
        return found[: 3 if self.has_lengths else 2] if found else lone_node(line)

    def describe(self, lines: Sequence[str], columns: Columns) -> str:
        ends = [line.split("\t")[:2] for line in lines]
        nodes = {node.strip('"') for pair in ends for node in pair if node}
        said = f"{counted(sum(map(all, ends)), 'edge')} among {counted(len(nodes), 'node')}"
        has_none = self.has_lengths and all(line.count("\t") < 2 for line in lines)
        return f"{said}, each of length 1" if has_none else said


def _shape(cell: str) -> str:
    """Names such as p1 and p2 have one shape, and so have single letters of one case."""
    if len(cell) == 1 and cell.isalpha():
        return "A" if cell.isupper() else "a"
    return re.sub(r"\d+([.,]\d+)?", "9", cell[:100])


def _data_test(grid: Grid) -> Callable[[Row], bool]:
    """A row is data if it has a length, a list or another row's node, or is shaped like another."""
    rows, width = list(dict.fromkeys(grid)), usual_width(grid)
    names = Counter(name for row in rows for name in set(_SEPARATORS.split(" ".join(row))))
    cells = Counter(cell for row in rows for cell in set(row))
    shapes = Counter(shape for row in rows[:1000] for shape in enumerate(map(_shape, row)))

    def listed_in(row: Row) -> set[str]:
        return set(_SEPARATORS.split(" ".join(row[1:]))) - {"", *row}

    return lambda row: (
        not has_numbered_titles(row)
        and (
            (len(row) == width > 2 and any(map(digits, row[2:])))
            or row[-1].startswith(("[", "{"))
            or any(cell and max(cells[cell], names[cell]) > 1 for cell in row)
            or (" " not in row[0] and any(cells[name] for name in listed_in(row)))
            or all(shapes[shape] > 1 for shape in enumerate(map(_shape, row)))
        )
    )


def _has_counts(rows: Grid) -> bool:
    """Whether the first row could count the nodes and edges, or number the columns."""
    top, others = rows[0], rows[1:]
    if len(rows) < 3 or not all(map(str.isdecimal, top)):
        return False
    if top == ("0", "1", "2") and not any(
        "0" in row or row[2:] == ("2",) for row in others
    ):  # pandas' titles
        return True
    nodes = str(len({cell for row in others for cell in row[:2]}))
    return len(top) == 1 or (
        top[-1] == str(len(others)) and (top[0] == nodes or len(top) < len(rows[-1]))
    )


def _is_matrix(rows: Grid) -> bool:
    """Whether the rows are a square that holds only 0 and 1, or that has 0 on its diagonal."""
    if len(rows) < 3 or any(len(row) != len(rows) for row in rows):
        return False
    is_binary = {cell for row in rows for cell in row} <= {"0", "1"}
    return is_binary or all(row[n] == "0" for n, row in enumerate(rows))


def _first_two(columns: Columns) -> list[str]:
    """The first two columns that could hold nodes. Beside other columns, they must be alike."""
    names = columns.singles
    if len(names) > 2 and columns.titles:
        others = [*_NO_LENGTH.named(names[:1]), *_LENGTH.named(names)]
        names = [name for name in names if name not in others]
    if len(names) <= 2:
        return names
    if len(names) > 3 and columns.counts_rows(names[0]):  # it may number the edges
        return []
    tests = (starts_as_number, _DECIMAL.fullmatch)
    kinds = {tuple(columns.mostly(name, test) for test in tests) for name in names[:2]}
    return names[:2] if len(kinds) == 1 and not (columns.titles and len(names) > 3) else []


def _edge_maker(
    columns: Columns, start: str, end: str, length_of: Callable[[Row], str]
) -> LineMaker:
    source_of, target_of = columns.getter(start), columns.getter(end)

    def lines(row: Row) -> str:
        if columns.titles:
            columns.check_width(row)
        source, target = node_name(source_of(row)), node_name(target_of(row))
        if not (source and target):
            raise Unusable("it does not have two nodes")
        line = _line(source, target, length := length_of(row))
        return f"{line}\n{_line(target, source, length)}" if _UNDIRECTED.intersection(row) else line

    return lines


def _line(source: str, target: str, length: str) -> str:
    if _NO_NAME.search(source) or _NO_NAME.search(target):
        raise Unusable("a node's name holds one of the signs [ ] { } \"")
    line = f"{source}\t{target}\t{length}" if length else f"{source}\t{target}"
    is_misread = source[0] in "#%" or (
        target and source[0] in "SsFf" and not edge(line)
    )  # as a comment or title
    return f'"{source}"\t{target}\t{length or 1}' if is_misread else line
