"""Builds and runs the Spark job."""

import importlib.util
import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from mrviz.engine import pipeline
from mrviz.engine.split import can_split, task_numbers
from mrviz.engine.writables import fits
from mrviz.model.failure import JobFailed
from mrviz.model.limits import Refusal
from mrviz.model.scenario import Scenario, Settings
from mrviz.runners.spark.executor import Plan, error_in

_INPUT = "org.apache.hadoop.mapreduce.lib.input."
_OUTPUT = "org.apache.hadoop.mapreduce.lib.output.TextOutputFormat"
_LONG, _TEXT, _NULL = (
    f"org.apache.hadoop.io.{n}" for n in ("LongWritable", "Text", "NullWritable")
)


def missing() -> str | None:
    """What to install, if Spark cannot start here."""
    if importlib.util.find_spec("pyspark") is None:
        return 'Spark is not installed. In the mrviz folder, run: pip install ".[spark]"'
    if not shutil.which("java") and not shutil.which(Path(os.getenv("JAVA_HOME", ""), "bin/java")):
        return "Spark needs Java. Install Java 17 or later, and put it on PATH or in JAVA_HOME."
    return None


@contextmanager
def connect(master: str) -> Iterator[Any]:
    if advice := missing():
        raise Refusal(advice)
    from py4j.protocol import Py4JError
    from pyspark import SparkConf, SparkContext
    from pyspark.errors import PySparkException

    conf = SparkConf().setMaster(master).setAppName("mrviz")
    conf.setAll([("spark.ui.enabled", "false"), ("spark.ui.showConsoleProgress", "false")])
    conf.set("spark.log.level", "OFF")
    conf.set("spark.hadoopRDD.ignoreEmptySplits", "false")  # Hadoop gives an empty file a task
    if master.startswith("local"):
        os.environ["SPARK_LOCAL_IP"] = os.environ["SPARK_LOCAL_HOSTNAME"] = "127.0.0.1"
        os.environ["PYSPARK_PYTHON"] = sys.executable
        conf.setAll([(f"spark.driver.{name}", "127.0.0.1") for name in ("host", "bindAddress")])
    try:
        with SparkContext(conf=conf) as spark:
            yield spark
    except (Py4JError, PySparkException) as error:
        raise _explained(str(error)) from None


def _explained(error: str) -> Exception:
    cause = re.search(r"(?:Exception|Error): (.+)", error)
    reason = (cause[1] if cause else error)[:400]
    return error_in(error) or Refusal(f"Spark could not run the job: {reason}")


def vet(scenario: Scenario) -> None:
    """Stop before Spark starts, if the job cannot load or a setting needs the built-in engine."""
    settings = scenario.settings
    if settings.ties != "arrival" or (settings.partitioner == "range" and not settings.cut_points):
        raise Refusal("On Spark, ties cannot be reordered, and ranges need --cut-points.")
    if failure := pipeline.run(Scenario(scenario.job, (), Settings(reducers=0))).failure:
        raise JobFailed(failure)


def run(
    spark: Any, scenario: Scenario, paths: Mapping[str, str], output: Path | None
) -> dict[str, str]:
    """The part files by name. With `output` the executors write them, and nothing comes back."""
    plan, settings = Plan(replace(scenario, files=())), scenario.settings
    inputs = [_read(spark, name, paths[name], settings) for name in sorted(paths)]
    records = spark.union([rdd for rdd, _ in inputs])

    if settings.reducers:
        plan = replace(plan, key_type=_key_type(_each_task(records, plan, plan.key_types)))
        shuffled = _each_task(records, plan, plan.map_side).repartitionAndSortWithinPartitions(
            settings.reducers, lambda sort_key: sort_key[0]
        )
        lines = _each_task(shuffled, plan, plan.reduce_side)
        names = [f"part-r-{n:05}" for n in range(settings.reducers)]
    else:
        lines = _each_task(records, plan, plan.map_only)
        tasks = task_numbers([length for _, lengths in inputs for length in lengths])
        names = [f"part-m-{task:05}" for task in tasks]

    if output is None:
        return dict(sorted(zip(names, map("".join, lines.glom().collect()))))
    _save(lines, output, names)
    return {}


def _each_task(rdd: Any, plan: Plan, work: Any) -> Any:
    return rdd.mapPartitionsWithIndex(lambda index, items: plan.guarded(work(index, items)))


def _read(spark: Any, name: str, path: str, settings: Settings) -> tuple[Any, list[int]]:
    """The file's records through Hadoop's own input format, and the length of each split."""
    by_lines = bool(settings.split_lines) and can_split(name)
    conf = {"mapreduce.input.lineinputformat.linespermap": str(settings.split_lines or 1)}
    if settings.split_size:
        size = str(settings.split_size)
        conf |= {f"mapreduce.input.fileinputformat.split.{m}size": size for m in ("min", "max")}
    reader = _INPUT + ("NLineInputFormat" if by_lines else "TextInputFormat")
    rdd = spark.newAPIHadoopFile(path, reader, _LONG, _TEXT, conf=conf)
    splits = [part.serializableHadoopSplit().value() for part in rdd._jrdd.rdd().partitions()]
    # NLineInputFormat ends a file's first split one byte early.
    lengths = [split.getLength() + (by_lines and split.getStart() == 0) for split in splits]
    return rdd.map(partial(_record, name)), lengths


def _record(name: str, pair: tuple[int, str]) -> tuple[str, int, str]:
    return name, *pair


def _key_type(types: Any) -> Any:
    """A key's hash depends on its type, so all tasks must agree on one."""
    found = types.take(1)
    if found and found != ["text"]:  # a later number may need a wider type
        found = list(types.aggregate(set(), lambda seen, kind: seen | {kind}, set.union))
    return next((kind for kind in found if all(fits(k, kind) for k in found)), (found or [None])[0])


def _save(lines: Any, output: Path, names: list[str]) -> None:
    if output.is_dir():
        output.rmdir()  # it is empty, and Hadoop wants to make it
    # The raw file system writes no .crc files.
    conf = {"fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem"}
    conf |= {"fs.file.impl.disable.cache": "true"}
    pairs = lines.map(lambda line: (line.removesuffix("\n"), None))
    pairs.saveAsNewAPIHadoopFile(f"file:{output.resolve()}", _OUTPUT, _TEXT, _NULL, conf=conf)
    for n, name in enumerate(names):  # Spark calls every part a reducer's
        (output / f"part-r-{n:05}").rename(output / name)
