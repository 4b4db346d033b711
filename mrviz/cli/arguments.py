"""What the `mrviz` command accepts."""

import argparse
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from mrviz.inputs.upload import TABLE_OPTIONS
from mrviz.model import cluster, options
from mrviz.model.limits import Refusal

OF_A_SCENARIO = ("job-args", "sample", "side", "sandbox", *options.NAMES, *TABLE_OPTIONS)


def given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: vars(args)[name] for name in names if vars(args)[name] is not None}


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser, words = _parser(), list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] == ["streaming"]:
        return _streaming(parser, words[1:])
    # argparse takes no file after a flag, but people type them there.
    args, extra = parser.parse_known_args(words)
    if extra and ("files" not in args or any(re.match("-.", word) for word in extra)):
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    if extra:
        args.files += extra
    return args


class _CellParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}. %%mrviz takes the files and the flags of mrviz run.")


def parse_cell(words: Sequence[str]) -> argparse.Namespace:
    """The first line of a notebook's cell."""
    parser = _CellParser(prog="%%mrviz", add_help=False)
    _add_run(parser)
    parser.add_argument("--text", metavar="VARIABLE")
    return parser.parse_intermixed_args(["the cell", *words])


def _streaming(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """Hadoop's options have one dash, and values that argparse would take for options."""
    if {"-h", "--help", "-help"} & set(words[:1]):
        return parser.parse_args(["streaming", "--help"])
    own = [
        n
        for n, word in enumerate(words)
        if re.match("--(json|check|export)(=|$)", word) or words[n - 1 : n] == ["--export"]
    ]
    args = parser.parse_args(["streaming", *(words[n] for n in own)])
    args.hadoop = [word for n, word in enumerate(words) if n not in own]
    return args


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mrviz", description="See a MapReduce job run. With no command, open the app."
    )
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    parser.add_argument("--port", type=int)
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    _add_course(parser, None)
    parser.set_defaults(command="serve")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    commands.add_parser("jobs", help="list the built-in jobs").set_defaults(command="jobs")

    run = commands.add_parser("run", help="run a job and print its output")
    _add_run(run)
    run.set_defaults(command="run")

    check = commands.add_parser("check", help="look for what would break on a cluster")
    _add_job(check)
    _add_settings(check)
    check.set_defaults(command="check")

    export = commands.add_parser("export", help="write the moving figure as one HTML file")
    _add_job(export)
    _add_settings(export)
    _add_cluster(export)
    export.add_argument("--step", metavar="STEP", help="the step to open at; output if not given")
    about = "the round to open at, from 1"
    export.add_argument("--round", metavar="N", help=about)
    export.add_argument("--output", type=Path, metavar="PAGE.html", required=True)
    export.set_defaults(command="export")

    streaming = commands.add_parser(
        "streaming",
        help="run scripts with Hadoop Streaming's command line",
        usage="mrviz streaming [-D NAME=VALUE] [-files LIST] -input PATH [-output DIR] "
        "[-mapper COMMAND] [Hadoop's other options] [--json | --check | --export PAGE.html]",
        description="Hadoop's other options are -reducer, -combiner, -numReduceTasks, "
        "-partitioner, -file and -cmdenv. As on Hadoop, -D and -files come first.",
    )
    ways = streaming.add_mutually_exclusive_group()
    ways.add_argument("--json", action="store_true", help="print outputs and counters as JSON")
    ways.add_argument("--check", action="store_true", help="look for what would break on a cluster")
    ways.add_argument("--export", type=Path, metavar="PAGE.html", help="write the moving figure")
    streaming.set_defaults(command="streaming")

    mark = commands.add_parser("mark", help="mark submissions for an exercise, in the sandbox")
    _add_mark(mark)
    mark.set_defaults(command="mark")

    site = commands.add_parser("site", help="write the whole app as a static web site")
    site.add_argument("--output", type=Path, metavar="DIR", required=True)
    _add_course(site, argparse.SUPPRESS)  # so that they may also come before the command's name
    about = "Pyodide's archive or folder; it comes through npm if not given"
    site.add_argument("--runtime", type=Path, metavar="TGZ_OR_DIR", help=about)
    site.set_defaults(command="site")
    return parser


def _add_mark(mark: argparse.ArgumentParser) -> None:
    mark.add_argument("exercise", metavar="EXERCISE", help="an exercise file, or a built-in name")
    about = "Canvas's or Moodle's download, a folder of submissions, or one submission"
    mark.add_argument("files", metavar="ZIP_FILE_OR_FOLDER", nargs="+", help=about)
    mark.add_argument("--output", type=Path, metavar="marks.csv", help="stdout if not given")
    mark.add_argument("--feedback", type=Path, metavar="DIR", help="write a file for each student")
    about = "write a filled copy of Canvas's gradebook or Moodle's worksheet beside it"
    mark.add_argument("--gradebook", type=Path, metavar="EXPORT.csv", help=about)
    mark.add_argument("--column", metavar="NAME", help="which of the gradebook's columns to fill")
    about = "write one student's result for Gradescope"
    mark.add_argument("--gradescope", type=Path, metavar="results.json", help=about)


def _add_course(parser: argparse.ArgumentParser, default: str | None) -> None:
    for name in ("lessons", "exercises"):
        about = f"a folder of your own {name}"
        parser.add_argument(f"--{name}", type=Path, metavar="DIR", help=about, default=default)


def _add_run(run: argparse.ArgumentParser) -> None:
    _add_job(run)
    _add_settings(run)
    _add_cluster(run)
    run.add_argument("--output", type=Path, metavar="DIR", help="write part files into DIR")
    run.add_argument("--json", action="store_true", help="print outputs and counters as JSON")
    run.add_argument("--engine", choices=["built-in", "spark"], default="built-in")
    run.add_argument("--master", metavar="URL", help="Spark's master; local[*] if not given")


def _add_job(parser: argparse.ArgumentParser) -> None:
    about = "a built-in job's name, a job file, a notebook, or a folder with one job's files"
    parser.add_argument("job", metavar="JOB", help=about)
    parser.add_argument(
        "files", metavar="FILE", nargs="*", help="files, folders or patterns; - is standard input"
    )
    parser.add_argument("--sample", metavar="NAME", help="which of a built-in job's samples")
    about = "give every task this file's text, as context.side; may be repeated"
    parser.add_argument("--side", metavar="FILE", action="append", help=about)
    about = 'options for an mrjob class, as in --job-args="--top 3"'
    parser.add_argument("--job-args", dest="job-args", metavar="OPTIONS", help=about)
    about = "run the job with no files or network, and with limits on its time and memory"
    parser.add_argument("--sandbox", action="store_true", help=about)
    group = parser.add_argument_group(
        "tables", "Start a value with FILE= to make it that file's alone."
    )
    for name, about in TABLE_OPTIONS.items():
        group.add_argument(f"--{name}", dest=name, metavar="NAME", help=about, action="append")


def _add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    for option in options.OPTIONS:
        action = "append" if option.name == "set" else "store"
        flag, form = f"--{option.name}", option.form
        group.add_argument(flag, action=action, dest=option.name, metavar=form, help=option.about)
    group.add_argument("--splits", metavar="file", help="one split for each file")


def _add_cluster(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a simulated cluster")
    for option in cluster.OPTIONS:
        action = "append" if option.name in ("slow", "kill") else "store"
        flag, form = f"--{option.name}", option.form
        group.add_argument(flag, action=action, dest=option.name, metavar=form, help=option.about)
