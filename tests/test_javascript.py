"""tsc checks only the modules that ask for it, so every new one must."""

from mrviz.jobs import catalog


def test_every_module_is_type_checked_or_listed():
    listed = (catalog.HOME / ".ci" / "unchecked-javascript.txt").read_text().split()
    modules = {
        path.relative_to(catalog.HOME).as_posix(): path for path in catalog.PACKAGE.rglob("*.js")
    }
    unasked = {
        name
        for name, path in modules.items()
        if not path.read_text("utf-8").startswith("// @ts-check\n")
    }
    assert unasked == {name for name in listed if name.startswith("mrviz/")}
