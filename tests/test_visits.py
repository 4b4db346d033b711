"""What a user does over several clicks and reloads, read from the pages' trees."""

import io
import re

import openpyxl
from support import zipf
from tabs import Visit, node

from mrviz.teach.exercise_file import exercises
from mrviz.ui.nodes import walk
from mrviz.views.charts import Chart


def test_a_step_picks_the_tables_and_the_combiners_are_at_hand_when_it_is_off():
    tab = Visit("?show=tables").do("position", "step=partition")
    assert sum(isinstance(one, Chart) for one in walk([tab.screen.tree])) == 2
    tab.do("position", "step=shuffle").press("What would the combiner save?")
    assert "would take the shuffle from 15 pairs to 10" in tab.text


def test_a_table_turns_its_pages():
    tab = Visit("?job=max-rainfall&sample=new-york&step=map&show=tables")
    pager = re.search("for='mv-([^']*)'>Page, of 12<", tab.text)[1]
    first_row = tab.do(pager, "2").text.partition("<tbody>")[2].partition("</tr>")[0]
    assert "2013-06-02,20:00" in first_row  # row 21 is the 21st hour of the first day


def test_swapping_the_runs_brings_the_whole_bar_along():
    tab = Visit("?job=word-count&reducers=5&pin=job%3Dletter-count%26splits%3Dfile")
    assert tab.value_of("split-lines")
    tab.press("Swap the runs")
    bar = [tab.value_of(name) for name in ("job", "reducers", "split-lines")]
    assert bar == ["Letter count", "2", None]


def test_a_new_input_gets_its_own_splits_and_its_own_name():
    tab = Visit("edit?job=word-count&pane=input").upload("novel.txt", zipf(12_000).encode())
    assert tab.upload("short.txt", b"a\n" * 30).value_of("split-lines") == "10"
    for text in (b"one", b"two"):
        name = re.search("<textarea [^>]*data-name='(.*?)'", tab.choose("Three lines").text)[1]
        tab.upload(name, text, action="text")
    assert tab.value_of("sample") == "my-text-2.txt"


def test_a_workbooks_sheet_and_column_outlast_a_job_a_sample_and_a_reload():
    book = openpyxl.Workbook()
    for sheet, reading in ((book.active, 1), (book.create_sheet("South"), 5)):
        for row in (["Date", "Hill", "Dale"], ["2020-06-01", reading, reading + 2]):
            sheet.append(row)
    book.save(saved := io.BytesIO())
    tab = Visit("edit?job=max-rainfall&pane=input").upload("rain.xlsx", saved.getvalue())
    assert tab.choose("South").do("rainfall-column", "Dale").results() == ["2020-06-017"]
    assert tab.choose("Mean rainfall").results() == tab.reload().results() == ["2020-06-017.0"]
    assert tab.choose("Six readings").choose("rain.xlsx").results() == ["2020-06-017.0"]


def test_a_job_too_long_for_a_link_outlasts_a_reload():
    padding = " ".join(str(7**n % 10**9) for n in range(2500))
    tab = Visit("edit?job=word-count&reducers=1")
    tab.do("run", f"def mapper(o, line, c): c.write('long', 1)\n# {padding}")
    assert tab.results() == tab.reload().results() == ["long1"] * 3
    assert len(tab.address) < 200


def test_your_job_and_its_reducers_stay_in_the_list_while_a_built_in_one_is_open():
    tab = Visit("edit?job=letter-count&reducers=4")
    tab.do("run", "def mapper(offset, line, context):\n    context.write('mine', offset)")
    assert (
        tab.follow("Explore").do("reducers", "5").choose("Word count").value_of("reducers") == "3"
    )
    assert tab.reload().choose("Your job").results() == ["mine0", "mine12", "mine6"]
    assert tab.value_of("reducers") == "5"


def test_the_check_links_to_the_run_that_shows_the_fault():
    tab = Visit("edit?job=mean-rainfall&combiner=reducer")
    tab.do("check", node(tab.screen, "editor").data["code"]).follow("Open this run in the figure")
    assert tab.results() == ["06/06/2018412.5"]
    assert len(re.findall(r"class='[^']*\bchanged\b", tab.text)) == 2


def test_a_lesson_is_taken_up_at_the_part_that_was_left():
    tab = Visit("course?lesson=secondary-sort&part=2").follow("All lessons").reload()
    assert "Lesson 12, part 2 of 3" in tab.follow("12. Secondary sort").text


def test_another_version_in_a_lesson_shows_the_round_that_its_goal_is_about():
    tab = Visit("course?lesson=shortest-paths&answer=2&trying=1&step=output")
    before = node(tab.screen, "figure").data
    after = node(tab.choose("Stop when nothing improves").screen, "figure").data
    assert before["place"]["round"] is not None and after["place"]["round"] is None  # the last
    assert after["jump"] > before["jump"] and "C4" in tab.results()
    assert node(Visit(tab.address).screen, "figure").data | {"jump": after["jump"]} == after


def test_a_right_answer_is_marked_and_remembered():
    # Each of the two lines has the words otter and wren, so the combiner writes 4 pairs.
    tab = Visit("practice?seed=1&question=1").do("answer", "4")
    assert ">Right: 4<" in tab.text and "Not right" not in tab.text
    assert tab.reload().results()
    assert "Question 1: right" in tab.follow("Next question").text


def test_a_cluster_question_keeps_its_topic():
    tab = Visit("practice?seed=1&topic=cluster")
    assert "'bars':[]" in tab.text
    # 11 maps, 50% and 3 machines: the sixth map ends with the second wave.
    assert ">Right: 20<" in tab.do("answer", "20 s").text
    assert "Question 1: right" in tab.follow("Next question").text
    assert "topic=cluster" in tab.address


def test_an_exercise_is_marked():
    tab, exercise = Visit("exercises"), exercises()["word-lengths"]
    assert "Not yet, on the example" in tab.do("check", exercise.starter).text
    assert "Passed" in tab.do("check", exercise.solution).text and "Word lengths (done)" in tab.text
