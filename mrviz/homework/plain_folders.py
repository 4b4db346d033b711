"""Groups files and folders by student, where no platform has put a student's name on them.

What cannot be a job counts as a submission too, so that every student appears in the marks.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mrviz.homework.contents import contents_of, has_a_supporting_name, may_be_work
from mrviz.homework.entries import Entry
from mrviz.job_files import jobs_among
from mrviz.job_files.contents import reads_its_input
from mrviz.job_files.script_names import is_named_as_a_test, part_of
from mrviz.model.streaming import script_rounds

Group = list[Entry]  # all that one student handed in
_PART = re.compile(r"(?<![^\W\d_])(map|mapper|combiner?|reducer?)(\d*)(?![^\W\d_])")
_MOST_FILES_OF_A_JOB = 20
_LONE_SCRIPT = (
    "It is a Streaming script, and its name does not tell which others belong with it. Put this "
    "student's scripts in a folder of their own."
)


def among_named(named: Sequence[Entry], is_alone: bool) -> list[Group]:
    """Group what the teacher named. A folder there may be one student's, or a whole class's."""
    folders = [one for one in named if one.is_folder]
    if is_alone:
        of_students = list(filter(_is_one_job_of_several_files, folders))
    else:
        of_students = [one for one in folders if len(_by_owner(_work_in(one))) <= 1]
        if 2 * len(of_students) > len(folders):  # if most are students', then all are
            of_students = folders
    groups = in_a_class([one for one in named if one in of_students or not one.is_folder])
    for folder in folders:
        groups += [] if folder in of_students else in_a_class(folder.children or ())
    return groups


def in_a_class(entries: Sequence[Entry]) -> list[Group]:
    """Group a class's entries. Each is one student's, except for scripts and write-ups."""
    owners = {_owner(entry) for entry in entries if may_be_work(entry)}
    groups = _by_owner([entry for entry in entries if not _is_a_write_up(entry, owners)])
    return [
        [replace(group[0], problem=_LONE_SCRIPT)] if _is_a_lone_script(group) else group
        for group in groups
    ]


def _by_owner(entries: Sequence[Entry]) -> list[Group]:
    """Group scripts such as ann_mapper.py and ann_reducer.py. Any other entry stays alone."""
    groups: dict[object, Group] = defaultdict(list)
    for entry in entries:
        groups[(entry.path.parent, _owner(entry)) if _is_a_part(entry) else entry].append(entry)
    return list(groups.values())


def _is_a_part(entry: Entry) -> bool:
    return entry.suffix == ".py" and bool(part_of(entry.name))


def _is_a_lone_script(group: Group) -> bool:
    if group[1:] or not _is_a_part(group[0]):
        return False
    texts = contents_of(group).texts.values()
    return any(reads_its_input(text) and not script_rounds(text) for text in texts)


def _is_a_write_up(entry: Entry, owners: set[tuple[str, ...]]) -> bool:
    """Whether a file only goes with others' code, as README.md or ann-report.pdf beside ann.py."""
    if entry.is_folder or may_be_work(entry):
        return False
    words = _owner(entry)
    is_nobodys = len(words) == 1 and has_a_supporting_name(entry)
    return is_nobodys or any(words[:n] in owners for n in range(1, len(words) + 1))


def _is_one_job_of_several_files(folder: Entry) -> bool:
    """Whether the only folder that is named is one student's.

    In doubt it is a class's folder, because then each file gets a row.
    """
    work = _work_in(folder)
    if len(work) > _MOST_FILES_OF_A_JOB or any(one.suffix != ".py" for one in work):
        return False
    scripts = list(filter(_is_a_part, work))
    owners = {tuple(w for w in _owner(one) if not w.isdigit()) for one in scripts} - {()}
    others = [one for one in folder.children or () if one not in work]
    if len(owners) > 1 or (owners and not all(map(has_a_supporting_name, others))):
        return False
    jobs = jobs_among(contents_of(work).texts) if scripts or work[1:] else []
    return [len(job.files) for job in jobs] == [len(work)]


def _work_in(folder: Entry) -> list[Entry]:
    """List what may be a student's job in a folder, without tests and data."""
    return [
        one
        for one in filter(may_be_work, folder.children or ())
        if not has_a_supporting_name(one)
        or (one.suffix == ".py" and not is_named_as_a_test(one.name))
    ]


def _owner(entry: Entry) -> tuple[str, ...]:
    """Return the words of a name that may be a student's, such as ann in Ann-Mapper2.py.

    In mapper2.py, which has no other word, the number may be the student's.
    """
    name = entry.name if entry.is_folder else entry.path.stem
    name = re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return _words(_PART.sub(" ", name)) or _words(_PART.sub(r" \2", name))


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+|\d+", text))
