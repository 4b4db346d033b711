"""What a session knows of its browser tab. The browser holds the lasting copy of all of it."""

from dataclasses import dataclass, field, replace
from hashlib import sha256

from cachetools import LRUCache

from mrviz.inputs.upload import Upload
from mrviz.ui.compute.results import Results
from mrviz.ui.state.saved_state import SavedState, digest

Files = tuple[Upload, ...]
_INPUTS_HELD = 5  # an address names at most four: the input and side files of two runs


class InputNeeded(Exception):
    """An action needs an input that only the browser has. It is tried again when that arrives."""

    def __init__(self, input_id: str) -> None:
        self.input_id = input_id


@dataclass
class Tab:
    results: Results
    saved: SavedState
    home: str  # the URL of the app's first page
    page_suffix: str = ""  # what follows a page's path in its URL
    action_number: int = 0  # of the action that is being applied
    finished: set[str] = field(default_factory=set)  # lessons' parts and exercises
    input_titles: dict[str, str] = field(default_factory=dict)  # see ClientMessage.inputs
    is_large: bool = False  # the window
    _inputs: LRUCache[str, Files] = field(default_factory=lambda: LRUCache(_INPUTS_HELD))

    def url_of(self, path: str) -> str:
        """The whole URL of a page, for use outside the app."""
        return self.home + ((path or "index") + self.page_suffix if self.page_suffix else path)

    def stored_input(self, input_id: str) -> Files:
        """The files of an input that the browser has stored, or none if it no longer has them."""
        if input_id not in self._inputs:
            raise InputNeeded(input_id)
        return self._inputs[input_id]

    def receive_input(self, input_id: str, files: Files, titles: dict[str, str]) -> None:
        """Take the files that the browser sent. `titles` are those of all the inputs it holds."""
        self._inputs[input_id] = files
        self.saved.entries[SavedState.digest_key(input_id)] = _digest_of(files)
        self.saved.forget_inputs_but(set(titles))

    def with_input_id(self, files: Files) -> Files:
        """Files from a link, marked with the id of a stored input if they are the same."""
        wanted, saved = _digest_of(files), self.saved.entries
        same = (i for i in self.input_titles if saved.get(SavedState.digest_key(i)) == wanted)
        input_id = next(same, "")
        return tuple(replace(file, input_id=input_id) for file in files)


def _digest_of(files: Files) -> str:
    return digest([(file.name, sha256(file.data).hexdigest()) for file in files])
