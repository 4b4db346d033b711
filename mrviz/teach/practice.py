"""Generates practice questions from a seed, with printable sheets and answer keys."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape
from random import Random
from types import ModuleType

from mrviz.teach.cluster_questions import (
    lost_blocks,
    lost_maps,
    new_master,
    new_replicas,
    slow_start,
    straggler,
    timeout,
    waves,
)
from mrviz.teach.question import Question
from mrviz.teach.questions import (
    combiner_output,
    composite_order,
    counter_value,
    gradient_step,
    job_cost,
    line_reader,
    map_count,
    missing_piece,
    sql_key,
    which_reducer,
)
from mrviz.views.markup import tag

_STYLE = (
    "body{max-width:44em;margin:2em auto;font:11pt/1.4 sans-serif}"
    "li{break-inside:avoid;margin-bottom:1.4em}p,pre{margin:.4em 0}pre{margin-left:1.5em}"
    "dt,dd{display:inline;margin:0 .4em 0 0}dt{font-weight:bold}"
    ".blank{padding-top:1em;border-bottom:1px solid #888;color:#555}@media print{a{display:none}}"
)

TOPICS = {
    "": "How a job runs",
    "cluster": "On a cluster",
    "master": "The master and the file system",
    "queries": "SQL, cost and learning",
}
# The kinds of question that a seed of format 1 draws from, by topic. Any change to a list, even to
# its order, changes the questions of every stored seed. So a new kind goes into a new topic.
_FORMAT_1_KINDS = {
    "": (
        combiner_output,
        composite_order,
        counter_value,
        line_reader,
        map_count,
        missing_piece,
        which_reducer,
    ),
    "cluster": (lost_blocks, lost_maps, slow_start, straggler, waves),
    "master": (new_master, new_replicas, timeout),
    "queries": (gradient_step, job_cost, sql_key),
}


def kinds(topic: str = "") -> tuple[ModuleType, ...]:
    """Return a topic's kinds of question. Each is a module with `make(random) -> Question`."""
    return _FORMAT_1_KINDS[topic]


def kind_of(seed: str, number: int, topic: str = "") -> ModuleType:
    """Pick the kind of question `number`, from 1. Every kind comes once before any comes again."""
    cycle, index = divmod(number - 1, len(kinds(topic)))
    return Random(f"{seed}/round {cycle}").sample(kinds(topic), len(kinds(topic)))[index]


def beginners_seed(random: Random) -> str:
    """Draw a seed whose sheet starts with questions that need only the first lessons."""
    while True:
        seed = str(random.randrange(1000, 100_000))
        first, *following = (kind_of(seed, number) for number in (1, 2, 3))
        if first is which_reducer and set(following) == {combiner_output, counter_value}:
            return seed


@lru_cache(maxsize=512)
def question(seed: str, number: int, topic: str = "") -> Question:
    made: Question = kind_of(seed, number, topic).make(Random(f"{seed}/{number}"))
    return made


def title(seed: str, number: int, topic: str = "") -> str:
    """Return a question's title, which is the docstring of its kind's module."""
    return (kind_of(seed, number, topic).__doc__ or "").rstrip(".")


def sheet_length(topic: str = "") -> int:
    return 2 * len(kinds(topic))


def _sheet_numbers(topic: str, number: int) -> range:
    """Return the numbers of the questions on the sheet that holds question `number`."""
    first = number - (number - 1) % sheet_length(topic)
    return range(first, first + sheet_length(topic))


def sheet(seed: str, topic: str = "", number: int = 1) -> str:
    """Write the sheet that holds question `number`, as a page to print."""

    def item(asked: Question) -> str:
        given = tag("pre", "\n".join(asked.given)) if asked.given else ""
        given += "".join(tag("p", f"{term}: {means}") for term, means in asked.terms.items())
        return tag("p", asked.text) + given + tag("p", f"Answer ({asked.form})", "blank")

    asked = {n: question(seed, n, topic) for n in _sheet_numbers(topic, number)}
    terms = {term: means for one in asked.values() for term, means in one.common_terms().items()}
    items = {n: item(one) for n, one in asked.items()}
    return _page("MapReduce practice", seed, topic, items, tag("h2", "Terms") + terms_list(terms))


def answer_key(seed: str, link_to: Callable[[int], str], topic: str = "", number: int = 1) -> str:
    """Write the answers to the sheet that holds question `number`, as a page to print.

    `link_to` takes a question's number, and returns the URL that shows its answer in the figure.
    """

    def item(n: int) -> str:
        asked = question(seed, n, topic)
        link = f'<a href="{escape(link_to(n))}">Open it in the figure</a>'
        return f"<p>{tag('b', asked.answer)}</p>{tag('p', asked.working)}{link}"

    return _page("Answers", seed, topic, {n: item(n) for n in _sheet_numbers(topic, number)})


def terms_list(terms: Mapping[str, str]) -> str:
    items = (tag("dt", term) + tag("dd", meaning) for term, meaning in terms.items())
    return f'<dl class="mv-terms">{"".join(f"<div>{item}</div>" for item in items)}</dl>'


def file_name(kind: str, seed: str) -> str:
    return f"{kind}-{re.sub(r'[^A-Za-z0-9_-]+', '-', seed)}.html"


def _page(name: str, seed: str, topic: str, items: Mapping[int, str], after: str = "") -> str:
    """Write a whole HTML page. `items` has the HTML for each question, by its number."""
    heading = f"{name}: {TOPICS[topic]}"
    which = f"Seed {seed}, questions {min(items)} to {max(items)}"
    listed = "".join(f"<li>{item}</li>" for item in items.values())
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8">'
        f"{tag('title', f'{heading}. {which}')}<style>{_STYLE}</style>"
        f'{tag("h1", heading)}{tag("p", which)}<ol start="{min(items)}">{listed}</ol>{after}</html>'
    )
