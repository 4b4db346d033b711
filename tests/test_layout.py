"""Each folder imports only from those before it, as docs/architecture.md lays them out."""

import ast
from graphlib import TopologicalSorter

from mrviz.jobs.catalog import PACKAGE

LAYERS = [
    {"helpers"},
    {"model"},
    {"engine"},
    {"cluster"},
    {"runners"},
    {"inputs", "jobs"},
    {"job_files"},
    {"analysis"},
    {"views"},
    {"player"},
    {"teach"},
    {"links", "loading"},
    {"api", "homework", "ui"},
    {"cli"},
    {"__init__", "__main__"},
]
FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
    for path in PACKAGE.rglob("*.py")
}


def imported_by(name):
    """Every module that a file imports, at its top or inside a function."""
    found = set()
    for node in ast.walk(ast.parse(FILES[name].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                found.add(whole if {whole, f"{whole}.__init__"} & FILES.keys() else node.module)
    return {f"{one}.__init__" if f"{one}.__init__" in FILES else one for one in found}


IMPORTS = {name: imported_by(name) for name in FILES}


def part(name):
    return name.split(".")[1]


def test_each_folder_imports_only_from_those_before_it():
    level = {name: n for n, layer in enumerate(LAYERS) for name in layer}
    assert set(map(part, FILES)) == set(level)
    upward = [
        (name, other)
        for name in FILES
        for other in IMPORTS[name] & FILES.keys()
        if part(other) != part(name) and level[part(other)] >= level[part(name)]
    ]
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    order = TopologicalSorter({name: IMPORTS[name] & FILES.keys() for name in FILES})
    assert set(order.static_order()) == set(FILES)  # it raises on a circle


def test_only_its_host_imports_streamlit_and_one_module_tunes_the_collector():
    def users_of(package):
        return {name for name in FILES if package in {one.split(".")[0] for one in IMPORTS[name]}}

    assert {name.rpartition(".")[0] for name in users_of("streamlit")} == {
        "mrviz.ui.hosts.streamlit"
    }
    assert {name for name in users_of("gc") if ".guest." not in name} == {"mrviz.runners.gc_tuning"}


def test_one_module_builds_syntax_trees():
    """It holds a lock while it does so, which a second caller would not know of."""
    callers = {name for name, path in FILES.items() if "ast.parse(" in path.read_text("utf-8")}
    assert callers == {"mrviz.engine.source"}
