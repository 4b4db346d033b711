import os
import sys

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("using")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# These use sh, programs such as cat, symbolic links, or paths with slashes. On Windows they are
# skipped, and tests/browser/test_windows.py runs a Streaming job and a closed pipe instead.
NEED_POSIX = (
    "test_streaming.py::",
    "test_cli.py::test_a_dash_is_standard_input",
    "test_cli.py::test_a_full_disk_is_named",
    "test_cli.py::test_a_reader_that_stops_early",
    "test_cli.py::test_export_never_writes_over_its_input",
    "--output no/page.html",
    "test_marking.py::test_a_class_is_marked_the_same_every_time",
)


def pytest_xdist_auto_num_workers(config):
    """Run the tests of a single file in this process, which starts sooner than workers do."""
    files = {argument.partition("::")[0] for argument in config.args}
    return 0 if len(files) == 1 and files.pop().endswith(".py") else None


def pytest_make_parametrize_id(val, argname):
    """Name a bytes parameter after its argument, and not after its value.

    Every worker must give a test the same name, but an archive's bytes hold the time it was made.
    """
    return argname if isinstance(val, bytes) else None


def pytest_runtest_setup(item):
    if sys.platform == "win32" and any(name in item.nodeid for name in NEED_POSIX):
        pytest.skip("it needs a POSIX system")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("MRVIZ_NO_SKIPS"):
        report.outcome = "failed"
    return report
