"""The JavaScript: that it is checked, and that an exported page holds all of it."""

import base64
import gzip
import json
import re

import pytest
from support import JOBS, trace

from mrviz import player
from mrviz.jobs import catalog
from mrviz.player.export import export_page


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


def test_an_exported_page_holds_every_line_of_code_and_no_line_of_comment(tmp_path, monkeypatch):
    (tmp_path / "a.js").write_text('/** doc */ export const a = "</script>";\n/** more */\n')
    (tmp_path / "b.js").write_text('import {\n  a,\n} from "./a.js";\nexport default a;\n')
    monkeypatch.setattr(player, "_FOLDER", tmp_path)
    packed = re.search(">(.*?)<", player.inline_scripts.__wrapped__("b.js"))[1]
    assert json.loads(gzip.decompress(base64.b64decode(packed))) == {
        "mrviz/a.js": '/** doc */ export const a = "</script>";\n',
        "mrviz/b.js": 'import {\n  a,\n} from "mrviz/a.js";\nexport default a;\n',
    }


def test_one_file_holds_all_that_leans_on_streamlits_markup():
    site = catalog.PACKAGE / "ui" / "hosts" / "browser"  # it draws charts itself, with no Streamlit
    files = catalog.PACKAGE.rglob("*.*s")
    ours = [path for path in files if "vendor" not in path.parts and site not in path.parents]
    private = re.compile("data-testid|data-stale|vega-embed|emotion")
    assert [path.name for path in ours if private.search(path.read_text("utf-8"))] == [
        "streamlit.css"
    ]


@pytest.mark.parametrize("job", JOBS)
def test_an_export_is_small(job):
    assert len(export_page(trace(job)).encode()) < 200_000
