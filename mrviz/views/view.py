"""A View holds everything that a link names: the job, its input, its settings and what is shown.

Links, lessons and practice questions each describe one.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mrviz.engine.constants import Constant, checked, constants_of, with_constants
from mrviz.inputs.kinds.join import likely_customers
from mrviz.inputs.prepare import declared_table, prepare, reads_side_files
from mrviz.inputs.upload import Prepared, Upload, as_uploads
from mrviz.jobs import catalog
from mrviz.model import cluster as machines
from mrviz.model import options
from mrviz.model.cluster import Cluster
from mrviz.model.limits import APP
from mrviz.model.option_style import OptionStyle
from mrviz.model.scenario import Constants, Job, Scenario, Settings

DEFAULT_JOB = "letter-count"
_USUAL_RANGE: list[float] = [0, 100]  # of a constant in the code of a built-in lesson
LAST_STEP = "output"
SHOWS = ("figure", "both", "tables", "code", "cluster")
SYSTEMS = {"streaming": "Streaming", "mrjob": "mrjob", "java": "Java", "pyspark": "PySpark"}


class ShippedCode(str):
    """The source of a job that comes with mrviz. Only such code runs outside the sandbox.

    Code from a link or a browser is a plain `str`, and so is the result of any edit to this.
    """


@dataclass(frozen=True)
class View:
    job: str  # the built-in job that it started from
    sample: str
    settings: Settings
    code: str | None = None  # the source of a job that replaces the built-in one
    uploads: tuple[Upload, ...] = ()  # the user's own input
    columns: tuple[tuple[str, str], ...] = ()  # the user's choices of how to read a table
    step: str = LAST_STEP
    call: int | None = None  # within the step, when the figure goes call by call
    stage: str | None = None  # the stage whose tables are open, if it is not the step's own
    find: str = ""  # the key that is searched for
    pinned: "View | None" = None  # an earlier run to compare with
    show: str | None = None  # one of SHOWS, or None for what suits the window
    side: tuple[Upload, ...] | None = None  # the user's own side files, in place of the sample's
    round: int | None = None  # its index; None for the last
    cluster: Cluster | None = None
    time: float | None = None  # on the cluster's timeline; None for its end
    seconds: float | None = None  # the limit on a run's processor time, if an exercise sets it
    lines: str = ""  # the call that is open in Line by line, as a CallId's text
    watch: str = ""  # the name of the table that is open beside the timeline
    beside: str = ""  # one of SYSTEMS, whose listing stands beside the job's code

    @property
    def base(self) -> Scenario:
        """The built-in job on its sample, which this view started from."""
        return catalog.built_in(self.job).scenario(self.sample)

    @property
    def program(self) -> Job:
        """The job as it was written: the view's own code, or else the built-in job."""
        if self.code is None:
            return self.base.job
        sandboxed = not isinstance(self.code, ShippedCode)
        return Job("Your job", str(self.code), sandboxed, seconds=self.seconds)

    @property
    def program_as_set(self) -> Job:
        """The job to run and to show, which has the settings' values for its constants."""
        job = self.program
        # A regular expression is code too, and may never end.
        sandboxed = job.sandboxed or "PATTERN" in dict(self.settings.constants)
        source = with_constants(job.source, self.settings.constants)
        return replace(job, source=source, sandboxed=sandboxed)

    @property
    def constants(self) -> dict[str, Constant]:
        """The job's constants by name, with the values that run."""
        return constants_of(self.program_as_set.source)

    @property
    def ranges(self) -> dict[str, list[float]]:
        """The range of each number among the constants. In the sandbox, a job needs none."""
        if (job := self.program).sandboxed:
            return {}
        return (
            dict.fromkeys(constants_of(job.source), _USUAL_RANGE)
            | catalog.built_in(self.job).ranges
        )

    @property
    def files(self) -> tuple[Upload, ...]:
        """The input as it was saved: the user's, or else the sample's."""
        return self.uploads or as_uploads(self.base.files)

    @property
    def side_files(self) -> tuple[Upload, ...]:
        return as_uploads(self.base.side) if self.side is None else self.side

    @property
    def table(self) -> str | None:
        """The kind of table that the user's files are read as. A sample is already clean lines."""
        table = declared_table(self.program)
        return (
            table if self.uploads or (self.side is not None and reads_side_files(table)) else None
        )

    @property
    def prepared(self) -> tuple[Prepared, ...]:
        """The input files and then the side files, in the form that the job reads.

        Raises Refusal if the user's files cannot be read. This can be slow, so the app computes it
        through its runner.
        """
        if not self.uploads and self.side is None:
            return tuple(map(Prepared, (*self.base.files, *self.base.side)))
        return prepare(
            self.table, self.files, dict(self.columns), APP, OptionStyle.BOXES, self.side_files
        )

    @property
    def scenario(self) -> Scenario:
        return self.scenario_on(self.prepared)

    def scenario_on(self, prepared: Sequence[Prepared]) -> Scenario:
        """The scenario, given the result of `prepared`."""
        files, inputs = tuple(item.file for item in prepared), len(self.files)
        return Scenario(self.program_as_set, files[:inputs], self.settings, files[inputs:])

    def with_constants(self, constants: Constants) -> "View":
        """This view with these values for its job's constants. They are not checked."""
        return replace(self, settings=replace(self.settings, constants=constants))

    def with_settings(self, given: Mapping[str, object]) -> "View":
        """This view with some options changed. They may be the run's or the cluster's.

        A name in capitals changes that one constant, while the option `set` names them all.
        """
        named = {name: str(value) for name, value in given.items() if name.isupper()}
        others = {name: value for name, value in given.items() if name not in named}
        of_the_run, of_the_cluster = machines.separate_options(others)
        cluster = machines.apply(self.cluster, of_the_cluster)
        settings = options.apply(self.settings, of_the_run)
        if named or "set" in given:
            # An earlier value may be for a constant that only another version of the job has.
            kept = {n: v for n, v in settings.constants if "set" in given or n in self.constants}
            constants = checked(self.program.source, tuple((kept | named).items()), self.ranges)
            settings = replace(settings, constants=constants)
        return replace(self, settings=settings, cluster=cluster)

    def as_pinned(self) -> "View":
        """This view with only what defines its run, for comparing with a later one."""
        run = self.job, self.sample, self.settings, self.code, self.uploads, self.columns
        return View(*run, side=self.side, cluster=self.cluster)


def alternative_view(view: View) -> View | None:
    """A view of the built-in job that gets the same answer in another way, on the same input."""
    if view.code is not None or not (name := catalog.built_in(view.job).alternative):
        return None
    alternative = start_view(name)
    if not view.uploads and view.side is None:
        is_alike = alternative.base.settings == view.base.settings
        return replace(alternative, settings=view.settings) if is_alike else alternative
    if not (view.base.side or alternative.base.side):
        return replace(alternative, uploads=view.uploads, side=view.side, settings=view.settings)
    # One of the two joins has the customers among its input, and the other as a side file.
    files = (*view.files, *view.side_files)
    chosen = [text for name, text in view.columns if name.startswith("customers-file")]
    customers = chosen or likely_customers([file.name for file in files])
    side_names = customers if alternative.base.side else []
    moved = sorted(range(len(files)), key=lambda n: files[n].name in side_names)
    renumbered = {f".{old + 1}": f".{new + 1}" for new, old in enumerate(moved)}
    columns = {
        re.sub(r"\.\d+$", lambda n: renumbered.get(n[0], n[0]), name): text
        for name, text in view.columns
        if not name.startswith("customers-file")
    }
    if len(view.side_files) == 1:
        columns["customers-file"] = view.side_files[0].name
    return replace(
        alternative,
        uploads=tuple(file for file in files if file.name not in side_names),
        side=tuple(file for file in files if file.name in side_names) or None,
        columns=tuple(columns.items()),
        settings=replace(view.settings, reducers=alternative.settings.reducers),
    )


def start_view(job: str = DEFAULT_JOB, sample: str | None = None) -> View:
    """A built-in job on a sample, with that sample's settings."""
    entry = catalog.built_in(job)
    return View(job, sample or entry.default_sample, entry.scenario(sample).settings)
