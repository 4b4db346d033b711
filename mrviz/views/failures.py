"""Describes a job's failure in sentences for a student."""

from collections import defaultdict

from mrviz.model import limits
from mrviz.model.failure import Failure, Kind, Task
from mrviz.model.job_text import heading
from mrviz.model.limits import MB
from mrviz.views.words import clip

# The names in braces are filled from the failure's facts.
_WROTE = "The mapper wrote the {part} {item}, whose type is "
_OUTSIDE = "A larger job needs mrviz run, outside the sandbox."
_SENDABLE = (
    "Use text, a number of up to 64 bits, or a flat tuple of them. "
    "A value may also be a list or a dict."
)
_NO_DATA = "<built-in", "<class", "<function"  # how Python shows a name such as all or int
_QUOTE_IT = "If you meant a text, put it in quotes. If you meant to call it, add (...)."
_SENTENCES: dict[Kind, str] = {
    "too-long": (
        f"The job is longer than {limits.MAX_JOB_CHARACTERS:,} characters, which is the limit."
    ),
    "no-mapper": "The job has no mapper. Add: def mapper(offset, line, context):",
    "streaming": (
        "This is a script for Hadoop Streaming: it reads lines from standard input. Put the line "
        f"“{heading('mapper.py')}” above your mapper, and your reducer below it under "
        f"“{heading('reducer.py')}”. On the command line, you can use mrviz streaming."
    ),
    "no-mapper-script": f"There is no mapper. Add one under the line “{heading('mapper.py')}”.",
    "cannot-start": "The {part} could not start. {why}",
    "exit-status": "The {part} ended with exit status {status}.",
    "unread-input": (
        "The {part} stopped before it had read all its input. On a small input Hadoop does not "
        "notice, but here it fails the job. Make it read to the end."
    ),
    "too-many-lines": (
        f"The script printed too much. The limit is {{most}} lines in a stage, and in a task "
        f"{limits.SCRIPT_OUTPUT_BYTES // MB} MB, with {limits.SCRIPT_LOG_BYTES // MB:,} MB on "
        "stderr. Look for a loop that never ends."
    ),
    "timeout": (
        "The {part} read and printed nothing for {seconds} s, so it was ended, as on Hadoop. Look "
        "for a loop that never ends. If it only needs longer, raise -D mapreduce.task.timeout, "
        "which is in milliseconds."
    ),
    "not-in-mrjob": "The job uses {name}, a part of mrjob that mrviz does not support.",
    "mrjob-classes": (
        "mrviz runs one class that is based on MRJob, and this job has: {found}. End the file with "
        "a line such as MyJob.run(), for the one class to run."
    ),
    "mrjob-options": (
        "The job's options are wrong: {why}. Give them in a comment such as "
        "“# mrjob options: --top 3”, or on the command line with --job-args."
    ),
    "mrjob-jobconf": "The job's jobconf cannot be followed. {why}",
    "no-steps": "The class has no mapper, reducer or steps. Add: def mapper(self, _, line):",
    "protocol-read": "{protocol} cannot read the line {item} ({error}).",
    "protocol-write": "{protocol} cannot write the pair {item} ({error}).",
    "unknown-type": (
        '{name} is {type}. Use "text", "int", "long", "double", or a tuple of them. '
        'A value may also be "json".'
    ),
    "error": "{error}",
    "signature": "{error}. It is called as {name}({arguments}).",
    "recursion": "A function called itself too many times. Use a loop instead.",
    "one-pass": "{error}. The values can be read only once, in order. Use list(values) first.",
    "not-a-list": (
        "{use} does not work, because {name} is not {wanted}. It hands out the key's values one at "
        "a time, and they can be read only once. Loop over it, or first make a list with "
        "{name} = list({name})"
    ),
    "returned": (
        "What this function returns is ignored. To write a pair, call context.write(key, value)."
    ),
    "not-a-pair": "This function yielded {item}, which is not a pair. Write: yield key, value",
    "no-side": "There is no side file or value named {name}. The job was given: {known}.",
    "only-in-a-driver": (
        "A task has no context.{name}. Only a driver can start a round, and read its counters once "
        "it has ended. A task can only add to a counter, with context.count. To use a total, read "
        "context.run(...).counters in a driver, and give it to the next round through side."
    ),
    "not-in-a-task": (
        "A task has no context.{name}. Its context has write, count, label, file, key and side."
    ),
    "not-in-a-driver": (
        "A driver has no context.{name}. Its context has run and side. A round's pairs and "
        "counters are in what context.run returns, and only a task can write pairs or count."
    ),
    "no-reducers": (
        "The round “{name}” needs its reducer, which cannot run because the number of reducers is "
        "set to 0. Use 1 reducer or more."
    ),
    "no-rounds": "The driver started no round. Call context.run(mapper=..., reducer=...).",
    "not-top-level": (
        "A round's {part} must be a function that is defined at the top level of the job, because "
        "each task loads its own copy of the job. Pass it what it needs through side."
    ),
    "unsendable": (
        "The mapper wrote the {part} {item}, which cannot be sent to a reducer. {advice}"
    ),
    "mixed-types": (
        _WROTE + "{found}. The job's {part} type is {wanted}, and all must be of one type.{mixing}"
    ),
    "nan-key": "The mapper wrote NaN in a key. NaN cannot be sorted.",
    "illegal-partition": (
        "Illegal partition for {key} ({found}). With {reducers} reducers, a partition is a whole "
        "number from 0 to {last}."
    ),
    "unordered": (
        "{name} must return values that can be put in order, such as text, numbers or tuples of "
        "them ({error})."
    ),
    "combiner-type": (
        "The combiner wrote the {part} {item}, whose type is {found}. The mapper's {part} type is "
        "{wanted}, and a combiner must write the same types."
    ),
    "unwritable": (
        "{item} cannot be sent or written to a part file. Write text, numbers, or tuples, lists or "
        "dicts of them. The keys of a dict must be text or numbers."
    ),
    "too-many-pairs": (
        "Too many pairs. The limit is {stage} for a stage, and about {call} for one call. "
        "Look for a loop that never ends, or use less input."
    ),
    "too-deep": (
        f"This pair is nested more than {limits.MAX_NESTING} deep, which is the limit. "
        "Look for a list or a tuple that is put inside itself."
    ),
    "too-many-rounds": (
        f"This input needs more than {limits.MAX_ROUNDS} rounds, which is the limit. The results "
        "were still changing in the last rounds. If they settle in the end, a smaller input needs "
        "fewer rounds. If they never settle, no number of rounds is enough."
    ),
    "too-many-steps": f"The job has more than {limits.MAX_ROUNDS} rounds, which is the limit.",
    "repeating-rounds": (
        f"The driver asked for more than {limits.MAX_ROUNDS} rounds, which is the limit. Its last "
        "rounds only repeated earlier results. Look at what should end its loop."
    ),
    "too-many-pairs-in-all": (
        "The rounds have written more than {most} pairs in all, which is the limit. "
        "Use fewer rounds or less input."
    ),
    "time": (
        "The job ran for more than {limit}, which is the limit here. "
        f"Look for a loop that never ends. {_OUTSIDE}"
    ),
    "memory": (
        "The job ran out of memory. Look for a list or a text that keeps growing. "
        f"In the sandbox, the limit is {limits.SANDBOX_BYTES // MB} MB of memory."
    ),
    "output": (
        f"The job wrote more than {limits.SANDBOX_TRACE_CHARACTERS // MB} MB, counting every "
        f"stage, which is the limit here. {_OUTSIDE}"
    ),
    "garbled": "The job stopped the sandbox or changed mrviz's code in it, so it left no result.",
}


def task_name(task: Task) -> str:
    names = {"map": f"map {task.number}", "reduce": f"reducer {task.number}"}
    return names.get(task.kind, "the sampler")


def cause(failure: Failure) -> str:
    """What went wrong, without saying where."""
    facts = defaultdict(str, failure.facts)
    facts["found"] = facts["found"] or "not one that Hadoop can send"
    facts["limit"] = facts["limit"] or f"{limits.SANDBOX_SECONDS} seconds"
    facts["advice"] = _QUOTE_IT if facts["item"].startswith(_NO_DATA) else _SENDABLE
    facts["error"] = facts["error"].replace("TaskContext.", "context.")
    if facts["part"] == "value":
        facts["mixing"] = ' To let values of any shapes mix, set value_type = "json".'
    return _SENTENCES[failure.kind].format_map(facts)


def describe_failure(failure: Failure) -> str:
    """Where the job failed, what went wrong, and the line of the job to look at."""
    where = "The job could not start" if failure.stage == "load" else "The job was stopped"
    locations = [f"round {failure.round[0]} ({failure.round[1]})"] if failure.round else []
    if failure.task:
        part = "combiner" if failure.stage.startswith("combine") else failure.hook.partition("_")[2]
        locations.append(
            f"the {part} of {task_name(failure.task)}" if part else task_name(failure.task)
        )
    if failure.stage == "driver":
        locations.append("its driver")
    if locations:
        where = f"The job failed in {', in '.join(locations)}"
    if record := failure.record:
        where += f", on the line {record.line} at byte {record.offset} of {record.file}"
    elif failure.key:
        where += f", on the key {failure.key}"
    what = clip(cause(failure), 700)
    what += "" if what.endswith((".", ":", "?")) else "."
    what += " The task had no input." if "idle" in failure.facts else ""
    own = f", which is {script_line}" if (script_line := failure.facts.get("in-a-script")) else ""
    line = f" See line {failure.line} of the job{clip(own, 60)}." if failure.line else ""
    return f"{clip(where, 600)}. {what}{line}{_stderr(failure)}"


def _stderr(failure: Failure) -> str:
    """The last lines of a failed script's stderr. A traceback keeps its line breaks."""
    lines = [clip(line, 450) for line in failure.facts.get("said", "").splitlines()[-5:]]
    before = "\n    " if len(lines) > 1 else " "
    return f" Its stderr ends with:{before}{before.join(lines)}" if lines else ""
