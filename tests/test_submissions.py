"""Whose each file is, and what is read of it, in a platform's download and in plain folders."""

import struct
from zipfile import ZIP_BZIP2

import pytest
from handed_in import MAPPER, REDUCER, lay_out, zipped

from mrviz.homework.contents import contents_of
from mrviz.homework.submissions import find_submissions, named_entries
from mrviz.jobs import catalog
from mrviz.model.limits import Refusal

COUNT = catalog.built_in("word-count").job.source
SCRIPTS = {"mapper.py": MAPPER, "reducer.py": REDUCER}
CANVAS = {
    "one_101_9001_job.py": ("one", "101", False, "job.py"),
    "two_LATE_102_9002_12345678_hw_2.py": ("two", "102", True, "12345678_hw_2.py"),
    "three_103_9003_20240001_2_job.py": ("three", "103", False, "20240001_2_job.py"),
    "group_7_104_9004_job.py": ("group_7", "104", False, "job.py"),
    "team_2024_105_9005_job.py": ("team_2024", "105", False, "job.py"),
    "sexé_106_text.html": ("sexé", "106", False, "text.html"),
    "LATE_anon_aB3x9_9007_my job.py": ("anon_aB3x9", "aB3x9", True, "my job.py"),
    "one_108_9008_job.py": ("one", "108", False, "job.py"),
}
MOODLE = {
    "Student One_11_assignsubmission_file/job.py": ("Student One", "11", None, "job.py"),
    "Student Twö_12_assignsubmission_file_/b.py": ("Student Twö", "12", None, "b.py"),
    "Student 3_13_assignsubmission_file_hw_1_2.py": ("Student 3", "13", None, "hw_1_2.py"),
    "Participant_14_assignsubmission_onlinetext/t.html": ("Participant", "14", None, "t.html"),
}


def found(*given):
    submissions = find_submissions(named_entries(given, lambda path: False))
    return {student: contents_of(entries) for student, entries in submissions}


def only(tmp_path, files):
    lay_out(tmp_path / "class" / "ann", files)
    (contents,) = found(tmp_path / "class").values()
    return contents


def names(*given):
    return [student.name.replace(" ", "") for student in found(*given)]


@pytest.mark.parametrize("download", [CANVAS, MOODLE], ids=["Canvas", "Moodle"])
@pytest.mark.parametrize("given", ["all.zip", "wrapped.zip", "all", "all/*", "holder"])
def test_a_download_is_read_packed_or_not(tmp_path, download, given):
    files = dict.fromkeys(download, "") | {"__MACOSX/._x.py": "", ".DS_Store": ""}
    lay_out(tmp_path / "all", files)
    lay_out(tmp_path, {"all.zip": zipped(files), "holder/all.zip": zipped(files)})
    lay_out(tmp_path, {"wrapped.zip": zipped({f"all/{name}": "" for name in files})})
    read = [
        (who.name.removesuffix(f" ({who.id})"), who.id, who.late, *it.texts, *it.others)
        for who, it in found(tmp_path / given).items()
    ]
    assert sorted(read) == sorted(download.values())


def test_a_student_has_one_row_over_several_downloads_and_a_name_of_their_own(tmp_path):
    first = {"ann_101_901_job.py": "1", "ann_101_902_a.pdf": "", "ann_102_903_job.py": ""}
    lay_out(tmp_path, {"a.zip": zipped(first), "b.zip": zipped({"ann_LATE_101_904_job.py": "2"})})
    rows = found(tmp_path / "a.zip", tmp_path / "b.zip")
    assert list(rows) == [("ann (101)", "101", True), ("ann (102)", "102", False)]
    assert list(rows["ann (101)", "101", True].texts.values()) == ["1", "2"]


@pytest.mark.parametrize(
    ("files", "given", "rows"),
    [
        ("ann/job.py bob/job.py bob/report.pdf cy/.keep", "*", "ann bob cy"),
        ("ann/job.py bob/a.py bob/b.py cy/hw/job.py dee.zip", "*", "ann bob cy dee.zip"),
        ("ann/mapper.py ann/reducer.py bob/hw.zip __MACOSX/x", "*", "ann bob"),
        ("am/ann.py am/bob.zip pm/cy.py pm/dee/job.py", "*", "ann.py bob.zip cy.py dee"),
        ("ann/job.py pm/cy.py pm/dee.py", "*", "ann pm/cy.py pm/dee.py"),
        ("c/ann_mapper.py c/bob_reducer.py", "c", "ann_mapper.py bob_reducer.py"),
        ("c/ann_map.py c/bob.pdf c/cy/.keep", "c", "ann_map.py bob.pdf cy"),
        ("c/mapper.py c/reducer.py c/bob.zip", "c", "bob.zip mapper.py+reducer.py"),
        ("c/AnnMapper.py c/AnnReducer.py c/bob.py", "c", "AnnMapper.py+AnnReducer.py bob.py"),
        ("ann/job.py ann/data.zip bob/job.py bob/input.txt.gz", "*", "ann bob"),
        ("c/wc_mapper.py c/wc_reducer.py c/README.md c/test_wc.py", "c", "c"),
        ("c/map0.py c/reduce0.py c/map1.py c/reduce1.py", "c", "c"),
        ("c/a_map0.py c/a_map1.py c/bob.py", "c", "a_map0.py+a_map1.py bob.py"),
        ("c/1_map.py c/1_reduce.py c/2_map.py", "c", "1_map.py+1_reduce.py 2_map.py"),
        ("c/ann.py c/Ann-report.pdf c/anna.pdf c/README.md", "c", "ann.py anna.pdf"),
        ("c/hw_1_2_ann.py c/hw_1_2_bob.py", "c", "hw_1_2_ann.py hw_1_2_bob.py"),
        ("c/ann/hw_1_2_final.py c/bob/job.py", "c", "ann bob"),
        ("c/ann_101_901_job.py c/bob.py", "c", "ann bob.py"),
    ],
)
def test_each_student_gets_one_row(tmp_path, files, given, rows):
    lay_out(tmp_path, dict.fromkeys(files.split(), ""))
    assert names(tmp_path / given) == rows.split()


@pytest.mark.parametrize(
    "files", [SCRIPTS | {"test.py": "1 / 0"}, {"job.py": f"import own\n{COUNT}", "own.py": ""}]
)
def test_a_folder_with_one_job_is_one_submission_unless_it_holds_other_code(tmp_path, files):
    lay_out(tmp_path, files)
    assert names(tmp_path) == [tmp_path.name]
    lay_out(tmp_path, {"ada.py": "a student's job that does not even parse"})
    assert "ada.py" in names(tmp_path)


def test_zips_inside_are_opened_however_they_were_made(tmp_path):
    from_a_mac = zipped({"XX.py": "é = 1".encode("utf-16")}).replace(b"XX", "é".encode())
    packed = zipped({"src\\job.py": "1", "in.zip": from_a_mac, "venv/x.py": "", "../up.py": "2"})
    assert only(tmp_path, {"hw.ZIP": packed}).texts == {
        "hw.ZIP/in.zip/é.py": "é = 1",
        "hw.ZIP/src/job.py": "1",
        "hw.ZIP/up.py": "2",
    }


def test_a_zip_in_an_unpacked_download_is_opened(tmp_path):
    lay_out(tmp_path, {"ann_101_901_hw.zip": zipped({"job.py": "1"})})
    assert [one.texts for one in found(tmp_path).values()] == [{"hw.zip/job.py": "1"}]


def patched(packed, offset, number):
    """Change four bytes of the last file's entry in a zip's directory."""
    at = packed.rindex(b"PK\1\2") + offset
    return packed[:at] + struct.pack("<I", number) + packed[at + 4 :]


def claiming(size):
    return patched(zipped({"job.py": "x" * 999}), 24, size)


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"job.py": ""})


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"PK, but no more", "hw.zip is damaged"),
        (claiming(100_000_001), "unpacks to more than 100 MB"),
        (claiming(200_001), "job.py is larger than"),
        (claiming(5), "job.py is damaged"),
        (patched(zipped({"job.py": ""}), 8, 1), "needs a password"),
        (patched(zipped({"job.py": "../x"}), 38, 0o120777 << 16), "a link"),
        (zipped({"job.py": ""}, ZIP_BZIP2), "unusual method"),
        (zipped({"job.py": b"%PDF-"}), "not a text file"),
        (nested(3), "inside 3 other zips"),
        (zipped({f"{n}.py": "" for n in range(200)}), "more than 200 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(tmp_path, data, problem):
    contents = only(tmp_path, {"hw.zip": data})
    assert not contents.texts and problem in contents.problems[0]


def test_a_students_zips_share_one_limit(tmp_path):
    large = patched(zipped({"job.py": "", "film.mp4": ""}), 24, 60_000_000)
    contents = only(tmp_path, {"a.zip": large, "b.zip": large})
    assert list(contents.texts) == ["a.zip/job.py"] and "past 100 MB" in contents.problems[0]


@pytest.mark.parametrize(
    ("data", "said"),
    [(b"", "is damaged"), (claiming(10**9 + 1), "1,000 MB"), (zipped({}), "no submission")],
    ids=["damaged", "large", "empty"],
)
def test_a_download_that_cannot_be_read_is_refused(tmp_path, data, said):
    lay_out(tmp_path, {"all.zip": data})
    with pytest.raises(Refusal, match=said):
        found(tmp_path / "all.zip")
