"""Carries out each command. arguments.py parses them."""

import argparse
import contextlib
import io
import json
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from mrviz import runners
from mrviz.cli import output
from mrviz.cli.arguments import OF_A_SCENARIO, given, parse
from mrviz.cli.output import show, tell
from mrviz.inputs.disk import list_files
from mrviz.inputs.upload import TABLE_OPTIONS
from mrviz.job_files.on_disk import read_job
from mrviz.jobs import catalog
from mrviz.loading import load_job, load_scenario, with_settings
from mrviz.model import cluster as machines
from mrviz.model import options
from mrviz.model.cluster import Cluster
from mrviz.model.failure import JobFailed
from mrviz.model.limits import Refusal
from mrviz.model.option_style import OptionStyle
from mrviz.model.scenario import Scenario, Settings
from mrviz.model.trace import Trace
from mrviz.runners import gc_tuning
from mrviz.views.cluster.facts import summary, timeline_of
from mrviz.views.remarks import notes_on
from mrviz.views.results import as_data, counter_groups, on_cluster
from mrviz.views.words import plural


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    args = parse(arguments)
    commands = {"serve": _serve, "jobs": _jobs, "run": _run, "check": _check, "export": _export}
    commands |= {"streaming": _streaming, "mark": _mark, "site": _site}
    try:
        return commands[args.command](args)
    except Refusal as refusal:
        tell(f"mrviz: {refusal}")
        return 2
    except OSError as error:
        tell(f"mrviz: Cannot use {error.filename or 'a file'}: {error.strerror}.")
        return 2
    except KeyboardInterrupt:
        return 130


def _scenario(args: argparse.Namespace) -> Scenario:
    scenario, notes = load_scenario(args.job, args.files, given(args, OF_A_SCENARIO))
    tell(*notes)
    if args.sandbox:
        output.tell_of_a_build()
    return scenario


def _serve(args: argparse.Namespace) -> int:
    if args.port is not None and not 0 < args.port < 65536:
        raise Refusal(f"The port must be from 1 to 65535, not {args.port}.")
    _require_folders(args.lessons, args.exercises)
    from mrviz.ui.hosts.streamlit import server  # the other commands start faster without it

    server.start(args.host, args.port, not args.no_browser, args.lessons, args.exercises)
    return 0


def _site(args: argparse.Namespace) -> int:
    _require_folders(args.lessons, args.exercises)
    from mrviz.cli.site import make_site

    make_site(args.output, args.runtime, args.lessons, args.exercises)
    return 0


def _require_folders(*given: Path | None) -> None:
    for folder in given:
        if folder and not folder.is_dir():
            raise Refusal(f"{folder} is not a folder.")


def _jobs(args: argparse.Namespace) -> int:
    width = max(map(len, catalog.built_ins()))
    for name, entry in catalog.built_ins().items():
        show(f"{name:{width}}  {catalog.about(entry.job)}\n")
    return 0


def _run(args: argparse.Namespace) -> int:
    if args.output:
        output.refuse_a_used_folder(args.output)
    if args.master and args.engine != "spark":
        raise Refusal("--master goes with --engine spark.")
    if args.sandbox and args.engine == "spark":
        raise Refusal("Spark has no sandbox. Leave out --sandbox or --engine spark.")
    if args.engine == "spark" and _cluster(args):
        raise Refusal("A simulated cluster needs a trace. Leave out --machines or --engine spark.")
    result = _run_on_spark(args) if args.engine == "spark" else _run_here(args)
    return _report(result, args.json, is_written=bool(args.output))


def _report(result: dict[str, Any], as_json: bool, is_written: bool) -> int:
    if as_json:
        show(json.dumps(result) + "\n")
    else:
        tell(*(_round_line(n, one) for n, one in enumerate(result.get("rounds", ()), 1)))
    if result["error"]:
        tell(f"mrviz: {result['error']}")
        return 1
    if not as_json:
        show("" if is_written else "".join(result["outputs"].values()))
        counted = (*result["counters"].items(), *result["job_counters"].items())
        tell(*(f"{name}={value}" for name, value in counted))
    return 0


def _round_line(number: int, one: dict[str, Any]) -> str:
    shuffled = f"{plural(one['counters'].get('REDUCE_INPUT_RECORDS', 0), 'pair')} shuffled"
    own = (f"{name}={value}" for name, value in one["job_counters"].items())
    facts = "; ".join(["failed" if one["error"] else shuffled, *own])
    return f"Round {number}, {one['name']}: {facts}"


def _run_here(args: argparse.Namespace) -> dict[str, Any]:
    cluster = _cluster(args)
    trace = _run_job(_scenario(args))
    result = _result_on_cluster(trace, cluster, prints_summary=not args.json)
    if args.output and not result["error"]:
        _write_parts(args.output, trace)
    return result


def _write_parts(folder: Path, trace: Trace) -> None:
    parts = trace.raw_outputs or {name: text.encode() for name, text in trace.outputs.items()}
    output.write_parts(folder, parts)


def _cluster(args: argparse.Namespace) -> Cluster | None:
    return machines.apply(None, given(args, machines.BY_NAME))


def _result_on_cluster(
    trace: Trace, cluster: Cluster | None, prints_summary: bool = True
) -> dict[str, Any]:
    timeline = timeline_of(trace, cluster) if cluster else None
    if timeline and prints_summary and not trace.failure:
        tell(*summary(trace, timeline))
    return on_cluster(trace, timeline)


def _run_on_spark(args: argparse.Namespace) -> dict[str, Any]:
    from mrviz.cli import spark_files
    from mrviz.runners.spark import driver

    if args.files:
        job, notes = load_job(args.job)
        job, settings = with_settings(job, Settings(), given(args, options.NAMES))
        scenario = Scenario(job, (), settings)
        tell(*notes)
    else:
        scenario = _scenario(args)
    if scenario.job.streams or scenario.job.is_mrjob:
        form = "Streaming scripts" if scenario.job.streams else "mrjob classes"
        raise Refusal(f"Spark does not run {form}. Leave out --engine spark.")
    trace = driver.vet(scenario)
    _tell_notes(trace)
    if trace.failure:
        return as_data(trace)
    try:
        with contextlib.ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            paths, urls = spark_files.written(scenario.files, scratch), list[str]()
            if args.files:
                chosen = given(args, ("side", *TABLE_OPTIONS))
                paths, urls, side, notes = spark_files.readable(
                    scenario.job, args.files, chosen, scratch
                )
                scenario = replace(scenario, side=side)
                tell(*notes)
            folder = args.output and stack.enter_context(output.whole_folder(args.output))
            with driver.connect(args.master or "local[*]") as spark:
                paths = spark_files.with_remote(paths, driver.files_at(spark, urls))
                trace.outputs = driver.run(spark, scenario, paths, folder, trace.rounds)
    except JobFailed as failed:
        trace.failure = failed.failure
    return as_data(trace)


def _check(args: argparse.Namespace) -> int:
    return _print_check(_scenario(args))


def _print_check(scenario: Scenario) -> int:
    from mrviz.analysis.check import check
    from mrviz.views.findings import as_text

    with contextlib.redirect_stdout(sys.stderr):
        report = check(scenario)
    show(as_text(report) + "\n")
    return 0 if report.passed else 1


def _export(args: argparse.Namespace) -> int:
    from mrviz.cli.export_start import check_start, read_start
    from mrviz.views.loops import opening_round

    start = read_start(place := given(args, ("step", "round")))
    named = (list_files(paths, skips_hidden=False)[0] for paths in (args.files, args.side) if paths)
    files = [path for each in named for path in each.values()]
    if (job := Path(args.job)).is_file() or (job.is_dir() and args.job not in catalog.built_ins()):
        files += read_job(job).paths
    output.refuse_to_overwrite(args.output, files)
    cluster = _cluster(args)
    trace = _run_job(_scenario(args))
    check_start(start, trace)
    shows = "figure" if place else "cluster"
    round = start.round if place else opening_round(trace)
    _write_page(args.output, trace, cluster=cluster, step=start.step, round=round, shows=shows)
    if error := _result_on_cluster(trace, cluster)["error"]:
        tell(f"mrviz: {error}")
    return 1 if error else 0


def _write_page(target: Path, trace: Trace, **shown: Any) -> None:
    """Export the figure. If that takes over a second, a terminal shows a progress bar."""
    from tqdm import tqdm  # imported here, like the figure, so that `run` starts sooner

    from mrviz.player.export import export_page

    progress = partial(tqdm, desc="Exporting", unit=" runs", delay=1, leave=False, disable=None)
    with contextlib.redirect_stdout(sys.stderr):
        page = export_page(trace, progress=progress, **shown)
    output.write_file(target, page.encode(errors="replace"))


def _streaming(args: argparse.Namespace) -> int:
    from mrviz.cli.streaming import cluster_notes, read_command

    scenario, folder, reads, notes = command = read_command(args.hadoop)
    tell(*notes)
    with _ending_as_on_ctrl_c():
        if args.check:
            return _print_check(scenario)
        tell(*cluster_notes(command))
        if args.export:
            output.refuse_to_overwrite(args.export, reads)
            if folder and folder.exists():  # from an earlier run
                tell(f"mrviz: Note: {folder} already exists, so only the figure is written.")
                folder = None
        elif folder:
            output.refuse_a_used_folder(folder)
        trace = _run_job(scenario)
        if folder and not trace.failure:
            _write_parts(folder, trace)
        if args.export:
            _write_page(args.export, trace)
    result = as_data(trace) | ({"job_counters": counter_groups(trace)} if args.json else {})
    is_written = bool(folder or args.export)
    if trace.raw_outputs and not (is_written or args.json or sys.stdout.isatty()):
        _show_bytes(b"".join(trace.raw_outputs.values()))
        is_written = True
    return _report(result, args.json, is_written)


def _show_bytes(data: bytes) -> None:
    """Print an answer that is not UTF-8, byte for byte."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="surrogateescape")
    show(data.decode(errors="surrogateescape"))


@contextlib.contextmanager
def _ending_as_on_ctrl_c() -> Iterator[None]:
    """Treat a kill or a closed terminal as Ctrl+C, so that child processes are ended too."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _mark(args: argparse.Namespace) -> int:
    from mrviz.cli.marking import mark_all

    with _ending_as_on_ctrl_c():
        mark_all(args)
    return 0


def _run_job(scenario: Scenario) -> Trace:
    """Run the job. What it prints goes to stderr, so that stdout holds only the answer."""
    with gc_tuning.not_collected(), contextlib.redirect_stdout(sys.stderr):
        trace = runners.run(scenario)
    tell(trace.printed, end="")
    _tell_notes(trace)
    return trace


def _tell_notes(trace: Trace) -> None:
    tell(*(f"mrviz: Note: {note}" for note in notes_on(trace, OptionStyle.FLAGS)))
