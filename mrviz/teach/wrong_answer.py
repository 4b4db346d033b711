"""Says how a job's output differs from the right answer."""

from collections import Counter

from mrviz.model.trace import Trace
from mrviz.teach.right_answer import RightAnswer, part_files
from mrviz.views.words import clip


def difference(trace: Trace, wanted: RightAnswer) -> str:
    """Describe one way in which the job's answer is wrong. Return "" if it is right."""
    written = wanted.lines_of(trace)
    # mrjob hashes a key with its quotes, so no job of another form could match its part files.
    hashes_differ = wanted.is_dealt_by_hash and trace.is_mrjob != wanted.is_of_mrjob
    misplaced = _wrong_order_in_a_part if hashes_differ else _wrong_position
    return _wrong_line(written, wanted) or misplaced(written, part_files(trace), wanted)


def _wrong_line(written: list[str], wanted: RightAnswer) -> str:
    missing, extra = map(sorted, wanted.differences(written))
    if missing and extra:
        if sorted(map(_spaced, missing)) == sorted(map(_spaced, extra)):
            return f"The job wrote {_quoted(extra[0])}, but a tab must separate key and value."
        by_key = {line.partition("\t")[0]: line for line in missing}
        wrong = next((line for line in extra if line.partition("\t")[0] in by_key), extra[0])
        right = by_key.get(wrong.partition("\t")[0], missing[0])
        return f"The job wrote {_quoted(wrong)}, and the right answer has {_quoted(right)}."
    if extra:
        return f"The job wrote {_quoted(extra[0])}, which is a line too many."
    if missing:
        return (
            f"The job did not write {_quoted(missing[0])}." if written else "The job wrote nothing."
        )
    return ""


def _wrong_position(written: list[str], files: tuple[int, ...], wanted: RightAnswer) -> str:
    """Describe a right line that is in the wrong order or part file, if that counts."""
    if wanted.exact and (n := wanted.first_out_of_order(written)) is not None:
        return (
            f"The lines are right, but their order is not. Line {n + 1:,} is "
            f"{_quoted(written[n])}, and it should be {_quoted(wanted.lines[n])}."
        )
    for line, ours, right in zip(written, files, wanted.part_files):
        if wanted.exact == "parts" and ours != right:
            return f"The job wrote {_quoted(line)} to part file {ours}, and it belongs in {right}."
    return ""


def _wrong_order_in_a_part(written: list[str], files: tuple[int, ...], wanted: RightAnswer) -> str:
    """Describe two lines that share a part file in both answers, and are in the wrong order."""
    times = Counter(wanted.lines)
    indexes = {line: n for n, line in enumerate(wanted.lines) if wanted.exact and times[line] == 1}
    latest: dict[tuple[int, int], str] = {}
    for line, ours in zip(written, files):
        if line in indexes:
            both = ours, wanted.part_files[indexes[line]]
            if indexes[before := latest.get(both, line)] > indexes[line]:
                return f"The lines are right, but {_quoted(line)} belongs before {_quoted(before)}."
            latest[both] = line
    return ""


def _spaced(line: str) -> str:
    return line.removesuffix("\t").replace("\t", " ")


def _quoted(line: str) -> str:
    return f"“{clip(_spaced(line), 60)}”"
