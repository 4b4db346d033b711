"""`embed=1`, the text that Explore offers for a frame, and where an exported page opens."""

import base64
import gzip
import json
import re
from html import unescape
from html.parser import HTMLParser

import pytest
from support import WORDS, zipf
from tabs import ack, drawn, message, new_session, node, screen

from mrviz import links
from mrviz.cli import main
from mrviz.inputs.upload import Upload
from mrviz.ui.nodes import Box, walk
from mrviz.views.view import View, start_view


def opened(address, *actions):
    return screen(("open.link", address), *actions)


def parts(answer):
    return [one.key for one in walk([answer.tree]) if not isinstance(one, Box)]


def scene(answer):
    return json.loads(node(answer, "figure").data["scene"])


@pytest.mark.parametrize(
    "address",
    [
        "?job=word-count&show=tables&embed=1",
        "?embed=true&embed_options=dark_theme",
        "edit?embed=1",
        "course?lesson=skew&embed=1",
        "practice?seed=7&embed=1",
    ],
)
def test_only_the_figure_is_left_and_its_reducers_turn(address):
    before, after = opened(address), opened(address, ("reducers-by", "1"))
    assert parts(before) == ["figure", "offline"]
    assert node(before, "figure").data["settings"]
    assert scene(after)["reducerCount"] == scene(before)["reducerCount"] + 1


def test_embed_0_is_the_whole_page():
    assert "top" in parts(opened("?embed=0"))


def test_a_restarted_server_goes_on_with_the_embedded_figure():
    last = ack(("open.link", "course?lesson=skew&embed=1"), ("reducers", "5"))
    resumed = screen(done=last.done, address=last.address, saved=last.saved)
    assert parts(resumed) == ["figure", "offline"] and scene(resumed)["reducerCount"] == 5


def test_a_links_code_is_shown_and_waits_for_run():
    view = start_view("word-count")
    address = f"?{links.query(View(view.job, view.sample, view.settings, WORDS))}&embed=1"
    waiting = screen(("open.link", address), compute=pytest.fail)
    assert parts(waiting) == ["approval", "offline"]
    assert "def mapper" in node(waiting, "approval").html
    assert scene(opened(address, ("run", "")))["steps"]


@pytest.mark.parametrize(
    ("address", "said"),
    [("?reducers=many", "Part of this link was ignored"), ("course?lesson=nope", "no lesson")],
)
def test_a_faulty_address_is_named_in_the_figure(address, said):
    assert said in node(opened(f"{address}&embed=1"), "figure").data["notice"]


def test_a_cluster_has_a_way_to_the_figure_and_back():
    assert node(opened("?machines=3&embed=1"), "figure").data["shows"] == "cluster"
    answer = opened("?machines=3&embed=1", ("show", "figure"))
    assert node(answer, "figure").data["shows"] == "figure"
    assert 'value="cluster"' in node(answer, "views").html


class Attributes(HTMLParser):
    """The attributes of each element, by its id or else by its tag."""

    def __init__(self, html):
        super().__init__()
        self.of = {}
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.of[dict(attrs).get("id", tag)] = dict(attrs)


@pytest.mark.parametrize(("suffix", "page"), [("", ""), (".html", "index.html")])
def test_the_offered_frame_names_the_run_and_its_step(suffix, page):
    sent = message(
        ("open.link", '?job=word-count&show=tables&find="><b>'),
        ("reducers", "4"),
        ("position", "step=shuffle"),
        ("embed", "on"),
    )
    session = new_session(sent)
    session.tab.page_suffix = suffix
    boxes = Attributes(node(session.answer(sent, lambda one: one.compute()), "notices").html).of
    url = (
        f"http://app.test/{page}?job=word-count&reducers=4&step=shuffle&find=%22%3E%3Cb%3E&embed=1"
    )
    assert boxes["mv-embed-url"]["value"] == url
    assert Attributes(boxes["mv-embed-frame"]["value"]).of["iframe"]["src"] == url


def test_no_frame_is_offered_for_an_input_that_a_link_cannot_carry():
    sent = message(("open.link", ""), ("input", "big"), ("embed", "on"), inputs=[["big", "a.txt"]])
    session = new_session(sent)
    session.tab.receive_input("big", (Upload("a.txt", zipf(12_000).encode(), "big"),), sent.inputs)
    said = unescape(node(session.answer(sent, lambda one: one.compute()), "notices").html)
    assert "too short to carry your input. Use Export" in said and "<iframe" not in said
    assert "<iframe" not in unescape(drawn(""))


def exported(tmp_path, call):
    assert main(["export", *call.split(), "--output", str(tmp_path / "a.html")]) == 0
    packed = re.search('id="scenes".*?>(.*?)<', (tmp_path / "a.html").read_text("utf-8"))[1]
    data = json.loads(gzip.decompress(base64.b64decode(packed)))
    return data["shows"], data["place"]["step"], data["place"]["round"]


def test_an_exported_page_opens_where_its_flags_say(tmp_path):
    assert exported(tmp_path, "top-words --step shuffle --round 1") == ("figure", "shuffle", 0)
    assert exported(tmp_path, "letter-count --machines 2") == ("cluster", "output", None)
    assert exported(tmp_path, "letter-count --machines 2 --step map") == ("figure", "map", None)


def test_export_says_that_a_run_skips_the_step(tmp_path, capsys):
    exported(tmp_path, "word-count --combiner none --step combine")
    assert "no step combine, so the page opens at sort" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--step shufle", "--step takes split, map, "),
        ("--round 0", "--round takes a whole number from 1"),
        ("--round 3", "--round is 3, but this run has 2 rounds"),
    ],
)
def test_export_refuses_a_step_or_a_round_that_does_not_exist(tmp_path, capsys, flags, said):
    assert main(["export", "top-words", *flags.split(), "--output", str(tmp_path / "a.html")]) == 2
    assert said in capsys.readouterr().err and not list(tmp_path.iterdir())
