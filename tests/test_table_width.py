"""A table keeps its columns beside the figure if they fit. Otherwise its cells are labelled."""

from mrviz.views.markup import grid

COLUMNS = ["reducer", "group", "key", "values", "pairs written"]


def test_a_table_of_short_values_keeps_its_columns():
    assert "data-label" not in grid(COLUMNS, [[1, 0, "rain", ["1", "3"], ["rain: 4"]]])


def test_each_cell_of_a_wide_table_names_its_column():
    row = [1, 0, "(rain, wiki.test)", ["wiki.test #afb4", "blog.test #b808"], ["rain: 2"]]
    html = grid(COLUMNS, [row])
    assert html.count("data-label") == 5
    assert 'data-label="Key">(rain, wiki.test)</td>' in html
