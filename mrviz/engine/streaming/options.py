"""Reads Hadoop Streaming's command line (StreamJob and GenericOptionsParser)."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import dropwhile

from mrviz.engine.streaming import properties
from mrviz.engine.streaming.key_fields import functions_for
from mrviz.model.job_text import main_code
from mrviz.model.limits import Refusal
from mrviz.model.scenario import Job
from mrviz.model.streaming import PARTS, Streaming, script_rounds
from mrviz.model.trace import Trace

_SEVERAL = ("input", "file", "files", "cacheFile")  # their values may be lists
_GENERIC = ("D", "files", "libjars", "fs", "jt")  # GenericOptionsParser reads these
_PROPERTY_OF = {"numReduceTasks": properties.REDUCERS, "partitioner": properties.PARTITIONER}
_HARMLESS_FLAGS = ("verbose", "info", "background")
_HARMLESS = {  # with a value of this form
    "inputformat": r"(org\.apache\.hadoop\.mapred\.)?TextInputFormat",
    "outputformat": r"(org\.apache\.hadoop\.mapred\.)?TextOutputFormat",
    "io": "text",
    "fs": "local|file:/*",
    **dict.fromkeys(("jt", "libjars", "mapdebug", "reducedebug"), ".*"),
}
_TAKEN = ("output", "D", "jobconf", "cmdenv", *PARTS, *_SEVERAL, *_PROPERTY_OF, *_HARMLESS)
_UNSUPPORTED = ("archives", "cacheArchive", "conf", "inputreader", "lazyOutput")
_NEEDS = {
    properties.PARTITIONER_OPTIONS: (properties.PARTITIONER, "KeyFieldBasedPartitioner"),
    properties.COMPARATOR_OPTIONS: (properties.COMPARATOR, "KeyFieldBasedComparator"),
}
_IN_A_SCRIPT = re.compile(r"^# Streaming options:(.*)", re.M)
_JAVA_CLASS = re.compile(r"(org|com)(\.\w+)+\.[A-Z]\w+|aggregate")


@dataclass
class Options:
    lists: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    single: dict[str, str] = field(default_factory=dict)  # the output, and each part's command
    properties: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    cluster_faults: list[str] = field(default_factory=list)  # what only mrviz accepts

    def set(self, name: str, value: str) -> None:
        name, note = properties.judged(name, value)
        self.properties[name] = value
        self.notes += filter(None, [note])

    def streaming(self) -> Streaming:
        return Streaming(tuple(self.properties.items()), tuple(self.variables.items()))


def read_options(words: Sequence[str]) -> Options:
    given = list(_named(words))
    options = Options(cluster_faults=list(dict.fromkeys(_cluster_faults(given))))
    # Hadoop takes -D first, so that the other options win over it.
    for name, value in sorted(given, key=lambda one: one[0] != "D"):
        _take(options, name, value)
    if options.single.get("reducer") == "NONE":  # it wins over any count (StreamJob.setJobConf)
        del options.single["reducer"]
        options.set(properties.REDUCERS, "0")
    if options.lists.get("input") and "mapper" not in options.single:
        _do_without_a_mapper(options)
    functions_for(options.streaming())  # so that wrong key fields are refused now
    for fields, (kind, name) in _NEEDS.items():
        if fields in options.properties and "KeyField" not in options.properties.get(kind, ""):
            options.notes.append(f"{fields} does nothing without {name}, as on Hadoop.")
    return options


def _named(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    rest, name = iter(words), ""
    for word in rest:
        if not word.startswith("-"):
            if name not in _SEVERAL:  # as after a shell has expanded a pattern
                raise Refusal(
                    f"{word[:60]!r} follows no option. Put a command in quotes, as in "
                    '-mapper "python3 mapper.py".'
                )
            yield name, word
        elif re.match("-D.", word):
            name = "D"
            yield name, word[2:]
        elif (name := word.lstrip("-")) in _HARMLESS_FLAGS:
            yield name, ""
        elif name in _UNSUPPORTED:
            raise Refusal(f"{word} could change the answer, and mrviz does not support it.")
        elif name not in _TAKEN:
            raise Refusal(f"Hadoop Streaming has no option {word[:60]}.")
        elif (value := next(rest, None)) is None:
            raise Refusal(f"{word} needs a value.")
        else:
            yield name, value


def _cluster_faults(given: list[tuple[str, str]]) -> Iterator[str]:
    """What is wrong for Hadoop in these options, though their meaning is plain."""
    names = [name for name, _ in given]
    # GenericOptionsParser stops at the first option that is not its own, and StreamJob does not
    # know the generic ones.
    own = list(dropwhile(_GENERIC.__contains__, names))
    if late := [f"-{name}" for name in dict.fromkeys(own) if name in _GENERIC]:
        yield (
            f"Hadoop takes its generic options, such as -D and -files, only before all others. "
            f"Move {' and '.join(late)} to the front, before -{own[0]}."
        )
    if names.count("files") > 1:
        yield "Hadoop takes only one list for -files. Join the names with commas and no spaces."
    for name, value in given:
        if name == "file" and "," in value:
            yield "Hadoop takes a comma in -file as part of the name. Give each file its own -file."
        if name == "cmdenv" and " " in value:  # PipeMapRed.addEnvironment
            yield "Hadoop cuts a value of -cmdenv at its first space. Pass such a value with -D."


def _do_without_a_mapper(options: Options) -> None:
    """Hadoop's IdentityMapper then writes each line, with its offset as a LongWritable key.

    A reducer that is a program makes the job expect Text keys (StreamJob.setJobConf).
    """
    if not int(options.properties.get(properties.REDUCERS, "1")):
        return
    mismatch = (
        "With no -mapper, each key is a number: the line's offset in its file. But Hadoop needs "
        "text keys for {}. Add -mapper cat, which passes on the lines alone."
    )
    if "combiner" in options.single or properties.COMPARATOR in options.properties:
        raise Refusal(mismatch.format("a combiner or KeyFieldBasedComparator"))
    if "reducer" in options.single:
        options.cluster_faults.append(mismatch.format("a reducer that is a program"))


def _take(options: Options, name: str, value: str) -> None:
    if name in _SEVERAL:
        items = filter(None, re.split(r",(?![^{]*\})", value))
        options.lists["files" if name == "cacheFile" else name] += items
    elif name in ("D", "jobconf", "cmdenv"):
        key, sign, text = value.partition("=")
        if not (key and sign):
            raise Refusal(f"-{name} takes NAME=VALUE, not {value[:60]!r}.")
        (options.variables.__setitem__ if name == "cmdenv" else options.set)(key, text)
    elif name in _PROPERTY_OF:
        try:
            options.set(_PROPERTY_OF[name], value)
        except Refusal as refusal:
            raise Refusal(str(refusal).replace(_PROPERTY_OF[name], f"-{name}", 1)) from None
    elif name in (*PARTS, "output"):
        _take_single(options, name, value)
    elif re.fullmatch(_HARMLESS.get(name, ""), value):
        options.notes.append(f"-{name} cannot change the answer, so it is ignored.")
    else:
        raise Refusal(f"-{name} {value[:100]} could change the answer, and is not supported.")


def _take_single(options: Options, name: str, value: str) -> None:
    if name in options.single:
        raise Refusal(f"-{name} is given twice.")
    if name == "output" or not _JAVA_CLASS.fullmatch(value):
        options.single[name] = value
    elif not value.endswith(".lib.IdentityMapper" if name == "mapper" else ".lib.IdentityReducer"):
        raise Refusal(f"-{name} {value} is a Java class. mrviz runs only programs, such as cat.")


@lru_cache(maxsize=64)
def streaming_of(job: Job, index: int = 0) -> Streaming:
    """The options of the job's round at this index. Python scripts give theirs in comments."""
    if job.streaming:
        return job.streaming
    rounds = script_rounds(job.source)
    own = [script.text for scripts in rounds[index : index + 1] for script in scripts.values()]
    try:
        words = shlex.split(" ".join(_IN_A_SCRIPT.findall("".join([main_code(job.source), *own]))))
    except ValueError:
        raise Refusal("The Streaming options have a quote that is not closed.") from None
    options = read_options(words)
    elsewhere = {properties.BLOCK_SIZE, properties.LEAST_SPLIT}
    elsewhere |= set() if len(rounds) > 1 else {properties.REDUCERS}
    if options.single or options.lists or options.properties.keys() & elsewhere:
        raise Refusal(
            "The Streaming options in a script may be -D, -partitioner and -cmdenv, and in a "
            "pipeline -numReduceTasks. The input, the splits and the usual number of reducers are "
            "set outside it."
        )
    return options.streaming()


def options_of(trace: Trace) -> Streaming:
    """The options of a Streaming job, of one round of a pipeline, or of an mrjob class's step."""
    if trace.is_mrjob:
        return Streaming(tuple(trace.round.properties.items()) if trace.round else ())
    return streaming_of(trace.scenario.job, trace.index)
