"""The same jobs on Spark give the same part files."""

import bz2
import gzip
import subprocess
import sys
from dataclasses import replace

import pytest
from support import JOBS, WORDS, scenario
from test_hadoop_cases import HOOKS
from test_rounds import SHARES

import mrviz
from mrviz.analysis.probe import run_and_probe as run
from mrviz.cli import main, spark_files
from mrviz.model.scenario import Settings
from mrviz.runners.spark import driver

needs_spark = pytest.mark.skipif(driver.missing() is not None, reason=driver.missing() or "")
NUMBERS = "def mapper(o, line, c):\n    c.write((line[0], int(line[1:])), None)"


@pytest.fixture(scope="module")
def spark():
    with driver.connect("local[2]") as context:
        yield context


@needs_spark
@pytest.mark.parametrize(
    "chosen",
    [
        *(scenario(job) for job in JOBS if job != "pagerank"),
        # This graph has a dead end too, and takes 7 rounds where the sample takes 16.
        scenario("pagerank", "A B\nA C\nB A\nB C\n", reducers=2, split_lines=3),
        scenario("mean-rainfall", combiner="reducer"),
        scenario(
            "distinct-domains", partitioner="hash", reducers=3, split_lines=None, split_size=50
        ),
        scenario("word-count", reducers=2, partitioner="range", cut_points=("s",)),
        scenario("word-count", "\ufeffa\r\nb c d\r\n", "", reducers=0, split_size=7),
        scenario("word-count", "\na\n\nb c\n", "", reducers=0, split_lines=1),
        scenario(HOOKS, "a b\nb\n", "", reducers=9),
        scenario(NUMBERS, "a-1\nb-2\n", f"c{2**40}\n", reducers=3),
    ],
    ids=lambda chosen: chosen.job.name,
)
def test_spark_gives_the_same_part_files(spark, chosen, tmp_path):
    paths = spark_files.written(chosen.files, tmp_path)
    assert driver.run(spark, chosen, paths, None) == run(chosen).outputs


@needs_spark
@pytest.mark.parametrize("reducers", [0, 2])
def test_files_as_people_save_them_and_an_output_folder(spark, tmp_path, reducers):
    saved = {
        "a, [1].txt": b"b a\nb\n",
        "d:1.txt": b"colon\n",
        "e.bz2": bz2.compress(b"a packed line of quite a few words, longer than all the others\n"),
        "b.txt": "café b\n".encode("utf-16"),
        "c.txt.gz": gzip.compress(b"a long line of words\n"),
    }
    for name, data in saved.items():
        (tmp_path / name).write_bytes(data)
    names = [str(tmp_path / name) for name in saved]
    (tmp_path / "scratch").mkdir()
    chosen = replace(scenario("word-count"), settings=Settings(reducers=reducers))
    paths = spark_files.readable(chosen.job, names, {}, tmp_path / "scratch").paths
    assert ["scratch" in path for path in paths.values()] == [True, True, False, True, False]

    assert driver.run(spark, chosen, paths, tmp_path / "out") == {}
    written = {path.name: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()}
    assert written == mrviz.run("word-count", *names, reducers=reducers).outputs | {"_SUCCESS": ""}


def test_the_tables_of_a_join_are_read_together_for_spark(tmp_path):
    (tmp_path / "people.csv").write_text("id;name\nc1;Oak\n")
    (tmp_path / "orders.csv").write_text("c1,tea\n")
    (scratch := tmp_path / "scratch").mkdir()
    people, orders = str(tmp_path / "people.csv"), str(tmp_path / "orders.csv")
    paths = spark_files.readable(scenario("join").job, [people, orders], {}, scratch).paths
    assert list(paths) == ["customers-people.csv", "orders.csv"]
    assert paths["orders.csv"].endswith("/orders.csv") and (scratch / "0").read_text() == "c1,Oak\n"
    (side,) = spark_files.readable(
        scenario("map-join").job, [orders], {"side": people}, scratch
    ).side
    assert (side.name, side.data) == ("customers.csv", b"c1,Oak\n")


@needs_spark
def test_a_url_may_be_a_folder_and_two_may_end_alike(spark, tmp_path):
    for name in ("x/in.txt", "y/in.txt", "y/more.txt", "y/_SUCCESS"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("rain\n")

    def index(*urls):
        found = driver.files_at(spark, [f"file://{tmp_path}/{url}" for url in urls])
        paths = spark_files.with_remote({}, found)
        text = driver.run(spark, scenario("inverted-index", ""), paths, None)["part-r-00000"]
        return text.replace(f"file:{tmp_path}/", "")

    assert index("y") == "rain\tin.txt,more.txt\n"
    assert index("x/in.txt", "y/i*") == "rain\tx/in.txt,y/in.txt\n"


@needs_spark
def test_a_file_of_more_than_32_mb_is_one_split(spark, tmp_path):
    (tmp_path / "in").write_text((" " * 999_999 + "\n") * 40)
    chosen, paths = scenario("word-count", "", reducers=0), {"in": f"file:{tmp_path}/in"}
    assert driver.run(spark, chosen, paths, None) == {"part-m-00000": ""}


@needs_spark
def test_a_driver_on_spark_reads_the_same_counters(spark, tmp_path):
    chosen, rounds = scenario(SHARES, "a b a\nc\n", "", reducers=2, split_lines=1), []
    paths, expected = spark_files.written(chosen.files, tmp_path), run(chosen)
    assert driver.run(spark, chosen, paths, None, rounds) == expected.outputs
    assert [(one.counters, one.job_counters) for one in rounds] == [
        (one.counters, one.job_counters) for one in expected.rounds
    ]


def command(*arguments):
    call = [sys.executable, "-m", "mrviz", "run", *map(str, arguments), "--engine", "spark"]
    return subprocess.run(call, capture_output=True, text=True, timeout=400)


@needs_spark
def test_on_a_cluster_of_two_executors():
    done = command("distinct-domains", "--master", "local-cluster[2,1,1024]")
    assert (done.returncode, done.stdout) == (0, "rain\t3\nsun\t2\nsnow\t1\n"), done.stderr


@needs_spark
def test_a_failure_on_spark_names_the_record_and_the_line(tmp_path):
    (tmp_path / "job.py").write_text(WORDS + "        int(word)")
    (tmp_path / "in.txt").write_text("1\nx\n")
    done = command(tmp_path / "job.py", tmp_path / "in.txt")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "the line 'x' at byte 2 of in.txt" in done.stderr and "See line 5" in done.stderr


def test_without_spark_or_java_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert main(["run", "word-count", "--engine", "spark"]) == 2
    assert 'pip install ".[spark]"' in capsys.readouterr().err
    monkeypatch.setattr("importlib.util.find_spec", lambda name: name)
    monkeypatch.setattr("shutil.which", lambda name, path=None: None)
    assert main(["run", "word-count", "--engine", "spark"]) == 2
    assert "Install Java" in capsys.readouterr().err


@needs_spark
def test_spark_runs_with_the_constants_that_are_set(tmp_path):
    (text := tmp_path / "in.txt").write_text("a b b\n")
    command = ["run", "top-words", str(text), "--engine", "spark", "--set", "TOP=1"]
    done = subprocess.run([sys.executable, "-m", "mrviz", *command], capture_output=True, text=True)
    assert done.stdout == "b\t2\n"
