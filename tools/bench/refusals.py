"""How soon input past a limit is refused, and how long the check takes."""

import gzip
import time
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from openpyxl import Workbook

from bench import texts
from bench.whole import MRVIZ, cost, saved, scratch
from mrviz.analysis.check import check
from mrviz.analysis.probe import run_and_probe as run
from mrviz.jobs import catalog
from mrviz.model.limits import APP, COMMAND_LINE, MB

_MAPPER = "def mapper(offset, line, context):\n    "
_ENDLESS = {
    "a mapper that writes without end": "while True: context.write(line, 1)",
    "a loop that never ends": "while True: pass",
    "a text of 1 GB": "context.write('x' * 10**9, 1)",
    "recursion without end": "mapper(offset, line, context)",
}


def measure() -> Iterator[str]:
    with scratch() as folder:
        novel = saved(folder / "novel.txt", texts.zipf(200_000))
        writer = saved(folder / "job.py", [_MAPPER, _ENDLESS["a mapper that writes without end"]])
        large, packed, workbook = _too_large(folder)
        calls: dict[str, tuple[int, list[object]]] = {
            "a small job, for comparison": (0, ["word-count"]),
            "splits of 1 byte on a novel": (2, ["word-count", novel, "--split-size", 1]),
            "a mapper that writes without end": (1, [writer, novel]),
            "a file that is too large": (2, ["word-count", large]),
            "a .gz file that unpacks too large": (2, ["word-count", packed]),
            "a workbook that unpacks too large": (2, ["max-rainfall", workbook]),
        }
        for name, (status, arguments) in calls.items():
            took = cost([*MRVIZ, "run", *arguments], status)
            if status and "limit" not in took.said:
                raise RuntimeError(f"{name} was refused for another reason: {took.said}")
            yield f"{name}: {took.seconds:.2f} s, {took.megabytes:.0f} MB"
    yield from _in_the_sandbox()
    yield from _checks()


def _too_large(folder: Path) -> tuple[Path, Path, Path]:
    data = b" " * (COMMAND_LINE.input_bytes + MB)
    large, packed, workbook = (folder / name for name in ("a.txt", "a.txt.gz", "a.xlsx"))
    large.write_bytes(data)
    packed.write_bytes(gzip.compress(data, 1) * 10)
    Workbook().save(workbook)
    with zipfile.ZipFile(workbook, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", data)
    return large, packed, workbook


def _in_the_sandbox() -> Iterator[str]:
    scenario = catalog.built_in("word-count").scenario()
    for name, body in _ENDLESS.items():
        job, began = replace(scenario.job, source=_MAPPER + body, sandboxed=True), time.monotonic()
        if not run(replace(scenario, job=job), APP).failure:
            raise RuntimeError(f"The sandbox did not stop {name}.")
        yield f"in the sandbox, {name}: {time.monotonic() - began:.2f} s"


def _checks() -> Iterator[str]:
    for sandboxed in (False, True):
        times = []
        for name, entry in catalog.built_ins().items():
            for sample in entry.samples:
                scenario = entry.scenario(sample)
                scenario = replace(scenario, job=replace(scenario.job, sandboxed=sandboxed))
                for combiner in ("job", "reducer"):
                    settings = replace(scenario.settings, combiner=combiner)
                    began = time.monotonic()
                    check(replace(scenario, settings=settings), APP)
                    times.append((time.monotonic() - began, f"{name}, {sample}"))
        seconds, which = max(times)
        where = " in the sandbox" if sandboxed else ""
        yield f"the slowest check of a sample{where}: {seconds:.2f} s ({which})"
