"""The input that a student types to try an exercise on, and the right answer to it."""

from mrviz.inputs.upload import Upload
from mrviz.model.limits import Refusal, TransientError
from mrviz.teach.answer_key import PublishedExercise
from mrviz.teach.exercise import Exercise, lines_by_file
from mrviz.teach.right_answer import RightAnswer
from mrviz.teach.variants import text_of
from mrviz.ui.compute.requests import Derive, RunJob
from mrviz.ui.state.run_state import RunState
from mrviz.ui.state.tab import Tab

MOST_CHARACTERS = 5_000  # in one file. The saved state goes to the browser with every page
_MOST_FILES, _FIRST_LINES = 3, 8


class ExerciseInput:
    """A text for each of the example's files. Until it is edited, it is that file's first lines."""

    def __init__(self, tab: Tab, exercise: Exercise) -> None:
        self._tab, self._exercise = tab, exercise
        self._key = f"exercise-input/{exercise.name}"
        self.too_long: dict[str, str] = {}  # text that stays in its box to be shortened

    def texts(self) -> dict[str, str]:
        """Return each file's text, by its name."""
        view = self._exercise.view("")
        prepared = RunState(self._tab, view).prepared(view)[: min(len(view.files), _MOST_FILES)]
        typed = self._tab.saved.params(self._key)
        return {
            name: typed.get(name, text_of(lines[:_FIRST_LINES])[:MOST_CHARACTERS])
            for name, lines in lines_by_file(one.file for one in prepared).items()
        }

    def files(self) -> tuple[Upload, ...]:
        return tuple(Upload(name, text.encode()) for name, text in self.texts().items())

    def edit(self, name: str, text: str) -> None:
        if name not in (texts := self.texts()):
            return
        self.too_long.pop(name, None)
        if len(text) > MOST_CHARACTERS:
            self.too_long[name] = text
        else:
            self._tab.saved.set_params(self._key, texts | {name: text})

    def right_answer(self) -> tuple[RightAnswer | None, str]:
        """Return the solution's answer, or else None and the reason why there is none.

        The reason never quotes an error, because that could give the solution away.
        """
        exercise, get = self._exercise, self._tab.results.get
        if isinstance(exercise, PublishedExercise):
            return None, "This site lacks your teacher's solution, so it shows no right answer."
        try:
            run = get(RunJob(exercise.on(self.files()).scenario()))
            if not run.summary.failure:
                return get(Derive(RightAnswer.of, run, exercise.places, exercise.exact)), ""
        except TransientError:
            return None, "The right answer could not be worked out just now."
        except Refusal:
            pass
        return None, (
            "This input has no right answer, because the solution fails on it. "
            "Is every line like those of the example, and none empty?"
        )
