"""What each command does."""

import argparse
import contextlib
import io
import json
import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mrviz import runners
from mrviz.cli.arguments import parse
from mrviz.inputs.upload import TABLE_OPTIONS
from mrviz.jobs import catalog
from mrviz.loading import load_job, load_scenario
from mrviz.model import options
from mrviz.model.failure import JobFailed
from mrviz.model.limits import Refusal
from mrviz.model.scenario import Scenario, Settings
from mrviz.model.trace import Trace
from mrviz.runners import garbage
from mrviz.views.failures import describe_failure


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    args = parse(arguments)
    commands = {"serve": _serve, "jobs": _jobs, "run": _run, "check": _check, "export": _export}
    try:
        return commands[args.command](args)
    except Refusal as refusal:
        print(f"mrviz: {refusal}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(f"mrviz: Cannot use {error.filename}: {error.strerror}.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, str]:
    return {name: vars(args)[name] for name in names if vars(args)[name] is not None}


def _scenario(args: argparse.Namespace) -> Scenario:
    given = _given(args, ("sample", *options.NAMES, *TABLE_OPTIONS))
    scenario, notes = load_scenario(args.job, args.files, given)
    sys.stderr.writelines(f"{note}\n" for note in notes)
    if not args.sandbox:
        return scenario
    from mrviz.runners.sandbox import build

    if not build.is_built():
        print("mrviz: Building the sandbox. This happens once, in a minute or so.", file=sys.stderr)
    return replace(scenario, job=replace(scenario.job, sandboxed=True))


def _serve(args: argparse.Namespace) -> int:
    if args.port is not None and not 0 < args.port < 65536:
        raise Refusal(f"The port must be from 1 to 65535, not {args.port}.")
    if args.lessons and not args.lessons.is_dir():
        raise Refusal(f"{args.lessons} is not a folder.")
    from mrviz.ui import server  # it loads Streamlit, which the other commands do without

    server.start(args.host, args.port, not args.no_browser, args.lessons)
    return 0


def _jobs(args: argparse.Namespace) -> int:
    width = max(map(len, catalog.built_ins()))
    for name, entry in catalog.built_ins().items():
        print(f"{name:{width}}  {catalog.about(entry.job)}")
    return 0


def _run(args: argparse.Namespace) -> int:
    folder: Path | None = args.output
    if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{folder} already exists and is not an empty folder. Name a new one.")
    if args.master and args.engine != "spark":
        raise Refusal("--master goes with --engine spark.")
    if args.sandbox and args.engine == "spark":
        raise Refusal("Spark has no sandbox. Leave out --sandbox or --engine spark.")
    result = _run_on_spark(args) if args.engine == "spark" else _run_here(args)
    if args.json:
        print(json.dumps(result))
    if result["error"]:
        print(f"mrviz: {result['error']}", file=sys.stderr)
        return 1
    if not args.json:
        sys.stdout.writelines(() if folder else result["outputs"].values())
        sys.stdout.flush()
        for name, value in (*result["counters"].items(), *result["job_counters"].items()):
            print(f"{name}={value}", file=sys.stderr)
    return 0


def _run_here(args: argparse.Namespace) -> dict[str, Any]:
    trace = _traced(_scenario(args))
    if args.output and not trace.failure:
        args.output.mkdir(parents=True, exist_ok=True)
        for name, text in (trace.outputs | {"_SUCCESS": ""}).items():
            (args.output / name).write_bytes(text.encode())
    error = describe_failure(trace.failure) if trace.failure else None
    counted = {"counters": trace.counters, "job_counters": trace.job_counters}
    return {"outputs": trace.outputs, **counted, "error": error}


def _run_on_spark(args: argparse.Namespace) -> dict[str, Any]:
    from mrviz.cli import spark_files
    from mrviz.runners.spark import driver

    outputs, error = {}, None
    with tempfile.TemporaryDirectory() as scratch:
        if args.files:
            settings = options.apply(Settings(), _given(args, options.NAMES))
            scenario = Scenario(load_job(args.job), (), settings)
            chosen = _given(args, TABLE_OPTIONS)
            paths, notes = spark_files.readable(scenario.job, args.files, chosen, Path(scratch))
            sys.stderr.writelines(f"{note}\n" for note in notes)
        else:
            scenario = _scenario(args)
            paths = spark_files.written(scenario.files, Path(scratch))
        try:
            driver.vet(scenario)
            with driver.connect(args.master or "local[*]") as spark:
                outputs = driver.run(spark, scenario, paths, args.output)
        except JobFailed as failed:
            error = describe_failure(failed.failure)
    return {"outputs": outputs, "counters": {}, "job_counters": {}, "error": error}


def _check(args: argparse.Namespace) -> int:
    from mrviz.analysis.check import check
    from mrviz.views.findings import as_text

    scenario = _scenario(args)
    with contextlib.redirect_stdout(sys.stderr):
        report = check(scenario)
    print(as_text(report))
    return 0 if report.passed else 1


def _export(args: argparse.Namespace) -> int:
    from mrviz.player.export import export_page  # it loads pandas, which `run` does without

    trace = _traced(_scenario(args))
    args.output.write_bytes(export_page(trace).encode(errors="replace"))
    if trace.failure:
        print(f"mrviz: {describe_failure(trace.failure)}", file=sys.stderr)
    return 1 if trace.failure else 0


def _traced(scenario: Scenario) -> Trace:
    """Run with the job's own prints on stderr, so that stdout holds only the answer."""
    with garbage.not_collected(), contextlib.redirect_stdout(sys.stderr):
        trace = runners.run(scenario)
    sys.stderr.write(trace.printed)
    return trace
