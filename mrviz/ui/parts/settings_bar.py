"""The bar above Explore and the editor: the job, the input and the settings."""

from collections.abc import Collection

from mrviz.jobs import catalog
from mrviz.model import options
from mrviz.model.option_style import label
from mrviz.ui.nodes import Html, html
from mrviz.ui.parts import controls, settings
from mrviz.ui.state.editable_run import FROM_THE_LINK, OWN, EditableRunState
from mrviz.ui.state.saved_state import SavedState
from mrviz.views.markup import tag
from mrviz.views.words import clip


def settings_bar(state: EditableRunState, shows_cluster: bool) -> Html:
    view = state.view
    changed = [*options.differences(view.base.settings, view.settings), *state.refused]
    main = controls.row(
        _job_list(state),
        _input_list(state),
        *(settings.CONTROLS[name](state) for name in settings.MAIN),
        controls.button("Remove the cluster", "no-cluster") if shows_cluster else "",
        _opener("More", "mv-more"),
        _behind_more(state, changed),
    )
    rows = [_phone_opener(state, changed), main]
    if shows_cluster:
        cluster = (make(state) for make in settings.OF_THE_CLUSTER.values())
        rows.append(controls.row(*cluster, css="mv-row mv-machines"))
    return html("bar", *rows)


def _opener(title: str, css: str, note: str = "") -> str:
    """A button that stays open or closed in the browser. The style sheets say what it shows."""
    inside = tag("span", title), tag("span", note, "mv-note") if note else ""
    summary = controls.element("summary", *inside, css="mv-button")
    return controls.element("details", summary, css=css)


def _phone_opener(state: EditableRunState, changed: Collection[str]) -> str:
    """On a phone, the whole bar is behind this button. It names the job and what was changed."""
    note = catalog.title_of(state.view.program)
    if changed:
        note += f". Changed: {', '.join(dict.fromkeys(label(name).lower() for name in changed))}"
    return _opener("Settings", "mv-settings", note)


def _behind_more(state: EditableRunState, changed: Collection[str]) -> str:
    """The controls that a beginner does not need. Those in use show even while More is closed."""
    view = state.view
    about_pin = "Keep this run, change anything, and see the two side by side."
    title, value = ("Unpin", "off") if view.pinned else ("Pin", "on")
    find = controls.text_box("Find a key", "find", view.find, about="Light a key's whole path.")
    others = [
        (make(state), name in changed)
        for name, make in settings.CONTROLS.items()
        if name not in settings.MAIN
    ]
    others.append((find, bool(view.find)))
    others.append((controls.button(title, "pin", value, title=about_pin), bool(view.pinned)))
    wrapped = (controls.row(one, css="mv-in-use" if used else "mv-unused") for one, used in others)
    return controls.row(*wrapped, css="mv-row mv-others")


def _job_list(state: EditableRunState) -> str:
    view, jobs = state.view, catalog.built_ins()
    titles = {name: entry.title for name, entry in jobs.items()}
    if view.code is not None or SavedState.OWN_JOB in state.tab.saved.entries:
        titles[OWN] = "Your job"
    chosen = view.job if view.code is None else OWN
    groups = {name: entry.group for name, entry in jobs.items()}
    return controls.select("Job", "job", titles, chosen, catalog.about(jobs[view.job].job), groups)


def _input_list(state: EditableRunState) -> str:
    view = state.view
    titles = {name: one.title for name, one in catalog.built_in(view.job).samples.items()}
    titles |= {id: clip(title, 40) for id, title in state.tab.input_titles.items() if title}
    if state.linked:
        titles[FROM_THE_LINK] = clip(state.linked.uploads[0].name, 40)
    chosen = (view.uploads[0].input_id or FROM_THE_LINK) if view.uploads else view.sample
    if chosen not in titles:
        titles[chosen] = clip(view.uploads[0].name, 40)
    return controls.select("Input", "sample", titles | {OWN: "Bring your own"}, chosen)
