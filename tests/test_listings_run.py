"""Each listing runs on its real system, and gives mrviz's answer and the one worked by hand.

Hadoop's Streaming jar does not come with pyspark. So those scripts run as real processes around a
real `sort`, and their command runs on `mrviz streaming`, which the recorded cases hold to Hadoop.
"""

import json
import os
import runpy
import shutil
import subprocess
import sys
from operator import add
from pathlib import Path

import pytest
from hadoop.recorder.record import JARS, classpath
from support import answer, trace

from mrviz.runners.spark import driver
from mrviz.views.listings import folder_of, jobs_with_listings

needs_java = pytest.mark.skipif(driver.missing() is not None, reason=driver.missing() or "")
needs_a_shell = pytest.mark.skipif(os.name != "posix", reason="It needs sh and sort.")
each_job = pytest.mark.parametrize("job", jobs_with_listings())

# Each input is two files, so that pairs from two map tasks must meet.
INPUTS = {
    "word-count": ["the rain  fell\n\nthe\train ran\n", "The sea\nthe rain ran ran\n"],
    # Equal sites are apart, and on a hash of the whole key one word would go to both reducers.
    "secondary-sort": [
        "rain 10\nsnow 3\nrain 9\nrain 10\nsun 0\nrain 2\n",
        "rain 9\nsnow 4\nrain 1\nsnow 3\nrain 10\nsun 0\n",
    ],
}
BY_HAND = {
    "word-count": ["The\t1", "fell\t1", "rain\t3", "ran\t3", "sea\t1", "the\t3"],
    "secondary-sort": ["rain\t4", "snow\t2", "sun\t1"],
}
REDUCERS = {"word-count": 3, "secondary-sort": 2}


def on_mrviz(job):
    run = trace(job, *INPUTS[job], reducers=REDUCERS[job])
    assert answer(run) == BY_HAND[job]
    return list(run.outputs.values())


def input_of(job, scratch):
    (folder := scratch / f"{job}-input").mkdir()
    for number, text in enumerate(INPUTS[job]):
        (folder / f"{number}.txt").write_bytes(text.encode())
    return folder


def part_files(folder):
    return [path.read_text("utf-8") for path in sorted(folder.glob("part-*"))]


def sorted_lines(texts):
    return sorted("".join(texts).splitlines())


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def hadoop_output(tmp_path_factory):
    """The folder in which one JVM has run every Java listing on Hadoop's LocalJobRunner."""
    scratch, jars = tmp_path_factory.mktemp("java"), classpath(JARS)
    settings = {
        "hadoop.tmp.dir": scratch / "tmp",
        "mapreduce.jobtracker.staging.root.dir": scratch / "staging",
        "mapreduce.client.progressmonitor.pollinterval": 10,  # or each job takes seconds
        "mapreduce.client.completion.pollinterval": 10,
    }
    form = "<property><name>{}</name><value>{}</value><final>true</final></property>"
    properties = "".join(form.format(*setting) for setting in settings.items())
    (scratch / "test-site.xml").write_text(f"<configuration>{properties}</configuration>")
    sources = {job: next(folder_of(job).glob("*.java")) for job in jobs_with_listings()}
    path = os.pathsep.join([str(scratch), *jars])
    launcher = Path(__file__).with_name("RunListings.java")
    output_of("javac", "-proc:none", "-cp", path, "-d", scratch, launcher, *sources.values())
    runs = [(one.stem, input_of(job, scratch), scratch / job) for job, one in sources.items()]
    output_of("java", "-cp", path, "RunListings", *(word for run in runs for word in run))
    return scratch


@needs_java
@pytest.mark.skipif(not shutil.which("javac"), reason="It needs a JDK.")
@each_job
def test_java_on_hadoop_writes_the_same_part_files(job, hadoop_output):
    assert part_files(hadoop_output / job) == on_mrviz(job)


@pytest.fixture(scope="module")
def spark():
    with driver.connect("local[2]") as context:
        yield context


@needs_java
@each_job
def test_pyspark_on_spark_gives_the_same_answer(job, spark, tmp_path, monkeypatch):
    program, output = str(folder_of(job) / "with_spark.py"), tmp_path / "output"
    monkeypatch.setattr(sys, "argv", [program, str(input_of(job, tmp_path)), str(output)])
    runpy.run_path(program, run_name="__main__")
    assert len(part_files(output)) == REDUCERS[job]
    assert sorted_lines(part_files(output)) == sorted_lines(on_mrviz(job))


@needs_java
def test_the_operations_that_a_lesson_says_shuffle_are_those_that_do(spark):
    pairs = spark.parallelize([("a", 1), ("b", 1), ("a", 1)], 2)
    narrow = pairs.map(tuple), pairs.flatMap(list), pairs.filter(bool)
    wide = pairs.reduceByKey(add), pairs.groupByKey(), pairs.join(pairs), pairs.distinct()
    shuffles = [
        b"ShuffledRDD" in one.toDebugString() for one in (*narrow, *wide, pairs.sortByKey())
    ]
    assert shuffles == [False] * 3 + [True] * 5


@each_job
def test_mrjob_on_its_inline_runner_gives_the_same_answer(job, tmp_path):
    program, files = folder_of(job) / "with_mrjob.py", input_of(job, tmp_path)
    scratch = "--local-tmp-dir", tmp_path
    written = output_of(sys.executable, program, "--runner=inline", "--no-conf", *scratch, files)
    pairs = (map(json.loads, line.split("\t")) for line in written.splitlines())
    assert sorted(f"{word}\t{count}" for word, count in pairs) == sorted_lines(on_mrviz(job))


@needs_a_shell
@each_job
def test_the_streaming_scripts_around_a_real_sort_give_the_same_answer(job):
    pipeline = '"$0" mapper.py | LC_ALL=C sort | "$0" reducer.py'
    given = {"input": "".join(INPUTS[job]), "cwd": folder_of(job)}
    written = output_of("sh", "-c", pipeline, sys.executable, **given)
    assert written.splitlines() == sorted_lines(on_mrviz(job))


@needs_a_shell
@each_job
def test_the_streaming_command_writes_the_same_part_files(job, tmp_path):
    (mapred := tmp_path / "mapred").write_text(
        f'#!/bin/sh\nexec "{sys.executable}" -m mrviz "$@"\n'
    )
    mapred.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    paths = input_of(job, tmp_path), tmp_path / "output"
    output_of("sh", "run.sh", *paths, cwd=folder_of(job), env=environment)
    assert part_files(paths[1]) == on_mrviz(job)
