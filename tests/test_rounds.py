"""Yield, hooks, lists and dicts, side files and drivers, in this process and in the sandbox."""

import json
from dataclasses import replace

import pytest
from support import WORDS, answer, lines, scenario, trace
from tabs import ack, drawn

import mrviz
from mrviz import links
from mrviz.analysis.check import check
from mrviz.analysis.probe import run_and_probe
from mrviz.cli import main
from mrviz.inputs.upload import Upload
from mrviz.model.limits import APP
from mrviz.model.option_style import OptionStyle
from mrviz.model.scenario import InputFile
from mrviz.views.failures import describe_failure
from mrviz.views.figure.story import build_story
from mrviz.views.remarks import notes_on
from mrviz.views.view import alternative_view, start_view

PARTS = """
def words(offset, line, context):
    for word in line.split():
        context.count("words")
        yield word, 1
def add(key, counts): yield key, sum(counts)
def share(word, count, context): yield word, count / context.side["total"]
"""
SHARES = (
    PARTS
    + """def driver(context):
    counts = context.run(mapper=words, combiner=add, reducer=add, name="count")
    context.run(counts, mapper=share, reducers=0, side={"total": counts.counters["words"]})
"""
)


@pytest.fixture(params=[False, True], ids=["plain", "sandbox"])
def run(request):
    def run(job, *texts, side=(), limits=APP, **settings):
        made = scenario(job, *(texts or ["a b a a"]), **settings)
        job = replace(made.job, sandboxed=request.param)
        return run_and_probe(replace(made, job=job, side=side), limits)

    return run


def failure(made):
    return describe_failure(made.failure)


def test_every_part_may_yield_and_leave_its_context_out(run):
    job = """
def mapper(offset, line):
    return ((word, 1) for word in line.split())
def reducer(word, counts, context):
    context.write("first", word)
    yield [word, sum(counts)]
def combiner(word, counts): yield word, sum(counts)
"""
    assert lines(run(job)) == ["first\ta", "a\t3", "first\tb", "b\t1"]


@pytest.mark.parametrize("item", ["'ab'", "1", "(1, 2, 3)", "None"])
def test_what_is_yielded_must_be_a_pair(run, item):
    said = failure(run(f"def mapper(o, line):\n    yield line, 1\n    yield {item}"))
    assert f"yielded {item}, which is not a pair" in said and "See line 3" in said


@pytest.mark.parametrize(
    ("hook", "where"),
    [("mapper_setup", "the setup of map 0"), ("reducer_cleanup", "the cleanup of reducer 0")],
)
def test_a_failure_in_a_hook_names_it(run, hook, where):
    assert f"failed in {where}. ZeroDivisionError" in failure(run(f"{WORDS}def {hook}(c): 1 / 0"))


def test_a_wrong_pair_from_a_hook_has_its_line(run):
    said = failure(run(f"{WORDS}def mapper_cleanup():\n    yield 'x', 'y'"))
    assert "the cleanup of map 0" in said and "See line 6" in said


def test_a_reader_gets_an_equal_value_of_its_own(run):
    job = """
value = {1: [True, None, (2.5, "é")], "k": {}}
def mapper(offset, line):
    yield "x", value
    value[1].append(0)
def reducer(key, values):
    (got,) = values
    yield key, got == {1: [True, None, (2.5, "é")], "k": {}}
    got.clear()
"""
    made = run(job)
    assert lines(made) == ["x\ttrue"] and made.pairs.values[0][1] == [True, None, (2.5, "é")]
    # The key takes 2 bytes. {"1":[true,null,[2.5,"é"]],"k":{}} takes 35, and 1 for its length.
    assert (made.counters["MAP_OUTPUT_BYTES"], made.counters["REDUCE_SHUFFLE_BYTES"]) == (38, 46)


def test_a_long_value_needs_more_bytes_for_its_length(run):
    made = run("def mapper(o, line): yield 1, ['x' * 196]")  # 200 bytes of JSON
    assert made.counters["REDUCE_SHUFFLE_BYTES"] == 6 + (1 + 4) + (2 + 2 + 200)


def test_shapes_mix_only_as_json(run):
    job = "def mapper(o, line):\n    yield 1, [1]\n    yield 1, 2\n    yield 1, {'b': 1, 'a': 2}\n"
    assert 'value_type = "json"' in failure(run(job))
    assert lines(run(job + "value_type = 'json'")) == ["1\t[1]", "1\t2", "1\t{a=2, b=1}"]


@pytest.mark.parametrize("pair", ["[1], 1", "1, [{2}]", "1, {(1, 2): 3}", "1, {2}"])
def test_what_json_cannot_hold_is_refused_at_its_line(run, pair):
    assert run(f"value_type = 'json'\ndef mapper(o, line):\n    yield {pair}").failure.line == 3


def test_every_task_gets_the_side_files(run):
    job = """
def mapper(offset, line, context): yield line, context.side["s.txt"]
def reducer(key, values, context): yield key, [*values, *context.side]
"""
    side = (InputFile("s.txt", "\ufeffé\r\n".encode()),)
    assert run(job, "a", side=side).outputs == {"part-r-00000": "a\t[é\n, s.txt]\n"}
    assert "no side file or value named 's.txt'. The job was given: none" in failure(run(job))


def test_a_driver_runs_rounds_and_the_last_is_the_jobs(run):
    made = run(SHARES, reducers=2)
    assert made.outputs == {"part-m-00000": "a\t0.75\n", "part-m-00001": "b\t0.25\n"}
    assert [(r.round.name, len(r.splits), len(r.reduced)) for r in made.rounds] == [
        ("count", 1, 2),
        ("share", 2, 0),
    ]
    assert (made.counters["MAP_INPUT_RECORDS"], made.job_counters) == (2, {})


def test_a_round_reads_pairs_as_they_were_written_from_any_earlier_rounds(run):
    job = f"""{PARTS}
state = []
def rich(word, counts): yield (word, 1), {{2: [len(state)]}}
def tag(key, value, context): yield context.file.split("/")[0], repr((key, value))
def driver(context):
    state.append(1)
    one = context.run(mapper=words, reducer=rich, name="one")
    two = context.run(mapper=words, reducer=add, name="two")
    one.pairs[0][1].clear()
    print(two.pairs, two.counters["never"], two.counters["MAP_OUTPUT_RECORDS"])
    context.run(one, two, mapper=tag)
"""
    made = run(job, "a a")
    assert lines(made) == ["one\t(('a', 1), {2: [0]})", "two\t('a', 2)"]
    assert made.printed == "[('a', 2)] 0 2\n"


def test_a_round_uses_only_what_it_is_given(run):
    job = f"{PARTS}reducer = add\ndef driver(context): context.run(mapper=words)"
    made = run(job, "a a")
    assert lines(made) == ["a\t1", "a\t1"]
    assert "No round is given reducer" in notes_on(made, OptionStyle.FLAGS)[0]


def test_a_helper_named_driver_is_still_a_helper(run):
    job = "def driver(line): return line[0]\ndef mapper(o, line, c): c.write(driver(line), 1)"
    assert lines(run(job)) == ["a\t1"]


@pytest.mark.parametrize(
    ("body", "said", "rounds"),
    [
        ("while True: context.run(mapper=words)", "what should end its loop", 200),
        ("context.run(mapper=words); context.counters", "what context.run returns", 1),
        ("pass", "started no round", 0),
        ("context.run(mapper=lambda o, l: [])", "defined at the top level", 0),
        ("context.run(words)", "as in mapper=words", 0),
        ("context.run(maper=words)", "takes no argument maper", 0),
        ("context.run(reducers=65)", "from 0 to 64", 0),
        ("context.run(side={'a': {1}})", "cannot be sent", 0),
        ("context.run(mapper=words); 1 / 0", "failed in its driver. ZeroDivisionError", 1),
        (
            "context.run(context.run(mapper=words), mapper=share)",
            "round 2 (share), in map 0, on the key 'a'",
            2,
        ),
        (
            "\n    try: context.run(mapper=share)\n    except: context.run(mapper=words)",
            "round 1",
            1,
        ),
    ],
)
def test_a_failure_names_its_round_and_keeps_the_earlier_ones(run, body, said, rounds):
    made = run(f"{PARTS}def driver(context): {body}".replace(": while", ":\n    while"))
    assert said in failure(made) and len(made.rounds) == rounds and made.outputs == {}
    assert all(one.outputs for one in made.rounds[:-1])
    assert json.dumps(build_story(made))


@pytest.mark.parametrize("edges", [197, 250])
def test_an_input_that_needs_too_many_rounds_is_not_taken_for_an_endless_loop(edges):
    chain = "".join(f"n{n} n{n + 1}\n" for n in range(edges))
    said = failure(trace("shortest-paths", chain))
    assert "This input needs more than 200 rounds" in said and "loop" not in said


@pytest.mark.parametrize(
    "job", ["pagerank", "shortest-paths", "k-means", "matrix-product", "tf-idf", "top-words"]
)
def test_a_round_with_a_reducer_needs_reducers(job):
    assert "the number of reducers is set to 0" in failure(trace(job, reducers=0))


def test_rounds_that_need_no_reducers_of_the_run_go_without_them(run):
    rounds = "context.run(context.run(mapper=words), reducer=add, reducers=1)"
    assert lines(run(f"{PARTS}def driver(context): {rounds}", reducers=0)) == ["a\t3", "b\t1"]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("context.counters['words']", "Only a driver can"),
        ("context.run(mapper=mapper)", "Only a driver can"),
        ("context.emit(key, 1)", "no context.emit. Its context has write"),
        ("key.counters", "AttributeError"),
    ],
)
def test_a_task_is_told_what_its_context_lacks(run, call, said):
    told = failure(run(f"{WORDS}def reducer(key, values, context): {call}"))
    assert said in told and "line 5" in told


def test_all_rounds_together_have_a_limit_on_pairs(run):
    job = f"{PARTS}def driver(context):\n    while True: context.run(mapper=words)"
    made = run(job, limits=replace(APP, pairs_in_all_rounds=20))
    assert "more than 20 pairs in all" in failure(made) and len(made.rounds) == 3


def test_the_command_line_and_python_take_side_files_and_give_rounds(tmp_path, capsys):
    (tmp_path / "customers.csv").write_text("c2,Inn", "utf-16")
    assert main(["run", "map-join", "--side", str(tmp_path / "customers.csv")]) == 0
    assert capsys.readouterr().out.startswith("Inn\ttea\nunknown\tmilk\n")
    assert "Inn" in mrviz.run("map-join", side=tmp_path / "customers.csv").outputs["part-m-00000"]
    assert main(["run", "top-words", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [one["name"] for one in result["rounds"]] == ["count", "top"]
    assert result["counters"] == result["rounds"][1]["counters"]
    first = mrviz.run("top-words").rounds[0]
    assert (first.name, len(first.tables()["output"])) == ("count", 9)


def test_a_link_carries_side_files_and_the_round():
    view = replace(start_view("map-join"), side=(Upload("customers.csv", b"c2,\xe9"),), round=2)
    view = replace(view, pinned=view.as_pinned())
    assert links.from_params(links.to_params(view)[0]) == (view, [])
    assert ack(("open.link", "?job=pagerank"), ("position", "step=map&round=3")).address.endswith(
        "round=3"
    )
    assert "<td class='data short'>tide.txt" in drawn("?job=top-words&round=1&stage=splits")
    assert "count/part-r-00000" in drawn("?job=top-words&stage=splits")


@pytest.mark.parametrize("job", ["join", "map-join", "word-pairs", "word-stripes"])
def test_the_alternative_job_gets_the_same_answer(job):
    base = start_view(job).base
    uploads = tuple(
        Upload(file.name, file.data + b"c3,a b\n" * ("cust" not in file.name))
        for file in base.files
    )
    for view in (start_view(job), replace(start_view(job), uploads=uploads)):
        ours, theirs = (
            answer(run_and_probe(one.scenario)) for one in (view, alternative_view(view))
        )
        assert ours == theirs


def test_each_input_chip_of_a_round_is_an_output_chip_of_the_one_before():
    first, second = build_story(trace("top-words"))["rounds"]
    for chip, ((round, origin),) in second["from"].items():
        written = first["scene"]["chips"][origin]
        assert round == 0 and second["scene"]["chips"][chip]["key"] == [
            f"{written['key'][0]}: {written['value']}"
        ]
    assert len(second["from"]) == 9
    calls = next(step for step in second["scene"]["steps"] if step["name"] == "map")["calls"]
    assert [n for n, call in enumerate(calls) if "cleanup" in call["caption"]] == [7, 10]


def test_a_story_that_stops_gives_nothing_away():
    story = build_story(trace("shortest-paths"), stop="split", round=3)
    assert [one["shuffled"] for one in story["rounds"]] == [2, 10, 6, None]
    assert [[node["text"] for node in state] for state in story["picture"]["states"][1:]] == [
        ["0", "∞", "∞", "∞"],
        ["0", "1", "5", "∞"],
    ]


TOP = "best = []\ndef keep(k, v, c): best.append((sum(v), k))\ndef last(): yield max(best)\n"
GUARDED = TOP.replace("yield max(best)", "yield from sorted(best)[-1:]")


@pytest.mark.parametrize(
    ("job", "causes"),
    [
        (SHARES, []),
        (
            GUARDED + "def driver(c): c.run(mapper=words, reducer=keep, reducer_cleanup=last)",
            ["reducer-state"],
        ),
        (
            GUARDED
            + "def driver(c): c.run(mapper=words, reducer=keep, reducer_cleanup=last, reducers=1)",
            [],
        ),
        (
            TOP
            + "def top(k, v): yield max(v)\ndef one(k, v): yield 0, (k, v)\n"
            + "def driver(c): c.run(c.run(mapper=words, reducer=keep, reducer_cleanup=last), "
            + "mapper=one, reducer=top)",
            ["idle-task"],
        ),
        (
            "def n(k, v): yield k, len(list(v))\n"
            "def driver(c): c.run(c.run(mapper=words, reducer=add), combiner=n, reducer=add)",
            ["combiner"],
        ),
    ],
)
def test_the_check_takes_rounds(job, causes):
    assert [fault.kind for fault in check(scenario(PARTS + job, "a b a\nc a b\n")).faults] == causes
