"""The small things that the browser stores for a user between visits.

Users' browsers hold these entries, so the spelling of a key or a value must never change.
"""

import secrets
from hashlib import sha256
from urllib.parse import parse_qsl, urlencode

FIRST_TRY = "\t"  # before the key of a stored answer that was a wrong first try. No seed has it
_MOST_ANSWERS = 100
_MOST_APPROVED = 40


def digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:20]


class SavedState:
    # The keys of entries that hold URL parameters.
    LAST_VIEW = "last-view"  # of Explore or the editor
    OWN_JOB = "own-job"  # the last view that ran the user's own code
    PRACTICE = "practice"  # the open question
    ANSWERS = "answers"  # to practice questions
    # The keys of entries that hold text.
    LONG_JOB = "long-job"  # the last job that was too long for a link
    OWN_SEED = "own-seed"
    EXERCISE = "exercise"  # the name of the open one
    LAST_LESSON = "last-lesson"  # the name of the one that was last open

    def __init__(self, entries: dict[str, str]) -> None:
        self.entries = entries

    def params(self, key: str) -> dict[str, str]:
        return dict(parse_qsl(self.entries.get(key, ""), keep_blank_values=True))

    def set_params(self, key: str, params: dict[str, str]) -> None:
        self.entries[key] = urlencode(params)

    def set_answers(self, answers: dict[str, str]) -> None:
        """Store the practice answers. If there are too many, the first ones are dropped."""
        self.set_params(self.ANSWERS, dict([*answers.items()][-_MOST_ANSWERS:]))

    @staticmethod
    def lesson_key(lesson: str) -> str:
        """The key under which a lesson's open part is stored."""
        return f"lesson/{lesson}"

    @staticmethod
    def typed_key(part: str) -> str:
        """The key of the lines that were last run in the blank of a lesson's part."""
        return f"typed/{part}"

    @staticmethod
    def exercise_key(exercise: str) -> str:
        """The key of an exercise's code. It also names the exercise among drafts and progress."""
        return f"exercise/{exercise}"

    @staticmethod
    def choices_key(input_id: str) -> str:
        """The key of the parameters that say how a stored input is read and split."""
        return f"input/{input_id}/reading"

    @staticmethod
    def digest_key(input_id: str) -> str:
        return f"input/{input_id}/digest"

    def forget_inputs_but(self, input_ids: set[str]) -> None:
        for key in [key for key in self.entries if key.startswith("input/")]:
            if key.split("/")[1] not in input_ids:
                del self.entries[key]

    def edit_id(self, job: str) -> str:
        """Names one opening of a job. A draft shows only under the id that it was typed under."""
        return self.entries.get(f"sitting/{job}", job)

    def start_new_edit(self, job: str) -> None:
        self.entries[f"sitting/{job}"] = secrets.token_hex(6)

    def is_approved(self, code: str) -> bool:
        """Whether the user has pressed Run on this code. Code from a link waits for that."""
        return digest(code) in self.entries.get("approved", "").split()

    def approve(self, code: str) -> None:
        others = [one for one in self.entries.get("approved", "").split() if one != digest(code)]
        self.entries["approved"] = " ".join([digest(code), *others][:_MOST_APPROVED])
