"""A scenario from Hadoop Streaming's command line."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mrviz.engine.streaming import properties
from mrviz.engine.streaming.options import read_options, streaming_of
from mrviz.inputs.disk import list_files, read_files
from mrviz.inputs.prepare import account_of, prepare
from mrviz.model.limits import COMMAND_LINE, Refusal
from mrviz.model.scenario import InputFile, Job, Scenario, Settings
from mrviz.model.streaming import PARTS, Streaming, joined_scripts
from mrviz.runners.find_program import IS_WINDOWS, first_line_fault, words_of

_BLOCK = 32 * 1024 * 1024  # bytes, on Hadoop's local file system
_LONGEST_SHOWN = 15_000  # bytes of a script
_NO_MAPPER = "# There is no -mapper, so Hadoop's IdentityMapper writes each line with its offset."


class Command(NamedTuple):
    scenario: Scenario
    output: Path | None
    reads: list[Path]  # every file that it names
    notes: list[str]


def read_command(words: Sequence[str]) -> Command:
    options = read_options(words)
    if not options.lists["input"]:
        raise Refusal('Give -input, as in: -input in -mapper "python3 mapper.py"')
    paths, left_out = list_files(
        [p for one in options.lists["input"] for p in _chosen(_local(one))]
    )
    prepared = prepare(None, read_files(paths), {}, COMMAND_LINE)
    files, in_the_jar = tuple(one.file for one in prepared), dict(_shipped(options.lists["file"]))
    shipped = dict(_shipped(options.lists["files"])) | in_the_jar
    commands = {
        part: _by_bare_name(options.single[part], in_the_jar)
        for part in PARTS
        if part in options.single
    }
    scripts = {part: _script_of(command, shipped) for part, command in commands.items()}
    output = Path(_local(options.single["output"])) if "output" in options.single else None
    streaming = replace(
        options.streaming(),
        commands=tuple(commands.items()),
        shipped=tuple((name, str(path)) for name, path in shipped.items()),
        addresses=tuple((name, _address(path)) for name, path in paths.items()),
        output=_address(output or Path("output")),
        cluster_faults=(*options.cluster_faults, *_only_on_windows(commands, shipped)),
    )
    shown = {part: _shown(commands[part], scripts[part]) for part in commands}
    job = Job("Streaming job", joined_scripts({"mapper": _NO_MAPPER} | shown), streaming=streaming)
    notes = [f"mrviz: Note: {note}" for note in (*options.notes, *_doubts(commands))]
    notes += left_out + account_of(prepared)
    reads = [*paths.values(), *shipped.values(), *filter(None, scripts.values())]
    return Command(Scenario(job, files, _settings(streaming, files)), output, reads, notes)


def cluster_notes(command: Command) -> Iterator[str]:
    """Why a command that runs here would fail on a cluster, as far as it shows with no check."""
    options = streaming_of(command.scenario.job)
    reasons, shipped = list(options.cluster_faults), dict(options.shipped)
    words = (word for _, one in options.commands for word in words_of(one))
    for path in map(Path, dict.fromkeys(words) if shipped else ()):
        is_local = path.suffix and not path.anchor and os.path.isfile(path)
        if is_local and path.parts[0] not in shipped:
            reasons.append(
                f"A task there would not find {path}. It has only the files that -files names, "
                "each by its bare name."
            )
    if command.output and command.output.is_dir() and not any(command.output.iterdir()):
        reasons.append("Hadoop refuses an -output folder that exists, even an empty one.")
    return (f"mrviz: Note: This command would fail on a cluster. {reason}" for reason in reasons)


def _local(path: str) -> str:
    """The path that a file: URI names. A path stays as it is."""
    if "://" in path and not path.startswith("file:"):
        raise Refusal(f"mrviz streaming reads and writes only local files, and not {path}.")
    before_a_drive = "(/(?=[A-Za-z]:))?" if IS_WINDOWS else ""
    return re.sub(f"^file:(//)?{before_a_drive}", "", path)


def _address(path: Path) -> str:
    """A file's URI as Hadoop's Path writes it, such as file:/home/a.txt or file:/C:/a.txt."""
    return "file:/" + Path(os.path.abspath(path)).as_posix().removeprefix("/")


def _by_bare_name(command: str, in_the_jar: dict[str, Path]) -> str:
    """Drop the folder of a program that -file ships (StreamJob.unqualifyIfLocalPath)."""
    program, space, arguments = command.partition(" ")
    names = (name for name, path in in_the_jar.items() if path == Path(os.path.abspath(program)))
    return next(names, program) + space + arguments


def _only_on_windows(commands: dict[str, str], shipped: dict[str, Path]) -> Iterator[str]:
    """What starts on Windows, but would not on a cluster of Linux machines."""
    for command in commands.values() if IS_WINDOWS else ():
        words = words_of(command)
        for name in words[:1]:
            if os.path.isfile(program := shipped.get(name.removeprefix("./"), Path(name))):
                yield from filter(None, [first_line_fault(name, program)])
        for word in words:
            if "\\" in word and not Path(word).anchor and os.path.isfile(word):
                yield f"Linux does not take a backslash in a path. Write {Path(word).as_posix()}."


def _chosen(pattern: str) -> list[str]:
    """In Hadoop's patterns, {a,b} stands for a or b. Python's have the other signs."""
    if os.path.exists(pattern) or not (found := re.search(r"\{([^{}]*)\}", pattern)):
        return [pattern]
    each = (pattern[: found.start()] + one + pattern[found.end() :] for one in found[1].split(","))
    return [path for one in each for path in _chosen(one) if glob.glob(path)] or [pattern]


def _shipped(given: list[str]) -> Iterator[tuple[str, Path]]:
    """A file may be given another name after a #."""
    for text in given:
        source, _, name = text.partition("#")
        if not (path := Path(os.path.abspath(_local(source)))).exists():
            raise Refusal(f"Cannot send {source} to the tasks. There is no such file.")
        yield Path(name or path).name, path


def _script_of(command: str, shipped: dict[str, Path]) -> Path | None:
    paths = (shipped.get(word.removeprefix("./"), Path(word)) for word in words_of(command))
    small = (p for p in paths if os.path.isfile(p) and p.stat().st_size <= _LONGEST_SHOWN)
    return next((p for p in small if os.access(p, os.R_OK) and b"\0" not in p.read_bytes()), None)


def _shown(command: str, script: Path | None) -> str:
    """What stands for a part in the figure's listing. Its text is only shown, and never run."""
    text = script.read_text("utf-8-sig", "replace") if script else ""
    return f"# {command}\n{text}".replace("# --- Streaming:", "# Streaming:")


def _doubts(commands: dict[str, str]) -> Iterator[str]:
    for part, command in commands.items():
        if {"|", ">", "<", "&&", ";"} & set(words_of(command)):
            yield f"Hadoop runs -{part} with no shell. For a pipe, use: sh -c 'one | other'"


def _settings(options: Streaming, files: Sequence[InputFile]) -> Settings:
    """The older API aims at one split for all the input, but cuts at each block."""
    sizes = [len(file.data) for file in files]
    block = int(options.get(properties.BLOCK_SIZE, str(_BLOCK)))
    size = max(1, int(options.get(properties.LEAST_SPLIT, "1")), min(sum(sizes), block))
    reducers = int(options.get(properties.REDUCERS, "1"))
    return Settings(reducers, split_size=size if size < max(sizes) else None)
