"""What `mrviz site` refuses. tests/browser/test_site*.py try the site itself."""

import pytest

from mrviz.cli import main
from mrviz.ui.hosts.browser.builder import pyodide


def refusal(capsys, *flags):
    assert main(["site", *map(str, flags)]) == 2
    return capsys.readouterr().err


def test_a_folder_that_it_did_not_make_is_left_alone(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert "did not make it" in refusal(capsys, "--output", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_exercises_inside_the_site_are_refused(tmp_path, capsys):
    (tmp_path / "homework").mkdir()
    (tmp_path / ".mrviz-site").touch()
    said = refusal(capsys, "--output", tmp_path, "--exercises", tmp_path / "homework")
    assert "solutions would be published" in said


def test_with_no_npm_it_says_how_to_get_the_runtime(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(pyodide, "cache_folder", lambda: tmp_path)
    said = refusal(capsys, "--output", tmp_path / "site")
    assert "npm pack pyodide@" in said and "--runtime" in said
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("given", "cause"),
    [(".", "pyodide.mjs is different"), ("pyodide.mjs", "not a whole"), ("gone", "no file")],
)
def test_another_runtime_is_refused(tmp_path, capsys, given, cause):
    (tmp_path / "pyodide.mjs").write_text("changed")
    assert cause in refusal(capsys, "--output", tmp_path / "site", "--runtime", tmp_path / given)
