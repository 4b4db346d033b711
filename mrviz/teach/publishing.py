"""Prepares a teacher's exercises for the site, where students can read every byte."""

from dataclasses import replace
from pathlib import Path

from mrviz.model.limits import Refusal
from mrviz.teach.answer_key import PublishedExercise, answer_key, parts_of
from mrviz.teach.exercise import Exercise
from mrviz.teach.exercise_file import read_exercises, verify_solution

_SEED = "the site"  # the new inputs that count for a mark have another seed, and so stay unseen


def publish_folder(folder: Path) -> dict[str, PublishedExercise]:
    """Publish each exercise. A mistake is refused, because it cannot be mended once it is out."""
    found, problems = read_exercises(folder)
    if problems:
        raise Refusal("\n".join(problems))
    return {name: publish(exercise) for name, exercise in found.items()}


def publish(exercise: Exercise) -> PublishedExercise:
    """Replace the solution with its answers, and keep only the hidden tests' names and points."""
    verify_solution(exercise)
    public = exercise.without_secrets()
    key = answer_key(replace(exercise, tests=public.tests), _SEED)
    untried = (part._replace(hint="") for part in parts_of(exercise) if part not in key.parts)
    return PublishedExercise(**vars(public), key=replace(key, untried=tuple(untried)))
