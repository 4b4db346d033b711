"""Graphs, points, matrices and joins, as people save them: the right answer, or a question.

In a file's text, " / " stands for a line break. The expected answers were worked by hand.
"""

import contextlib
import csv
import io
import math
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tabs import drawn
from test_inputs import lines, workbook

import mrviz
from mrviz import links
from mrviz.cli import main
from mrviz.helpers import edge, lone_node
from mrviz.inputs.kinds import KINDS
from mrviz.inputs.prepare import prepare
from mrviz.inputs.upload import Upload
from mrviz.jobs import catalog
from mrviz.model.limits import APP
from mrviz.views.view import alternative_view, start_view


def saved(text):
    return text.replace(" / ", "\n") + "\n" if isinstance(text, str) else text


def run(job, files, side=None, **options):
    files = files if isinstance(files, dict) else {"in.csv": files}
    side = side and {name: saved(text) for name, text in side.items()}
    texts = {name: saved(text) for name, text in files.items()}
    return mrviz.run(job, text=texts, side=side, **options)


def answer(job, files, **options):
    result = run(job, files, **options)
    assert result.error is None
    return sorted(tuple(line.split("\t")) for line in "".join(result.outputs.values()).splitlines())


def numbers(job, files, **options):
    return {key: float(value) for key, value in answer(job, files, **options)}


@pytest.mark.parametrize(
    "text",
    [
        "A B 1.5 / B C 2.5 / A C 9",
        "A;B;1,5 / B;C;2,5 / A;C;9",
        "A B 1,5 / B C 2,5 / A C 9",
        "A\tB\t1,5 / B\tC\t2,5 / A\tC\t9",
        'A,B,"1,5" / B,C,"2,5" / A,C,9',
        '"A", "B", 1.5 / "B", "C", 2.5 / "A", "C", 9',
        "A\tB\t1.5 / B C 2.5 / A\tC\t9",
        "# roads, in km / % three / A B 1.5 /  / B C 2.5 / A C 9",
        "sep=; / A;B;1,5 / B;C;2,5 / A;C;9",
        "Roads of the county /  / A,B,1.5 / B,C,2.5 / A,C,9",
        "Roads, 2024;; / ;; / Von;Nach;Entfernung / A;B;1,5 / B;C;2,5 / A;C;9",
        "A B {'weight': 1.5} / B C {'color': 'red', 'weight': 2.5} / A C {'weight': 9}",
        "(A, B, 1.5) / (B, C, 2.5) / (A, C, 9)",
        "('A', 'B', 1.5), / ('B', 'C', 2.5), / ('A', 'C', 9)",
        "Source,Target,Type,Id,Label,Weight / A,B,Directed,0,,1.5 / B,C,Directed,1,,2.5",
        ",source,target,weight / 0,A,B,1.5 / 1,B,C,2.5",
        ",0,1,2 / 0,A,B,1.5 / 1,B,C,2.5",
        "id,a,b,km / 7,A,B,1.5 / 9,B,C,2.5",
        "km,to,from / 1.5,B,A / 2.5,C,B",
        "from,to,road,km,year / A,B,N1,1.5,1990 / B,C,N2,2.5,2001",
        "from,to,km / A,B,1.5 / from,to,km / B,C,2.5",
        "A\t{'B': 1.5, 'C': 9} / B\t{'C': 2.5} / C\t{}",
        "A\tB 1.5, C 9 / B\tC 2.5",
        "A\t(B,1.5) (C,9) / B\t(C,2.5)",
        "from,to,km / A,B,1.5 / B,C,2.5 / Total,,4",
        "A B 1.5 # a lane / B C 2.5",
        "A\tB:1.5,C:9 / B\tC:2.5",
        "A: B 1.5, C 9 / B: C 2.5 / C:",
        "A [(B, 1.5), (C, 9)] / B [(C, 2.5)]",
        "A -> B(1.5), C(9) / B -> C(2.5)",
        "A\tB,1.5\tC,9 / B\tC,2.5",
        *(
            f"{titles} / A,B,1.5 / B,C,2.5"
            for titles in (
                "node1,node2,weight",
                "u,v,w",
                "start,end,cost",
                "City A,City B,Distance (km)",
                "origin,destination,miles",
                "Lähtö,Määränpää,Matka",
                "n1,n2,d",
            )
        ),
        workbook(
            [["Notes"]], [["Roads"], [], ["From", "To", "km"], ["A", "B", 1.5], ["B", "C", 2.5]]
        ),
    ],
    ids=lambda text: None if isinstance(text, bytes) else repr(text)[:50],
)
def test_roads_give_the_same_distances(text):
    assert numbers("shortest-paths", text) == {"A": 0, "B": 1.5, "C": 4}


@pytest.mark.parametrize(
    ("text", "distances"),
    [
        ('"Portland, OR","Salem, OR",47', {"Portland, OR": 0, "Salem, OR": 47}),
        ('"New York" "San Jose" 3', {"New York": 0, "San Jose": 3}),
        ("New York,Boston / Boston,Rome", {"New York": 0, "Boston": 1, "Rome": 2}),
        ("New York: San Jose, Rome / Rome: New York", {"New York": 0, "San Jose": 1, "Rome": 1}),
        (",source,target / 0,A,B", {"A": 0, "B": 1}),
        ("A B {} / B C {}", {"A": 0, "B": 1, "C": 2}),
        ("A B {'length': 5, 'name': 'High St'}", {"A": 0, "B": 5}),
        ("source,target / 1,2.0 / 2,3.0", {"1": 0, "2": 1, "3": 2}),
        ("%%MatrixMarket matrix coordinate real general / % / 2 2 1 / 1 2 4", {"1": 0, "2": 4}),
        ("A -> B / B -> C", {"A": 0, "B": 1, "C": 2}),
        ("A B / C D", {"A": 0, "B": 1, "C": math.inf, "D": math.inf}),
        ("A B 5 / B C", {"A": 0, "B": 5, "C": 6}),
        ("u v / v x", {"u": 0, "v": 1, "x": 2}),
        ("source a 1 / source target 3", {"source": 0, "a": 1, "target": 3}),
        ("from,to,year / A,B,1990", {"A": 0, "B": 1}),
        ("to,from / b,#a", {"#a": 0, "b": 1}),
        ("1 2 5 / 2 3 7", {"1": 0, "2": 5, "3": 12}),
        ("0 1 4 / 0 2 1 / 2 1 2", {"0": 0, "1": 3, "2": 1}),
        ("1\t2,7\t3,9 / 2\t3,1 / 3\t1,9", {"1": 0, "2": 7, "3": 8}),
        ("Z: / A: Z", {"Z": 0, "A": math.inf}),
        ("Source,Target,Type / A,B,Undirected / C,B,Undirected", {"A": 0, "B": 1, "C": 2}),
    ],
)
def test_other_roads(text, distances):
    assert numbers("shortest-paths", text) == distances


# These solve p = .05 + .85 r, q = .05 + .85 p / 2 and r = .05 + .85 (p / 2 + q).
RANKS = [0.388, 0.215, 0.397]


@pytest.mark.parametrize(
    ("nodes", "text"),
    [
        *(
            ("pqr", text)
            for text in (
                "p q / p r / q r / r p",
                "p q r / q r / r p",
                "p,q,r / q,r / r,p",
                "p;q;r / q;r; / r;p;",
                "p\tq\tr / q\tr / r\tp",
                "p\tq,r / q\tr / r\tp",
                "p\tq r / q\tr / r\tp",
                "p q,r / q r / r p",
                "p: q r / q: r / r: p",
                "p:q,r / q:r / r:p",
                "p : q, r / q : r / r : p",
                "p -> q, r / q -> r / r -> p",
                "p\t{'q': 1, 'r': 1} / q\t{'r': 1} / r\t{'p': 1}",
                'p\t["q", "r"] / q\t["r"] / r\t["p"]',
                "('p', ['q', 'r']) / ('q', ['r']) / ('r', ['p'])",
                'page,links / p,"q,r" / q,r / r,p',
                "page,links / p,q,r / q,r / r,p",
                "p,q,5km / p,r,1km / q,r,2km / r,p,2km",
                "p,q,likes / p,r,likes / q,r,knows / r,p,likes",
                "Page,LinksTo / p,q / p,r / q,r / r,p",
            )
        ),
        ("123", "1: 2 3 / 2: 3 / 3: 1"),
        ("123", "1\t2,3 / 2\t3 / 3\t1"),
        ("123", "1 2,3 / 2 3 / 3 1"),
        ("123", "a,b / 1,2 / 1,3 / 2,3 / 3,1"),
        ("123", "# FromNodeId\tToNodeId / 1\t2 / 1\t3 / 2\t3 / 3\t1"),
        (
            ["http://p.test", "http://q.test", "http://r.test"],
            "http://p.test http://q.test http://r.test / http://q.test http://r.test"
            " / http://r.test http://p.test",
        ),
    ],
)
def test_links_give_the_same_ranks(nodes, text):
    assert numbers("pagerank", text) == pytest.approx(dict(zip(nodes, RANKS)), abs=0.001)


@pytest.mark.parametrize("text", ["p q / q p / z", "p\tq / q\tp / z\t", "z: / p: q / q: p"])
def test_a_page_with_no_links_either_way_has_a_rank(text):
    # z = .05 + .85 z / 3, and the other two share the rest.
    assert numbers("pagerank", text) == pytest.approx(
        {"p": 0.465, "q": 0.465, "z": 0.07}, abs=0.001
    )


@pytest.mark.parametrize(
    ("text", "option", "value", "distances"),
    [
        ("1 2 3 / 2 3 / 3 1", "graph-form", "lists", {"1": 0, "2": 1, "3": 1}),
        ("1 2 3 / 2 3 / 3 1", "graph-form", "edges", {"1": 0, "2": 3, "3": 4}),
        ("1 2 3 / 2 3 1 / 3 1 2", "graph-form", "lists", {"1": 0, "2": 1, "3": 1}),
        ("A B C / B D", "graph-form", "lists", {"A": 0, "B": 1, "C": 1, "D": 2}),
        ("A,B,5 / B,C,", "graph-form", "edges", {"A": 0, "B": 5, "C": 6}),
        ("Airport,Serves / A,B / B,C", "first-row", "2", {"A": 0, "B": 1, "C": 2}),
        ("Rome,Oslo / A,B", "first-row", "1", {"Rome": 0, "Oslo": 1, "A": math.inf, "B": math.inf}),
        ("3 2 / 1 2 / 2 3", "first-row", "2", {"1": 0, "2": 1, "3": 2}),
        ("3 / 2 / 1 2 0.5 / 2 3 0.25", "first-row", "3", {"1": 0, "2": 0.5, "3": 0.75}),
        ("from,to,km,minutes / A,B,5,9", "length-column", "minutes", {"A": 0, "B": 9}),
        ("A,B,1,5 / B,C,2,5", "length-column", "4", {"A": 0, "B": 5, "C": 10}),
        ("A B likes / A C knows", "length-column", "none", {"A": 0, "B": 1, "C": 1}),
        ("p q,r / q p,r / r p,q", "separator", "space", {"p": 0, "q": 1, "r": 1}),
        ("page,link1,link2 / p,q,r / q,r, / r,p,", "first-row", "2", {"p": 0, "q": 1, "r": 1}),
        ('A,B,"1,200"', "decimal", "point", {"A": 0, "B": 1200}),
    ],
)
def test_a_graph_with_two_readings_names_the_option_that_settles_it(text, option, value, distances):
    keyword = option.replace("-", "_")
    with pytest.raises(mrviz.Refusal, match=keyword):
        run("shortest-paths", text)
    assert numbers("shortest-paths", text, **{keyword: value}) == distances


@pytest.mark.parametrize(
    ("job", "text", "cause"),
    [
        ("shortest-paths", "A B 5km", r"Row 1 \(A, B, 5km\).*5km, is not a number"),
        ("shortest-paths", "from,to,km / A,B,5 / B,C,far", "Row 3 .* far, is not a number"),
        ("pagerank", "A,B / A,C / ,C", "Row 3 .* does not have two nodes"),
        ("pagerank", "0 1 1 / 1 0 0 / 0 1 0", "looks like a matrix"),
        ("pagerank", ",A,B,C / A,0,1,1 / B,1,0,0 / C,0,1,0", "looks like a matrix"),
        ("pagerank", "p\t0.33\tq,r / q\t0.33\tr", "from_column"),
        ("pagerank", "1 1.0 2 3 / 2 1.0 3", "from_column"),
        ("pagerank", "1\t1\t2,3 / 2\t1\t3 / 3\t1\t1", "not clear"),
        ("pagerank", "A\t0.25,B,C / B\t0.25,C", "not clear"),
        ("pagerank", "A - B / B - C", "not clear"),
        ("pagerank", '{ / "A": ["B","C"], / "B": ["C"] / }', "Row 1"),
        ("shortest-paths", "A B {'lanes': 5} / B C {'lanes': 3}", "Row 1|not clear"),
        ("shortest-paths", "0,1,2 / 1,2,5 / 2,3,1 / 1,3,9", "first_row"),
        ("shortest-paths", "0 0 1 0.5 / 1 1 2 0.25 / 2 0 2 0.9", "from_column"),
        ("k-means", "0,1 / 1.5,1.6 / 9.5,9.6 / 8.5,8.6", "first_row"),
        ("matrix-product", "%%MatrixMarket matrix coordinate real symmetric / 1 1 1", "general"),
        (
            "join",
            {
                "customers": "id,name / 1,Oak / 2,Elm",
                "orders": "order_id,customer_id,item / 1,2.0,tea",
            },
            r"the id 2\.0, and a customer has 2",
        ),
        (
            "join",
            {"customers": "id,name / 1,Oak", "orders": "order_id,buyer,item / 1,Oak Ltd,tea"},
            "No id stands both",
        ),
        ("shortest-paths", "1 -> 2 5 / 1 -> 3 9", "not clear"),
        ("shortest-paths", "A\tB,5;C,9 / B\tC,3", "not clear"),
        ("pagerank", "0,A,B / 1,B,C / 2,C,A", "from_column"),
        ("pagerank", "1\t2,3|0|GRAY / 2\t1|9|WHITE", "not clear"),
        ("pagerank", "1 2 3 / 2 3 / 3 1", "one edge, or a node with a list"),
        ("pagerank", "A / B", "only one column"),
        ("pagerank", "source,target", "only a header"),
        ("k-means", "1,,3 / 4,5,6", "Row 1 .* missing"),
        ("k-means", "1,,3", "Row 1 .* missing"),
        ("k-means", "x,y / 1,2 / 3,NA", "Row 3 .* NA is not a number"),
        ("k-means", "1,2 / 3,4 / 5,6,7", "Row 3 .* more cells"),
        ("k-means", "1,5km / 2,7km", "5km is not a number"),
        ("k-means", "a (1, 2) / b (3, 4, 5)", "does not have 2 numbers"),
        ("k-means", "p1 1,2,3 / p2 4,5,6", "separator"),
        pytest.param("k-means", "1," * 2001, "more than 2,000 columns", id="wide"),
        ("k-means", "1,2 / #DIV/0!,4", "Row 2 .* is not a number"),
        ("k-means", "a,b / c,d", "No column holds numbers"),
        ("matrix-product", "A 0 0 1 / A 0 1 2", "needs two matrices, and the input has: A"),
        ("matrix-product", "A 0 0 1 / B 0 0 2 / C 0 0 3", "has: A, B, C"),
        ("matrix-product", "A 0 0 1 / B 0 0 2 / B 0 0 3", "Row 3 .* the same cell"),
        ("matrix-product", "A 0 0 1 / B 0 0", "Row 2 .* and a value"),
        ("matrix-product", {"a": "1 2 / 3 4", "b": "5 6 / 7 8"}, "as in A 0 1 5"),
        ("matrix-product", {"a": "1 2 3 / 4 5 6", "b": "1 0 0 / 0 1 0 / 0 0 1"}, "3 by 3"),
        ("matrix-product", {"a": "1 2 3 4 / 5 6 7 8", "b": "1 2 3 4"}, "as in A 0 1 5"),
        ("join", {"orders.csv": "c1,tea"}, "a file of customers and a file of orders"),
        ("join", {"customers": "c1,Oak / c1,Elm", "orders": "c1,tea"}, "c1: Oak and Elm"),
        ("join", {"customers": "c1,Oak", "orders": "k1,tea"}, "No id stands both"),
        ("join", {"customers": "007,Oak / 12,Elm", "orders": "7,tea / 12,jam"}, "7, and a .* 007"),
        ("map-join", "c1,tea", "Give the customers as a side file"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(job, text, cause):
    with pytest.raises(mrviz.Refusal, match=cause):
        run(job, text)


CENTRES = [("0", "[1.0, 1.5]"), ("1", "[9.0, 9.5]")]
POINTS = [(1, 1), (9, 9), (1, 2), (9, 10)]


@pytest.mark.parametrize(
    ("titles", "row"),
    [
        ("", "{x},{y}"),
        ("", "{x} {y}"),
        ("", "{x},0;{y},0"),
        ("", "{x},0 {y},0"),
        ("", '"{x},0","{y},0"'),
        ("", "{x}.000e+00 {y}.000e+00"),
        ("", "({x},{y})"),
        ("", "[{x}, {y}],"),
        ("", "p{n}\t{x},{y}"),
        ("", "p{n} {x},{y}"),
        ("", "p{n}\t{x}.0,{y}.0"),
        ("", "p{n}: {x}, {y}"),
        ("", "A{n} = ({x}, {y})"),
        ("", "A{n}({x},{y})"),
        ("", "{x},{y},rose"),
        (",x,y", "{n},{x},{y}"),
        (",0,1", "{n},{x},{y}"),
        ("Unnamed: 0,a,b", "{n},{x},{y}"),
        ("CustomerID,Gender,Age,Score", "{n}00,Male,{x},{y}"),
        ("x1;x2;label", "{x};{y};{n}"),
        ("Id,Length,Width,Species", "{n},{x},{y},Iris-setosa"),
        ("name,point", 'p{n},"({x}, {y})"'),
        ("Survey of 2024 /  / Höhe;Breite", "{x};{y}"),
        ("country,2020,2021", "land,{x},{y}"),
        ("x,y,date", "{x},{y},2024-01-01"),
        ("# x y", "{x} {y}"),
    ],
)
def test_points_give_the_same_centres(titles, row):
    rows = [row.format(n=n, x=x, y=y) for n, (x, y) in enumerate(POINTS)]
    assert answer("k-means", " / ".join([titles, *rows])) == CENTRES


@pytest.mark.parametrize(
    ("row", "columns"),
    [("{n},{x},{y}", "2+3"), ("{n}\t{x},{y}", "column 2"), ("{n}\t{x} {y}", "2")],
)
def test_a_first_column_that_counts_the_rows_is_asked_about(row, columns):
    text = " / ".join(row.format(n=n + 1, x=x, y=y) for n, (x, y) in enumerate(POINTS))
    with pytest.raises(mrviz.Refusal, match=r"could be ids.*point_columns"):
        run("k-means", text)
    assert answer("k-means", text, point_columns=columns) == CENTRES


def test_one_number_with_a_decimal_comma_is_not_taken_for_two():
    text = "name;height / Ann;1,5 / Bob;2,5"
    with pytest.raises(mrviz.Refusal, match="one number or two"):
        run("k-means", text)
    assert answer("k-means", text, decimal="comma") == [("0", "[1.5]"), ("1", "[2.5]")]


def test_more_clusters_than_points_is_an_error():
    assert "K is 2, but the number of different points is 1" in run("k-means", "1,1 / 1,1").error


# [1 2] times [[5 6] [7 8]]
LEFT, RIGHT = "0,0,1 / 0,1,2", "0,0,5 / 0,1,6 / 1,0,7 / 1,1,8"


def cells(row, left="A", right="B"):
    named = ((name, text.split(" / ")) for name, text in ((left, LEFT), (right, RIGHT)))
    return " / ".join(row.format(name, *cell.split(",")) for name, each in named for cell in each)


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (cells("{} {} {} {}"), {}),
        (cells("{} {} {} {} # a cell"), {}),
        (cells("{},{},{},{}", "M", "N"), {}),
        (cells("{};{};{};{},0"), {}),
        (cells("{} {} {} {},0"), {}),
        (cells('["{}", {}, {}, {}]', "a", "b"), {}),
        (cells("{1},{2},{3},{0}"), {}),
        ("value,col,row,matrix / " + cells("{3},{2},{1},{0}"), {}),
        ("Matrix;Zeile;Spalte;Wert / " + cells("{};{};{};{}"), {}),
        ({"A.csv": LEFT, "B.csv": RIGHT}, {}),
        ({"b.csv": RIGHT, "a.csv": LEFT}, {}),
        ({"left.csv": f"i,j,v / {LEFT}", "right.csv": f"i,j,v / {RIGHT}"}, {}),
        (cells("{} {} {} {}", "W", "P"), {"left_matrix": "W"}),
        (cells("{} {} {} {}", "0", "1"), {"matrix_column": "1"}),
    ],
)
def test_matrices_give_the_same_product(files, options):
    assert numbers("matrix-product", files, **options) == {"(0, 0)": 19, "(0, 1)": 22}
    for option in options:
        with pytest.raises(mrviz.Refusal, match=option):
            run("matrix-product", files)


CUSTOMERS, ORDERS = "c1,Oak Cafe / c2,Bay", "c2,tea / c1,jam / c9,egg"
JOINED = [("Bay", "tea"), ("Oak Cafe", "jam"), ("unknown", "egg")]


def both_joins(customers, orders, names=("customers.csv", "orders.csv"), **options):
    own, other = {names[0]: customers}, {names[1]: orders}
    return [answer("join", own | other, **options), answer("map-join", other, side=own, **options)]


@pytest.mark.parametrize(
    ("customers", "orders"),
    [
        (CUSTOMERS.replace(",", ";"), ORDERS.replace(",", "\t")),
        (CUSTOMERS.replace(",", " "), ORDERS.replace(",", " | ")),
        ('"c1","Oak Cafe" / "c2","Bay"', "c2 , tea / c1, jam / c9 ,egg"),
        (f"id,name / {CUSTOMERS}", f"id,item / {ORDERS}"),
        (f"Our customers /  / Nr,Firma / {CUSTOMERS}", f"Kunde,Ware / {ORDERS}"),
        ("Oak Cafe,c1 / Bay,c2", "tea,c2 / jam,c1 / egg,c9"),
        ("name,city,id / Oak Cafe,Ghent,c1 / Bay,Rome,c2", ORDERS),
        (
            ",id,name / 0,1,Oak Cafe / 1,2,Bay",
            "id,customer_id,item,price / 1,2,tea,1 / 2,1,jam,2 / 3,9,egg,1",
        ),
        (f"{CUSTOMERS} / c2,Bay", ORDERS),
        ("ann,Oak Cafe / bob,Bay", "bob,tea / ann,jam / cy,egg"),
        (workbook([["ID", "Name"], [1, "Oak Cafe"], [2, "Bay"]]), "2,tea / 1,jam / 9,egg"),
    ],
    ids=lambda text: repr(text)[:30],
)
def test_both_joins_give_the_same_rows(customers, orders):
    assert both_joins(customers, orders) == [JOINED, JOINED]


@pytest.mark.parametrize(
    "names",
    [
        ("Customers.csv", "orders.csv"),
        ("people.csv", "Orders.csv"),
        ("customer.txt", "sales.txt"),
        ("customers.csv", "customers_orders.csv"),
    ],
)
def test_the_customers_are_found_by_the_files_names(names):
    assert both_joins(CUSTOMERS, ORDERS, names) == [JOINED, JOINED]


def test_a_join_asks_which_file_and_which_column(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("1,Oak\n2,Bay\n")
    (tmp_path / "b.csv").write_text("nr,who,item\n1,2,tea\n2,1,jam\n")
    call = ["run", "join", str(tmp_path)]
    assert main(call) == 2 and "--customers-file, from: a.csv, b.csv" in capsys.readouterr().err
    call += ["--customers-file", "a.csv"]
    assert main(call) == 2 and "b.csv: The id column is not clear" in capsys.readouterr().err
    assert main([*call, "--id-column", "b.csv=who"]) == 0
    assert capsys.readouterr().out == "Oak\tjam\nBay\ttea\n"


@pytest.mark.parametrize(
    ("customers", "orders"),
    [
        ("Tunnus,Nimi / c1,Oak", "Tunnus,Tuote / c1,tea"),
        ("Kürzel,Firma / o,Oak", "Kürzel,Ware / o,tea"),
    ],
)
def test_a_join_asks_about_titles_that_it_does_not_know(customers, orders):
    with pytest.raises(mrviz.Refusal, match="first_row"):
        both_joins(customers, orders)
    assert both_joins(customers, orders, first_row=2) == [[("Oak", "tea")]] * 2


def test_a_joins_text_keeps_its_commas():
    expected = [("Café, Bay", "tea,2"), ("unknown", "jam")]
    assert both_joins("c2,Café, Bay / c4,Idle", "c2,tea,2 / no comma / c3,jam") == [expected] * 2
    assert both_joins('c2;"Café, Bay"', "c2;tea,2 / c3;jam") == [expected] * 2


@pytest.mark.parametrize(
    ("job", "text", "line"),
    [
        ("shortest-paths", "a;b;km / A;B;1 / B;C;2 / A;C;9", "3 edges among 3 nodes.*length: km"),
        ("pagerank", "p q r / q r / r p / z", "4 edges among 4 nodes.*lists"),
        ("k-means", "id,x,y / 1,1,1 / 2,9,9", r"2 points of 2 numbers.*x\+y"),
        ("matrix-product", cells("{} {} {} {}"), "2 cells of the left matrix and 4 cells of the"),
        ("word-count", "a b / c", "2 lines of text"),
    ],
)
def test_a_run_says_in_one_line_what_it_read(job, text, line):
    (note,) = run(job, text).notes
    assert re.match(f"in.csv: {line}", note)


def uploads(**texts):
    return tuple(Upload(f"{name}.csv", saved(text).encode()) for name, text in texts.items())


def test_the_app_asks_with_a_box_and_then_says_what_it_read():
    query = links.query(replace(start_view("pagerank"), uploads=uploads(g="1 2 3 / 2 3 / 3 1")))
    page = drawn(f"edit?pane=input&{query}")
    assert "Choose it with the box" in page and "mv-graph-form" in page
    assert "g.csv: 4 edges among 3 nodes" in drawn(f"?{query}", ("graph-form", "lists"))


def test_the_two_joins_hand_each_other_the_files_and_the_choices():
    files = uploads(b="who,nr,item / 2,1,tea / 1,2,jam", a="1,Oak / 2,Bay")[::-1]
    columns = (("customers-file.1", "a.csv"), ("id-column.2", "who"))
    in_memory = alternative_view(replace(start_view("join"), uploads=files, columns=columns))
    orders, customers = b"2,tea\n1,jam\n", b"1,Oak\n2,Bay\n"
    assert [one.file.data for one in in_memory.prepared] == [orders, customers]
    assert in_memory.scenario.side[0].name == "customers.csv"
    again = {file.name: file.data for file in alternative_view(in_memory).scenario.files}
    assert again == {"b.csv": orders, "customers-a.csv": customers}


def as_a_spreadsheet_saves(data, form):
    """The sample's cells, saved again in one of several ways."""
    text = data.decode()
    rows = [line.split("," if "," in text else " ") for line in text.splitlines()]
    if form == "xlsx":
        return workbook([[int(cell) if cell.isdecimal() else cell for cell in row] for row in rows])
    separator, encoding, quoting = form
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, quoting=quoting).writerows([*rows, [""] * len(rows[0])])
    return buffer.getvalue().encode(encoding)


@pytest.mark.parametrize(
    "form",
    [
        "xlsx",
        (";", "windows-1252", csv.QUOTE_MINIMAL),
        (",", "utf-8-sig", csv.QUOTE_ALL),
        ("\t", "utf-16", csv.QUOTE_MINIMAL),
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "job", [name for name, one in catalog.built_ins().items() if "\ntable = " in one.job.source]
)
def test_each_sample_as_a_spreadsheet_saves_it_gives_its_own_answer(job, form):
    sample = catalog.built_in(job).scenario()
    files, side = (
        {file.name: as_a_spreadsheet_saves(file.data, form) for file in each}
        for each in (sample.files, sample.side)
    )
    clean = {file.name: file.data for file in sample.files}
    clean_side = {file.name: file.data for file in sample.side}
    assert answer(job, files, side=side) == answer(job, clean, side=clean_side)


def test_a_last_row_of_totals_is_no_point():
    rows = " / ".join(f"p{n},{x},{y}" for n, (x, y) in enumerate(POINTS))
    assert answer("k-means", f"{rows} / Total,20,22") == CENTRES


LIST_FORMS = [("{} {}", " "), ("{},{}", ","), ("{}\t{}", ","), ("{}: {}", " "), ("{}\t[{}]", ", ")]


@settings(max_examples=300)
@given(
    st.lists(st.sets(st.integers(0, 4)), min_size=5, max_size=5),
    st.sampled_from(["abcde", "01234", ["Ann", "Bob", "Cy", "Dee", "Ed"]]),
    st.sampled_from(LIST_FORMS),
)
def test_random_adjacency_lists_are_read_rightly_or_asked_about(targets, names, form):
    links = {names[n]: [names[m] for m in sorted(each - {n})] for n, each in enumerate(targets)}
    text = "".join(form[0].format(node, form[1].join(to)) + "\n" for node, to in links.items())
    with contextlib.suppress(mrviz.Refusal):
        made = lines("graph", text)
        edges = [found[:2] for found in map(edge, made) if found]
        assert edges == [(node, to) for node in links for to in links[node]]
        assert {*map(lone_node, made), *(node for pair in edges for node in pair)} >= {*links}


PIECES = [
    *"AAB012,,;:\t\t  \n\n\n\"'[](){}#-|.",
    "->",
    "id",
    "to",
    "Total",
    "1,5",
    "1/2/2020",
    "²",
    "é",
]


@pytest.mark.parametrize("table", KINDS)
@settings(max_examples=200)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), min_size=2, max_size=2)
)
def test_any_text_gives_lines_or_a_refusal(table, texts):
    first, second = (
        Upload(name, text.encode()) for name, text in zip(("customers", "orders"), texts)
    )
    files = {"join": ([first, second], []), "side-join": ([second], [first])}
    uploads, side = files.get(table, ([first], []))
    with contextlib.suppress(mrviz.Refusal):
        assert all(one.file.data for one in prepare(table, uploads, {}, APP, side=side))
