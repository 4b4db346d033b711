"""Jobs of several files: helper modules, pipelines of scripts, and notebooks."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from support import answer, lines, scenario
from test_job_files import CLASS, COUNT, MAP, MAPPER, REDUCE, REDUCER, notebook

from mrviz.analysis.check import check
from mrviz.analysis.probe import run_and_probe
from mrviz.cli import main
from mrviz.job_files import jobs_among
from mrviz.model.option_style import OptionStyle
from mrviz.views.code import snippet
from mrviz.views.failures import describe_failure
from mrviz.views.figure.story import build_story
from mrviz.views.remarks import notes_on

TEXT = "b a b\nc b a d\n"
COUNTS = ["a\t2", "b\t3", "c\t1", "d\t1"]
CUT = "def cut(line):\n    return line.split()\n"
SWAP = "import sys\nfor line in sys.stdin:\n    print(line.split()[1], 1, sep='\\t')\n"
PIPELINE = {"map0.py": MAPPER, "reduce0.py": REDUCER, "map1.py": SWAP, "reduce1.py": REDUCER}
WORDS_BY_COUNT = ["1\t2", "2\t1", "3\t1"]
DRIVER = "import parts\ndef driver(c):\n    c.run(mapper=parts.mapper, reducer=parts.reducer)"


def using(imports, call, code=COUNT):
    return f"{imports}\n{code.replace('line.split()', f'{call}(line)')}"


@pytest.fixture(params=[False, True], ids=["plain", "sandbox"])
def run(request):
    def run(files, text=TEXT, **settings):
        given = scenario(only_job(files), text, **settings)
        return run_and_probe(replace(given, job=replace(given.job, sandboxed=request.param)))

    return run


def only_job(files):
    (job,) = jobs_among(files)
    return job.code


@pytest.mark.parametrize(
    "files",
    [
        {"job.py": using("import words", "words.cut"), "words.py": CUT},
        {"job.py": using("from words import *", "cut"), "words.py": f"{CUT}def partition(): 0"},
        {"job.py": using("import lib.words", "lib.words.cut"), "lib/words.py": CUT},
        {
            "job.py": using("from lib import cut", "cut"),
            "lib/__init__.py": "from .words import cut",
            "lib/words.py": f"from . import more\nimport lib\n{CUT}",
            "lib/more.py": "from __future__ import annotations\nimport dataclasses\n"
            "@dataclasses.dataclass\nclass Point:\n    x: int\nif __name__ == '__main__': 1 / 0",
        },
        {"job.py": using("from string import cut", "cut"), "string.py": CUT},
        {"job.py": DRIVER, "parts.py": COUNT},
        {"mapper.py": MAP, "reducer-1.py": REDUCE},
        {
            "mapper.py": "import lines\nfor word in lines.words(): print(word, 1, sep='\\t')",
            "reducer.py": REDUCER,
            "lines.py": "import sys\ndef words(): return sys.stdin.read().split()",
        },
    ],
    ids=["module", "star", "folder", "package", "a library's name", "driver", "parts", "script"],
)
def test_a_job_imports_its_own_modules(run, files):
    ran = run(files, reducers=2, split_lines=1)
    assert answer(ran) == COUNTS
    assert notes_on(ran, OptionStyle.FLAGS) == []
    assert check(replace(ran.scenario, job=replace(ran.scenario.job, sandboxed=False))).passed


def test_each_task_has_its_own_copy_of_a_module(run):
    job = "import seen\ndef mapper(offset, line):\n  seen.lines += 1\n  yield seen.lines, None"
    assert lines(run({"job.py": job, "seen.py": "lines = 0"}, split_lines=1)) == ["1", "1"]


@pytest.mark.parametrize("fault", ["    return 1 / 0", "    return (", "    import nothing_here"])
def test_a_fault_in_a_module_is_named_by_that_files_line(run, fault):
    files = {"job.py": using("from words import cut", "cut"), "words.py": f"def cut(a):\n{fault}"}
    assert "which is line 2 of words.py" in describe_failure(run(files).failure)


def test_the_sandbox_stops_a_loop_in_a_module_at_its_line_and_limits_its_imports(monkeypatch):
    monkeypatch.setattr("mrviz.model.limits.SANDBOX_SECONDS", 0.2)
    for code, said in (("while True: pass", "a loop"), ("import socket", "has no module socket")):
        given = scenario(only_job({"job.py": f"import a\n{COUNT}", "a.py": code}), TEXT)
        ran = run_and_probe(replace(given, job=replace(given.job, sandboxed=True)))
        assert said in (found := describe_failure(ran.failure)) and "line 1 of a.py" in found


def test_the_figure_shows_a_function_that_is_in_a_module(run):
    shown = snippet(run({"job.py": using("import w", "w.cut"), "w.py": CUT}), "mapper").text
    assert "def mapper" in shown and "def cut" in shown


def test_a_pipeline_runs_a_round_for_each_number(run):
    ran = run(PIPELINE, reducers=2, split_lines=1)
    assert [answer(one) for one in ran.rounds] == [COUNTS, WORDS_BY_COUNT]
    assert list(ran.outputs) == ["part-00000", "part-00001"]
    assert snippet(ran.rounds[1], "mapper").text == SWAP.rstrip()
    assert [one["name"] for one in build_story(ran)["rounds"]] == ["reduce0", "reduce1"]


def test_each_round_of_a_pipeline_has_its_own_options(run):
    options = (
        "# Streaming options: -numReduceTasks 1 -D stream.num.map.output.key.fields=2\n"
        "# Streaming options: -D mapred.text.key.comparator.options='-k2,2nr -k1,1r' -D mapred."
        "output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator\n"
    )
    first_two = f"{options}import sys\nprint(*(line[0] for line in sys.stdin))"
    files = {"map0.py": MAPPER, "reduce0.py": REDUCER, "reduce1.py": first_two}
    ran = run(files, reducers=3)
    assert len(ran.rounds[0].outputs) == 3 and ran.outputs == {"part-00000": "b a d c\t\n"}


def test_a_failure_in_a_pipeline_names_its_round_and_its_script(run):
    said = describe_failure(run(PIPELINE | {"map1.py": SWAP.replace("[1]", "[2]")}).failure)
    assert "round 2" in said and "IndexError" in said and "line 3 of map1.py" in said


@pytest.mark.parametrize("name", ["reduce0.py", "reduce1.py"])
def test_the_check_finds_a_lost_last_key_in_any_round(name):
    assert check(scenario(only_job(PIPELINE), TEXT)).passed
    code = only_job(PIPELINE | {name: REDUCER.rpartition("if current")[0]})
    (fault,) = check(scenario(code, TEXT)).faults
    assert fault.kind == "last-key" and name in code.split("\n")[fault.cause.line - 1]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    def command(files, *words):
        for name, text in {"in.txt": TEXT, **files}.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return main(words), *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return command


WRITTEN = [f"%%writefile {name}\n{code}" for name, code in PIPELINE.items()]
HELPED = using("import words", "words.cut")
FORMS = {
    "job.py": ({"job.py": HELPED, "words.py": CUT.replace("\n", "\r\n").encode("utf-16")}, COUNTS),
    "class.py": ({"class.py": CLASS}, ['"a"\t2', '"b"\t3', '"c"\t1', '"d"\t1']),
    "reduce1.py": (PIPELINE, WORDS_BY_COUNT),
    "hw": ({f"hw/{name}": code for name, code in PIPELINE.items()}, WORDS_BY_COUNT),
    "files.ipynb": ({"files.ipynb": notebook("open('ran', 'w')", *WRITTEN)}, WORDS_BY_COUNT),
    "cell.ipynb": (
        {
            "cell.ipynb": notebook(
                f"%%mrviz\n{MAP}", f"%%file words.py\n{CUT}", f"%%mrviz\n{HELPED}"
            )
        },
        COUNTS,
    ),
}


@pytest.mark.parametrize("job", FORMS)
def test_each_form_is_run_checked_and_exported(command, job):
    files, wanted = FORMS[job]
    assert command(files, "run", job, "in.txt", "--sandbox")[1].splitlines() == wanted
    assert command({}, "check", job, "in.txt")[0] == 0
    assert command({}, "export", job, "in.txt", "--output", "page.html")[0] == 0
    assert Path("page.html").stat().st_size and not Path("ran").exists()


def test_options_reach_an_mrjob_class(command):
    option = "    def configure_args(self): self.add_passthru_arg('--n', type=int)\n"
    files = {"job.py": CLASS.replace("word, 1", "word, self.options.n") + option}
    _, out, _ = command(files, "run", "job.py", "in.txt", "--job-args", "--n 5", "--json")
    assert json.loads(out)["outputs"]["part-00000"].startswith('"a"\t10\n')


@pytest.mark.parametrize(
    ("files", "words", "said"),
    [
        ({"a.ipynb": notebook(COUNT)}, ["a.ipynb"], "has no job in a %%mrviz cell"),
        ({"hw/a.py": COUNT, "hw/b.py": CLASS}, ["hw"], "any of 2 jobs: a.py; b.py"),
        ({"hw/a.txt": ""}, ["hw"], "holds no job"),
        ({"a.py": COUNT}, ["a.py", "--job-args=-x"], "this job is not one"),
        ({"a.py": CLASS}, ["a.py", "--engine", "spark"], "Spark does not run mrjob"),
        ({}, ["gone.ipynb"], "gone.ipynb"),
    ],
)
def test_what_cannot_be_run_is_refused_with_its_cause(command, files, words, said):
    status, _, err = command(files, "run", *words, "in.txt")
    assert status == 2 and said in err


def test_an_export_does_not_replace_a_helper_module(command):
    status, *_ = command(FORMS["job.py"][0], "export", "job.py", "in.txt", "--output", "words.py")
    assert status == 2
