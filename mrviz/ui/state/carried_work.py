"""Merges the progress from a student's file into this browser's. What is here always stays.

browser/work_menu.js reads the file, and merges the drafts and the finished lessons itself.
"""

from mrviz.ui.state.saved_state import FIRST_TRY, SavedState

_OPEN_QUESTION = SavedState.OWN_SEED, SavedState.PRACTICE


def merge_progress(saved: SavedState, carried: SavedState) -> None:
    """Take only progress. A file is anybody's, so it must never bring or approve code."""
    own, others = saved.params(SavedState.ANSWERS), carried.params(SavedState.ANSWERS)
    for key, text in carried.entries.items():
        if key in _OPEN_QUESTION and others and not own:
            saved.entries[key] = text  # or the carried answers would be under another seed
        elif key in (*_OPEN_QUESTION, SavedState.EXERCISE) or key.startswith(saved.lesson_key("")):
            saved.entries.setdefault(key, text)
    tried = {key.removeprefix(FIRST_TRY) for key in own}
    if new := {k: text for k, text in others.items() if k.removeprefix(FIRST_TRY) not in tried}:
        saved.set_answers(new | own)
