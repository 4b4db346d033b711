"""How a session merges the progress from a student's file. The browser reads the file."""

from urllib.parse import parse_qsl, urlencode

from support import WORDS
from tabs import ack

from mrviz.ui.state.saved_state import digest


def merged(here, carried, address="course"):
    return ack(("open.link", address), ("carried", urlencode(carried)), saved=here)


def answers(saved):
    return dict(parse_qsl(saved["answers"], keep_blank_values=True))


def test_what_is_here_stays_and_the_rest_is_added():
    here = {"lesson/skew": "2", "own-seed": "1", "answers": urlencode({"1/1": "a", "\t1/2": "b"})}
    theirs = urlencode({"1/1": "x", "1/2": "y", "1/3": ""})
    carried = {"lesson/skew": "0", "lesson/join": "1", "own-seed": "2", "answers": theirs}
    saved = merged(here, carried).saved
    assert answers(saved) == {"1/1": "a", "\t1/2": "b", "1/3": ""}
    assert [saved[key] for key in ("lesson/skew", "lesson/join", "own-seed")] == ["2", "1", "1"]


def test_carried_answers_push_out_none_of_this_browsers():
    own, theirs = ({f"{seed}/{n}": "a" for n in range(100)} for seed in (1, 2))
    saved = merged({"answers": urlencode(own)}, {"answers": urlencode(theirs)}).saved
    assert answers(saved) == own


def test_practice_with_no_answers_goes_on_from_the_files_question():
    carried = {"own-seed": "77", "practice": "seed=77&question=2", "answers": "77%2F1=a"}
    assert merged({}, carried, "practice").address == "practice?seed=77&question=2"
    busy = merged({"answers": "5%2F1=a"}, carried, "practice?seed=5&question=3&step=split")
    assert busy.address.startswith("practice?seed=5&question=3")


def test_a_file_cannot_bring_or_approve_code():
    carried = {"approved": digest(WORDS), "exercise/anagrams": WORDS, "last-view": "job=join"}
    assert merged({}, carried).saved == {}
