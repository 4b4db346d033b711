"""Each of the course's algorithms against an independent answer, on seeded input."""

import math
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from support import scenario, zipf

from mrviz.engine.pipeline import run
from mrviz.engine.rounds import output_pairs
from mrviz.model.trace import rounds_of

pytestmark = pytest.mark.parametrize(
    "settings", [{}, {"reducers": 3, "split_lines": 7, "spill_every": 5, "ties": "shuffled"}]
)


def result(job, *texts, **settings):
    made = run(scenario(job, *texts, **settings))
    assert made.failure is None
    return dict(output_pairs(rounds_of(made)[-1]))


def test_top_words(settings):
    text = zipf(500)
    assert result("top-words", text, **settings) == dict(Counter(text.split()).most_common(3))


@pytest.mark.parametrize("job", ["word-pairs", "word-stripes"])
def test_neighbours(settings, job):
    text, expected = zipf(300), Counter()
    for words in map(str.split, text.splitlines()):
        numbered = list(enumerate(words))
        expected.update((a, b) for i, a in numbered for j, b in numbered if 0 < abs(i - j) <= 2)
    assert result(job, text, **settings) == expected


def test_tf_idf(settings):
    texts = [zipf(n) for n in (40, 90, 150)]
    files = [text.split() for text in texts]
    expected = {
        (word, f"{n}.txt"): words.count(word)
        / len(words)
        * math.log(3 / sum(word in f for f in files))
        for n, words in enumerate(files)
        for word in words
    }
    assert result("tf-idf", *texts, **settings) == pytest.approx(expected)


def test_matrix_product(settings):
    draw = np.random.default_rng(0)
    a, b = draw.normal(size=(3, 11)), draw.normal(size=(11, 4))
    cells = [
        f"{name},{i},{j},{m[i, j]}" for name, m in zip("AB", (a, b)) for i, j in np.ndindex(m.shape)
    ]
    got = result("matrix-product", "# two matrices\n\n" + "\n".join(cells), **settings)
    assert got == pytest.approx(dict(np.ndenumerate(a @ b)))


def published(graph, weighted=False):
    rows = [
        (a, b, *([data["weight"]] if weighted else [])) for a, b, data in graph.edges(data=True)
    ]
    lines = ["\t "[n % 2].join(map(str, row)) for n, row in enumerate(rows)]
    return "# Directed graph\r\n# FromNodeId\tToNodeId\r\n% more\r\n\r\n" + "\r\n".join(lines)


def graph_with_dead_ends():
    graph = nx.gnm_random_graph(30, 55, seed=1, directed=True)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    graph.add_edge(3, 3)
    assert any(not graph.out_degree(node) for node in graph)
    return nx.relabel_nodes(graph, str)


def test_pagerank(settings):
    graph = graph_with_dead_ends()
    # The ranks are the first eigenvector of the Google matrix.
    values, vectors = np.linalg.eig(nx.google_matrix(graph).T)
    ranks = vectors[:, values.real.argmax()].real
    got = result("pagerank", published(graph), **settings)
    assert got == pytest.approx(dict(zip(graph, ranks / ranks.sum())), abs=1e-4)


@pytest.mark.parametrize("weighted", [False, True])
def test_shortest_paths(settings, weighted):
    graph, draw = graph_with_dead_ends(), random.Random(2)
    for _, _, data in graph.edges(data=True):
        data["weight"] = draw.choice([1, 2.5, 9]) if weighted else 1
    reached = nx.single_source_dijkstra_path_length(graph, next(iter(graph.edges))[0])
    got = result("shortest-paths", published(graph, weighted), **settings)
    assert got == dict.fromkeys(graph, math.inf) | reached and 5 < len(reached) < len(graph)


def test_k_means(settings):
    points = np.random.default_rng(3).normal(size=(60, 3)).round(3)
    centres = points[:2]
    for _ in range(100):
        nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
        centres = np.array([points[nearest == k].mean(axis=0) for k in range(2)])
    text = "x,y,z,kind\n" + "".join(f"{x},{y},{z},iris\n" for x, y, z in points)
    got = result("k-means", text, **settings)
    assert np.allclose([got[0], got[1]], centres)
