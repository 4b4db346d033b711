import re
import sqlite3
from urllib.parse import urlsplit

from hypothesis import given
from hypothesis import strategies as st
from lineage import Lineage
from support import answer, lines, scenario, trace

from mrviz.analysis.answers import same_answer
from mrviz.analysis.probe import run_and_probe as run
from mrviz.model import options
from mrviz.model.scenario import Settings

maybe = st.none() | st.integers(1, 12)
settings = st.builds(
    lambda split, **rest: {**split, **rest},
    split=st.one_of(st.fixed_dictionaries({name: maybe}) for name in ("split_size", "split_lines")),
    reducers=st.integers(1, 7),
    spill_every=maybe,
    combiner=st.sampled_from(["job", "none"]),
    ties=st.sampled_from(["arrival", "reversed", "shuffled"]),
    seed=st.integers(0, 9),
)
words = st.lists(st.sampled_from(["a", "b", "é", "😀", "ｚ", "rain"]), max_size=5).map(" ".join)
urls = st.builds(
    "{}://{}{}".format,
    st.sampled_from(["http", "https"]),
    st.sampled_from(["a.test", "A.TEST", "b.test", "c.test"]),
    st.sampled_from(["", "/x", ":80/y", "?q=1"]),
)
readings = st.builds(
    "d{},00:00,{}".format, st.integers(1, 3), st.sampled_from([0, 1, 0.1, 7.3, 40])
)


def files(line):
    return st.lists(st.lists(line, max_size=8).map("\n".join), min_size=1, max_size=3)


inputs = st.one_of(
    st.tuples(st.sampled_from(["word-count", "letter-count"]), files(words)),
    st.tuples(st.just("distinct-domains"), files(st.builds("{} {}".format, urls, words))),
    st.tuples(
        st.sampled_from(["max-rainfall", "mean-rainfall", "mean-rainfall-sum-count"]),
        files(readings),
    ),
)


@given(st.text("ab é😀\r\n\x0b\x85", max_size=30))
def test_no_line_is_lost_or_read_twice_at_any_split_size(text):
    expected = re.findall(r"([^\r\n]*)(?:\r\n|\r|\n)|([^\r\n]+)", text)
    for size in range(1, len(text.encode()) + 2):
        splits = trace("word-count", text, split_size=size).splits
        assert [line for split in splits for line in split.lines] == list(map("".join, expected))
        assert sum(split.length for split in splits) == len(text.encode())


@given(inputs, settings)
def test_a_correct_jobs_answer_does_not_depend_on_the_settings(job_and_files, chosen):
    job, texts = job_and_files
    varied = trace(job, *texts, **chosen)
    assert varied.failure is None
    assert same_answer(varied, trace(job, *texts, combiner="none"))


@given(st.lists(st.tuples(urls, words), max_size=12), settings)
def test_distinct_domains_equals_sql(pages, chosen):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE word_domain (word, domain)")
    rows = [(word, urlsplit(url).hostname) for url, text in pages for word in text.split()]
    database.executemany("INSERT INTO word_domain VALUES (?, ?)", rows)
    query = "SELECT word || char(9) || COUNT(DISTINCT domain) FROM word_domain GROUP BY word"
    expected = sorted(line for (line,) in database.execute(query))
    database.close()
    text = "".join(f"{url} {text}\n" for url, text in pages)
    assert answer(trace("distinct-domains", text, **chosen)) == expected


@given(files(words), settings)
def test_each_count_traces_to_exactly_the_lines_with_its_word(texts, chosen):
    run = trace("word-count", *texts, **chosen)
    lineage = Lineage(run)
    records = {(n, k): line for n, s in enumerate(run.splits) for k, line in enumerate(s.lines)}
    for pair in (pair for calls in run.reduced for pair in calls.outputs):
        holding = [index for index, line in records.items() if run.pairs.keys[pair] in line.split()]
        assert lineage.records([pair]) == holding


@given(inputs, settings)
def test_the_trace_is_deterministic(job_and_files, chosen):
    same = scenario(job_and_files[0], *job_and_files[1], **chosen)
    assert run(same) == run(same)


@given(files(words), st.integers(1, 9))
def test_ranges_sort_the_output_overall(texts, reducers):
    run = trace("word-count", *texts, reducers=reducers, partitioner="range")
    assert lines(run) == answer(run)


@given(settings, settings, st.lists(st.text('a,:" ', max_size=3), max_size=3, unique=True))
def test_settings_survive_being_written_as_text(base, chosen, keys):
    wanted = Settings(**chosen, cut_points=tuple(keys), assign=tuple((key, 1) for key in keys))
    assert options.apply(Settings(**base), options.differences(Settings(**base), wanted)) == wanted
