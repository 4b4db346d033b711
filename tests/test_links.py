import random
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from support import SAMPLES, WORDS

from mrviz import links
from mrviz.inputs.upload import Upload
from mrviz.model.limits import LINK_CHARACTERS
from mrviz.model.scenario import Settings
from mrviz.views.view import start_view

RAIN_JOBS = ("max-rainfall", "mean-rainfall", "mean-rainfall-sum-count")
OWN = replace(
    start_view("max-rainfall", "new-york").with_settings({"assign": "a-b:1"}),
    code=WORDS + "# 雨",
    uploads=(Upload("a b.csv", "\ufeffé\r\n".encode("utf-16")),),
    columns=(("date-column", "a&b"),),
)


def reopened(view):
    return links.from_params(dict(parse_qsl(links.query(view), keep_blank_values=True)))


@pytest.mark.parametrize(
    "view",
    [
        replace(OWN, step="map", call=0, stage="sorted", find="a=b", show="both"),
        replace(OWN.with_settings({"splits": "file", "partitioner": "hash"}), pinned=OWN),
        replace(start_view(), pinned=OWN),
        replace(OWN, pinned=start_view()),
    ],
)
def test_a_link_restores_the_view(view):
    assert reopened(view) == (view, [])


def test_code_from_a_link_is_sandboxed_even_if_it_is_a_built_in_jobs():
    view, _ = reopened(replace(start_view(), code=start_view().program.source))
    assert view.scenario.job.sandboxed


def test_input_that_does_not_fit_is_left_out_and_named():
    large = replace(OWN, uploads=(Upload("a", random.Random(0).randbytes(9000)),))
    params, left_out = links.to_params(large)
    assert left_out == ["input"] and "code" in params
    assert len(links.query(large)) <= LINK_CHARACTERS


@pytest.mark.parametrize(("name", "what"), [("code", "job"), ("data", "input")])
def test_a_link_that_was_cut_short_says_so(name, what):
    params = links.to_params(OWN)[0]
    _, problems = links.from_params(params | {name: params[name][:20]})
    (problem,) = problems
    assert problem.startswith(f"The {what} in this link is damaged or too long.")


@pytest.mark.parametrize("field", ["call", "round", "time"])
def test_a_link_keeps_the_first_call_round_and_second(field):
    view = replace(start_view("pagerank"), **{field: 0})
    params = links.to_params(view)[0]
    assert params[field] == ("0" if field == "time" else "1")
    assert links.from_params(params) == (view, [])


def test_a_stored_link_of_format_1_still_opens():
    stored = (
        "job=max-rainfall&sample=new-york&partitioner=manual&assign=a-b%3A1&date-column=a%26b&ste"
        "p=map&call=2&code=eNpTislLSU1TyE0sKEgt0shPSytOLdFRyMnMS9VRSM7PK0mtKNG0islTAIK0_CKF8vyiFI"
        "XMPLACveKCnMwSDZg0CEB16JUXZZakaoAU6ygYasbkKSu8nL1CCQC-eCQ2&data=eNqLjlZKVEjSSy4uU9JRUDq8"
        "__A-MF4ZU2oABDFFUDoPQivFxgIA5YwSXw"
    )
    assert links.from_params(dict(parse_qsl(stored))) == (replace(OWN, step="map", call=1), [])


def test_the_sample_settings_that_stored_links_build_on():
    stored = {
        ("letter-count", "figure"): Settings(2, split_lines=1, combiner="none"),
        ("word-count", "river"): Settings(3, split_lines=1),
        ("distinct-domains", "pages"): Settings(2, split_lines=3),
        **{(job, "figure"): Settings(1, split_lines=2) for job in RAIN_JOBS},
        **{(job, "new-york"): Settings(2, split_lines=80) for job in RAIN_JOBS},
        ("inverted-index", "notes"): Settings(2),
        ("top-words", "tide"): Settings(2, split_lines=2),
        ("word-pairs", "near"): Settings(2, split_lines=1),
        ("word-stripes", "near"): Settings(2, split_lines=1),
        ("tf-idf", "farm"): Settings(2),
        ("join", "shop"): Settings(2),
        ("map-join", "shop"): Settings(0, split_lines=3),
        ("matrix-product", "square"): Settings(2, split_lines=4),
        ("shortest-paths", "roads"): Settings(2, split_lines=3),
        ("pagerank", "links"): Settings(2, split_lines=3),
        ("k-means", "points"): Settings(2, split_lines=4),
        ("matrix-bands", "square"): Settings(2, split_lines=4),
        ("secondary-sort", "sites"): Settings(2, split_lines=3),
        ("grep", "log"): Settings(0, split_lines=4),
        ("random-sample", "log"): Settings(0, split_lines=4),
        ("bloom-join", "shop"): Settings(2),
        ("naive-bayes", "inbox"): Settings(2, split_lines=2),
        ("gradient-descent", "trend"): Settings(1, split_lines=2),
    }
    assert {pair: start_view(*pair).settings for pair in SAMPLES} == stored


def test_a_link_with_a_stage_and_no_show_opens_on_the_tables():
    assert links.from_params({"stage": "sorted"})[0].show == "tables"
    assert links.from_params({"stage": "sorted", "show": "code"})[0].show == "code"
