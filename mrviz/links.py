"""What the app shows, as one value, and its spelling as URL parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mrviz import catalog, options
from mrviz.engine.scenario import Scenario
from mrviz.limits import Refusal
from mrviz.views.stages import STAGES
from mrviz.views.steps import STEPS

DEFAULT_JOB = "letter-count"
LAST_STEP = "output"


@dataclass(frozen=True)
class View:
    job: str  # the built-in job that the scenario started from
    sample: str
    scenario: Scenario
    step: str = LAST_STEP
    call: int | None = None
    stage: str | None = None  # whose tables are open, if not the step's own
    find: str = ""

    @property
    def base(self) -> Scenario:
        return catalog.built_in(self.job).scenario(self.sample)

    def with_settings(self, given: Mapping[str, object]) -> "View":
        settings = options.apply(self.scenario.settings, given)
        return replace(self, scenario=replace(self.scenario, settings=settings))


def start(job: str = DEFAULT_JOB, sample: str | None = None) -> View:
    entry = catalog.built_in(job)
    return View(job, sample or entry.default_sample, entry.scenario(sample))


def to_params(view: View) -> dict[str, str]:
    params = {"job": view.job}
    if view.sample != catalog.built_in(view.job).default_sample:
        params["sample"] = view.sample
    params |= options.differences(view.base.settings, view.scenario.settings)
    place = {
        "step": view.step if view.step != LAST_STEP else "",
        "call": "" if view.call is None else str(view.call + 1),
        "stage": view.stage or "",
        "find": view.find,
    }
    return params | {name: text for name, text in place.items() if text}


def from_params(given: Mapping[str, str]) -> tuple[View, list[str]]:
    """The view, and what was wrong with the link. A faulty parameter spoils only itself."""
    params = {name.replace("_", "-"): text for name, text in given.items()}
    view, problems = start(), []
    for name in ("job", "sample", *options.NAMES, "step", "call", "stage", "find"):
        if name in params:
            try:
                view = _with_param(view, name, params[name])
            except Refusal as refusal:
                problems.append(str(refusal))
    # Cut points and assigned keys imply their partitioner, unless the link names another.
    if params.get("partitioner") in options.BY_NAME["partitioner"].form.split("|"):
        view = view.with_settings({"partitioner": params["partitioner"]})
    return view, problems


def _with_param(view: View, name: str, text: str) -> View:
    match name:
        case "job":
            return start(text)
        case "sample":
            return start(view.job, text)
        case "step":
            return replace(view, step=_one_of(name, text, STEPS))
        case "stage":
            return replace(view, stage=_one_of(name, text, STAGES))
        case "find":
            return replace(view, find=text)
        case "call":
            if not (text.isascii() and text.isdigit() and len(text) < 9 and int(text)):
                raise Refusal(f"call takes a whole number from 1, not {text[:40]!r}.")
            return replace(view, call=int(text) - 1)
    return view.with_settings({name: text})


def _one_of(name: str, text: str, known: Mapping[str, object]) -> str:
    if text not in known:
        raise Refusal(f"{name} takes {', '.join(known)}, not {text[:40]!r}.")
    return text
