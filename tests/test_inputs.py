"""Files as people save them."""

import bz2
import datetime
import gzip
import io
import zlib
from dataclasses import replace

import pytest
from openpyxl import Workbook
from test_hadoop_cases import CASES, load

import mrviz
from mrviz.helpers import edge, point
from mrviz.inputs.prepare import prepare
from mrviz.inputs.upload import Unclear, Upload
from mrviz.model.limits import APP, Refusal

TEXT = "café “rain”\nsun\n"
RAIN = ["05/06/2018,00:00,400", "06/06/2018,01:00,12.5"]
PAGES = ["http://a.test/x rain sun", "http://b.test café"]


def read(table, data, name="in.csv", limits=APP, **chosen):
    data = data.encode() if isinstance(data, str) else data
    given = {option.replace("_", "-"): value for option, value in chosen.items()}
    return prepare(table, [Upload(name, data)], given, limits)[0]


def lines(table, data, **chosen):
    return read(table, data, **chosen).file.data.decode().splitlines()


def workbook(*sheets):
    book, buffer = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_in_any_encoding_gives_the_same_answer(tmp_path, encoding, line_end):
    path = tmp_path / "in.txt"
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert mrviz.run("word-count", path).outputs == {"part-r-00000": "café\t1\nsun\t1\n“rain”\t1\n"}


def test_other_encodings_are_converted_and_never_pass_as_utf8():
    text = "今日は雨です。明日は晴れるでしょう。雨の日は、家で本を読みます。\n"
    assert read(None, text.encode("shift_jis")).file.data.decode() == text
    unreadable = read(None, b"a " + bytes(range(128, 256))[::-1] * 3)
    assert unreadable.file.data.decode().startswith("a ")


def test_files_that_each_fit_are_refused_if_they_pass_the_limit_together():
    limits = replace(APP, input_bytes=10)
    a, b, c = (Upload(f"{name}.txt", b"rain\n") for name in "abc")
    assert len(prepare(None, [a, b], {}, limits)) == 2
    for uploads, side in (([a, b, c], []), ([a, b], [c])):
        with pytest.raises(Refusal, match=r"c\.txt takes the input past"):
            prepare(None, uploads, {}, limits, side=side)


def test_an_input_named_as_hidden_is_skipped_but_a_side_file_is_not():
    hidden = Upload("_stop.txt", b"the\n")
    as_input, as_side = prepare(None, [hidden], {}, APP, side=[hidden])
    assert as_input.file.data == b"" and "skipped" in as_input.warnings[0]
    assert as_side.file.data == b"the\n" and not as_side.warnings


def test_utf8_reaches_the_engine_byte_for_byte():
    data = "\ufeffé\r\nb".encode()
    assert read(None, data).file.data == data


@pytest.mark.parametrize(("ending", "packer"), [("gz", gzip), ("bz2", bz2), ("deflate", zlib)])
def test_a_packed_file_is_one_split(tmp_path, ending, packer):
    path = tmp_path / f"in.txt.{ending}"
    path.write_bytes(b"".join(packer.compress(line) for line in TEXT.encode().splitlines(True)))
    result = mrviz.run("word-count", path, split_size=2)
    assert result.counters["SHUFFLED_MAPS"] == 1 and result.counters["MAP_INPUT_RECORDS"] == 2


@pytest.mark.parametrize(
    "text",
    [
        "05/06/2018;00:00;400\n06/06/2018;01:00;12,5\n",
        "Datum;Uhrzeit;Niederschlag (mm)\r\n05/06/2018;00:00;400,0\r\n06/06/2018;01:00;12,50\r\n",
        "04/06/2018;00:00;n/a\n05/06/2018;00:00;４００\n06/06/2018;01:00;12.5\n",
        'a,note,date,time,rain\n,"x\ny",05/06/2018,00:00,400\n,,06/06/2018,01:00,12.5\n',
        "sep=|\ndate|time|mm\n05/06/2018|00:00|400\n06/06/2018|01:00|12.5\n",
        "date time rain\n05/06/2018  00:00  400\n06/06/2018  01:00  12.5\n",
        "Rainfall report\nStation:,JFK\n\nRain,Note,Date,Time\n400,,05/06/2018,00:00\n,,,\n"
        '12.5,"wet,\nwindy",06/06/2018,01:00\n412.5,,Total,\n',
        '"date" , "time", "rain_mm"\n "05/06/2018", "00:00", 400 \n06/06/2018 ,01:00,"12,5"\n',
        "Timestamp\tPrecip\n05/06/2018 00:00\t400 mm\n05/06/2018 05:00\tNA\n06/06/2018 01:00\t12.5",
        "time,rain\n05/06/2018 00:00,400\n05/06/2018 02:00,-999\n06/06/2018 01:00,1.25e1\n",
    ],
)
def test_a_rainfall_table_gives_the_same_lines(text):
    assert lines("rainfall", text) == RAIN


@pytest.mark.parametrize(
    ("cell", "start"),
    [
        ("2018-06-05T23:00:00Z", "2018-06-05,23:00:00Z"),
        ("2018060523", "20180605,23"),
        ("13.06.2018 1:00 PM", "13.06.2018,1:00 PM"),
        ("5 June 2018", "5 June 2018,"),
        ("June 5, 2018", "June 5 2018,"),
    ],
)
def test_dates_stay_as_typed(cell, start):
    assert lines("rainfall", f"date;rain\n{cell};1\n") == [f"{start},1"]


def test_lines_in_the_jobs_own_format_need_no_header():
    assert lines("rainfall", "d,1,0\nd,2,8\n") == ["d,1,0", "d,2,8"]


def test_a_date_in_three_columns():
    assert lines("rainfall", "year,month,day,hour,precip\n2013,6,2,5,0.1\n") == ["2013-06-02,5,0.1"]


def test_a_workbook_with_real_dates_and_a_sheet_of_notes():
    rows = [["Readings"], [], ["Date", "Time", "Rain"]]
    rows += [
        [datetime.date(2018, 6, 5), datetime.time(1), 400.0],
        [datetime.date(2018, 6, 6), None, 0.5],
    ]
    data = workbook([["Read me first"]], rows)
    assert lines("rainfall", data) == ["2018-06-05,01:00,400", "2018-06-06,,0.5"]


@pytest.mark.parametrize(
    "text",
    [
        "My crawl\nhttp://a.test/x rain sun\nhttp://b.test café\n",
        "url,words\nhttp://a.test/x,rain sun\nhttp://b.test,café\n",
        'id;Text;Link\n1;"rain\nsun";http://a.test/x\n2;café;http://b.test\n',
        "url\tstatus\twords\nhttp://a.test/x\t200\train sun\nhttp://b.test\t200\tcafé\n",
        "rain\xa0sun,http://a.test/x\ncafé,http://b.test\n",
    ],
)
def test_a_table_of_pages_gives_the_same_lines(text):
    assert lines("pages", text) == PAGES


@pytest.mark.parametrize(
    "path", [p for p in CASES if p.stem.startswith(("rain", "domains"))], ids=str
)
def test_a_file_in_the_jobs_own_format_is_not_rewritten(path):
    for text in load(path)["config"]["files"].values():
        table = "rainfall" if path.stem.startswith("rain") else "pages"
        assert read(table, text).file.data == text.encode()


def test_skipped_rows_are_counted_by_reason_and_the_losses_come_first():
    text = "Title\n" * 6 + "date;rain\n1/1;1\n\n1/2;\n1/3;wet\n;4\n1/5;5;5\n1/6;12.1*\n"
    item = read("rainfall", text)
    assert [(one.reason, one.count, one.row) for one in item.report.skipped] == [
        ("the reading is missing", 1, 10),
        ("the reading is not a number", 2, 11),
        ("it has no date", 1, 12),
        ("it has more cells than the table has columns", 1, 13),
        ("it stands above the header", 6, 1),
        ("it is empty", 1, 9),
    ]
    assert item.notes()[0].startswith("in.csv: 1 row used, 12 skipped")
    assert "2 rows, such as row 11 (1/3, wet)" in item.notes()[2]


@pytest.mark.parametrize(
    ("text", "question", "choice", "line"),
    [
        ("date;a;b\n1/1;2;3\n", "from: date, a, b", {"rainfall_column": "B"}, "1/1,,3"),
        ("date,temp\n1/1,2\n", "rainfall column is not clear", {"rainfall_column": "2"}, "1/1,,2"),
        ("date;rain mm;rain in\n1/1;2;3\n", "not clear", {"rainfall_column": "rain in"}, "1/1,,3"),
        ("date;rain\n1/1;1,234\n", "1,234 could be", {"decimal": "comma"}, "1/1,,1.234"),
    ],
)
def test_where_it_is_not_clear_it_asks(text, question, choice, line):
    with pytest.raises(Unclear, match=question):
        read("rainfall", text)
    assert lines("rainfall", text, **choice) == [line]


@pytest.mark.parametrize(
    ("table", "name", "data", "cause"),
    [
        ("rainfall", "in.csv", "", "is empty"),
        ("rainfall", "in.csv", "date,rain\n", "only a header"),
        (
            "rainfall",
            "in.csv",
            "date,rain\n1/1,NA\n",
            "because the reading is missing: 1 row, row 2",
        ),
        ("rainfall", "in.csv", 'date,rain\n"1/1,2\n', "quote that is not closed"),
        ("rainfall", "in.xlsx", b"PK\x03\x04broken", "not a workbook"),
        ("pages", "in.txt", "no links here\n", "needs a URL"),
        (None, "in.png", b"\x89PNG" + bytes(9), "not a text file"),
        (None, "in.gz", b"plain", "not a whole gzip"),
        (None, "in.bz2", bz2.compress(b"a b")[:-5], "not a whole bzip2"),
        (None, "in.deflate", zlib.compress(b"a b c")[:-5], "not a whole deflate"),
        (None, "in.bz2", bz2.compress(b"a" * 100_000), "unpacked, which is the limit"),
        (None, "in.deflate", zlib.compress(b"a" * 100_000), "unpacked, which is the limit"),
        (None, "in.zip", b"PK\x03\x04", "Unpack it first"),
        ("rainfall", "in.zip", b"PK\x03\x04", "Unpack it first"),
        (None, "in.txt", gzip.compress(b"a"), "Unpack it first"),
        (None, "in.tar.gz", gzip.compress(bytes(257) + b"ustar\0"), "Unpack it first"),
        (None, "in.xlsx", workbook([["a"]])[:999], "is a workbook"),
        (None, "in.gz", gzip.compress(b"a" * 100_000), "unpacked, which is the limit"),
        ("rainfall", "in.xlsx", workbook([["a" * 30_000]]), "unpacked, which is the limit"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(table, name, data, cause):
    with pytest.raises(Refusal, match=cause):
        read(table, data, name, replace(APP, input_bytes=20_000))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (" 0\t 1 ", ("0", "1", 1)),
        ("a  b  2.5", ("a", "b", 2.5)),
        ("a,b,3", ("a", "b", 3)),
        ('"New York", "San Jose"', ("New York", "San Jose", 1)),
        ("New York\tRome", ("New York", "Rome", 1)),
        ("A;B;1,5", ("A", "B", 1.5)),
        ('"Portland, OR","Salem, OR",47', ("Portland, OR", "Salem, OR", 47)),
        ("1 2 {}", ("1", "2", 1)),
        ("Source,Target", None),
        ("# Nodes: 5, Edges: 7", None),
        ("#", None),
        ("  ", None),
    ],
)
def test_a_line_of_an_edge_list(line, expected):
    assert edge(line) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("1,5;-2", [1.5, -2]),
        ('"1", 2e1,rose', [1, 20]),
        ("1 2", [1, 2]),
        ('"1,5","2,5"', [1.5, 2.5]),
        ("x,y", None),
        ("# 1,2", None),
    ],
)
def test_a_line_of_points(line, expected):
    assert point(line) == expected


@pytest.mark.parametrize(
    ("helper", "line"),
    [(edge, "A B 5km"), (edge, "p q r"), (edge, "A"), (point, "1,,3"), (point, "(1,1)")],
)
def test_a_helper_does_not_misread_a_line_in_another_form(helper, line):
    with pytest.raises(ValueError, match="add table = "):
        helper(line)
