"""The sandbox's one-time build. tests/browser/test_under_load.py has the app's side of it."""

import os
import signal
import subprocess
import sys
import time

import pytest

from mrviz.runners.sandbox import build

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it moves the cache as Linux does")
RUN = [sys.executable, "-m", "mrviz", "run", "letter-count", "--sandbox"]
ANSWER = "A\t4\nC\t5\nB\t3\nD\t3\n"


def test_a_damaged_or_cut_off_build_heals_and_two_may_start_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    folder = tmp_path / "mrviz"
    cut_off = subprocess.Popen(RUN, start_new_session=True, stderr=subprocess.DEVNULL)
    while not list(folder.glob("building-*/world.wit")):
        assert cut_off.poll() is None
        time.sleep(0.05)
    os.killpg(cut_off.pid, signal.SIGKILL)
    cut_off.wait()
    assert not build.is_built()

    build._path().write_bytes(b"damaged")
    both = [subprocess.Popen(RUN, stdout=subprocess.PIPE, text=True) for _ in "ab"]
    assert [one.communicate()[0] for one in both] == [ANSWER] * 2
    assert sorted(path.suffix for path in folder.iterdir() if path.suffix != ".lock") == [".cwasm"]


def test_a_cache_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    done = subprocess.run(RUN, capture_output=True, text=True)
    assert done.returncode == 2 and f"in {tmp_path}/file/mrviz. Not a directory." in done.stderr


def test_a_change_of_the_engine_or_of_a_tool_names_another_build(monkeypatch):
    names, sources = {build._name.__wrapped__()}, build._sources()
    assert "mrviz/engine/map.py" in sources
    monkeypatch.setattr(build, "_sources", lambda: sources | {"mrviz/engine/map.py": b""})
    names.add(build._name.__wrapped__())
    monkeypatch.setattr(build, "version", lambda tool: "0")
    assert len({*names, build._name.__wrapped__()}) == 3
