"""The check's advice: for each kind of fault, what is wrong and the usual fix."""

from collections import defaultdict

from mrviz.analysis.faults import Fault
from mrviz.analysis.single_run import MOST_COUNTERS
from mrviz.model import options
from mrviz.model.option_style import OptionStyle
from mrviz.model.scenario import Settings

_ADVICE = {
    "rerun": (
        "The job relies on running only once, but Hadoop reruns tasks and expects the same output.",
        "Use no random numbers and no clock, or derive them from the input.",
    ),
    "second-pass": (
        "The job reads a key's values a second time, but they can be read only once. The second "
        "pass finds none left.",
        "Start with values = list(values), or work everything out in one loop.",
    ),
    "hashed-partition": (
        "The partitioner calls hash() on text, but Python's hash of a text differs between "
        "processes. On a cluster, each map task would send the same key to another reducer.",
        "Use string_hash from mrviz.helpers, or leave the partitioner out.",
    ),
    "hashed-text": (
        "The answer depends on hash() of a text, but Python's hash of a text differs between "
        "processes, and each task is a process of its own.",
        "Use string_hash from mrviz.helpers, or mmh3.",
    ),
    "set-order": (
        "The answer depends on the order of a set. That order comes from the hashes of its texts, "
        "which differ between processes.",
        "Put sorted() around the set.",
    ),
    "counters": (
        f"The job has too many counters. Hadoop allows {MOST_COUNTERS}, and fails a job with more.",
        "Keep counters for a few totals. To count many things, write pairs and add them up.",
    ),
    "broken-group": (
        "The sort breaks a group apart. A group is a row of neighbours, and the sort puts other "
        "keys between them, so the reducer is called for it more than once.",
        "Sort first by what group_key looks at, and only then by the rest of the key.",
    ),
    "last-key": (
        "The last key of each reducer task is lost. The reducer writes a key only when the next "
        "one comes, and no key comes after the last.",
        "Each call has all the values of its key, so write its result in that call. Or write the "
        "last one in reducer_cleanup.",
    ),
    "changed-key": (
        "The combiner writes a key that it was not given, but its output is not sorted or "
        "partitioned again. Pairs with the new key may never meet.",
        "In the combiner, write the key as it came. Change keys in the mapper or the reducer.",
    ),
    "needs-combiner": (
        "The job fails unless its combiner runs, but Hadoop may never run it.",
        "Make the mapper write its values in the form that the combiner writes them.",
    ),
    "partitioner-fails": (
        "The partitioner fails. With one reducer it is never called, so that stays hidden.",
        "Fix the line that is named, and make it return a number from 0 to reducers - 1.",
    ),
    "order": (
        "The job relies on the order of a key's values, but Hadoop promises no order.",
        "Sort the values in the reducer, or put them in a composite key and add a group_key.",
    ),
    "mapper-state": (
        "The job relies on one mapper seeing all the lines, but Hadoop may cut between any two.",
        "Let the reducer bring things together. What a mapper keeps between its calls must be a "
        "partial result, which it writes in mapper_cleanup.",
    ),
    "skipped-title": (
        "The mapper takes its first line for a title. But Hadoop cuts a file into splits, each "
        "read by a map task of its own, and only the first starts with the title. So every other "
        "task drops a line of data.",
        "Recognise the title by its text, and not by its position. Skip a line only if it equals "
        "the title.",
    ),
    "shared-global": (
        "The job passes a value on in a global variable, but tasks share nothing. Each task loads "
        "its own copy of the job, often on another machine, and so does a driver.",
        "Use a driver with two rounds. Work the value out in the first, with a counter or a pair, "
        'and give it to the second through side, as in context.run(..., side={"total": total}).',
    ),
    "reducer-state": (
        "The job relies on one reducer seeing every key, but each sees only its own partition.",
        "Give the same key to pairs that must meet, or finish in a second round with reducers=1.",
    ),
    "carried-over": (
        "The reducer carries a value over from one key to the next. So a key's result depends on "
        "the keys that came before it, and those change with the number of reducers.",
        "Keep the value in a local variable, so that each call starts afresh. If it is meant to "
        "carry over, as a rank or a running total is, do that in a round with reducers=1.",
    ),
    "idle-task": (
        "The job relies on every task having some input, but a task may get none. Its setup and "
        "its cleanup run all the same.",
        "In the cleanup, write nothing if the task saw nothing.",
    ),
    "scattered-group": (
        "The job relies on a group's pairs meeting in one reducer, but the partitioner sends them "
        "to different reducers.",
        "Write a partitioner that looks only at what the grouping looks at.",
    ),
    "scattered-key": (
        "The job relies on equal keys meeting in one reducer, but its partitioner sends them to "
        "different reducers.",
        "Make the partitioner depend only on the key and the number of reducers.",
    ),
    "partition-range": (
        "The job relies on its partitioner giving 0 to reducers - 1 for every key and every count.",
        "Return (hash & 0x7FFFFFFF) % reducers. Java's Math.abs leaves one number negative.",
    ),
    "combiner": (
        "The job relies on how often its combiner runs, but Hadoop may run it never, once or many "
        "times, on any share of the values.",
        "Make the combiner write partial results that can be combined again, such as a sum, a "
        "maximum or a (sum, count).",
    ),
    "combiner-types": (
        "The job relies on its combiner's output being final, but that goes back into the shuffle.",
        "Make the combiner write the same types as the mapper, and finish the work in the reducer.",
    ),
    "moving-key": (
        "The job relies on one key for the whole call, but each value in a group has its own key.",
        "In the combiner, write context.key and not the group's first key.",
    ),
}

_FOR_SCRIPTS = {  # these replace the advice above for a Streaming job
    "last-key": (
        "The last key of each reducer task is lost. The script prints a key only when the next one "
        "comes, and no key comes after the last. So even a run with one reducer loses a key.",
        "After the loop, print the result for the last key.",
    ),
    "combiner-last-key": (
        "The combiner loses its last key each time that it runs. It prints a key only when the "
        "next one comes, and no key comes after the last.",
        "After the combiner's loop, print the result for the last key.",
    ),
    "command": (
        "This command runs here, but it would fail on a cluster.",
        "",  # each such fault has its own fix
    ),
    "unshipped": (
        "The job needs a file that would not reach the cluster. Here a task sees the current "
        "folder, but there it has only the files that -files names.",
        "Add what is missing to the list after -files. Use each file by its bare name, with no "
        "folder in front.",
    ),
    "empty-lines": (
        "The mapper prints empty lines. Hadoop passes each on as a pair with an empty key, and "
        "the next script fails on it.",
        "A line from sys.stdin still has its line end, and print adds another. So in the mapper, "
        "strip the line before you print it, and skip it if nothing is left.",
    ),
    "no-tab": (
        "The mapper prints no tab, so the whole line is the key, and the value is empty. Lines "
        "that should meet have different keys, so they can go to different reducers.",
        "Print a tab between the key and the rest, and split at that tab in the reducer.",
    ),
    "added-tab": (
        "The mapper prints no tab, so Hadoop adds a tab to the end of each line. The reducer takes "
        "it for a part of the key, and so works differently than after sort in a pipe.",
        'In the reducer, take the key with line.rstrip("\\n").split("\\t")[0].',
    ),
    "order": (
        "The job relies on the order of a key's values. The sort command orders whole lines, but "
        "Hadoop sorts only keys.",
        "Sort the values in the reducer, or make them a second field of the key and partition by "
        "the first, with KeyFieldBasedPartitioner.",
    ),
    "mapper-state": (
        _ADVICE["mapper-state"][0],
        "Let the reducer bring things together. A mapper may print only partial results.",
    ),
    "reducer-state": (
        _ADVICE["reducer-state"][0],
        "Give the same key to pairs that must meet, or partition by the field that they share, "
        "with KeyFieldBasedPartitioner. Or finish in a second job with one reducer. In a pipeline, "
        "say so in that round's script: # Streaming options: -numReduceTasks 1",
    ),
    "carried-over": (
        _ADVICE["carried-over"][0],
        "When the key changes, reset everything that the script has collected, such as its count. "
        "If the value is meant to carry over, as a rank is, do that in a job with one reducer.",
    ),
    "idle-task": (
        "The job relies on every task having some input, but a task may get none. Its script is "
        "started all the same.",
        "After the loop, do nothing if no line was read.",
    ),
    "heading": (
        "The job relies on one reducer printing its heading, but each reducer task starts the "
        "script again, so each part file gets a heading.",
        "Leave the heading out, and add it when the part files are joined.",
    ),
    "quiet-exit": (
        "The mapper ends with exit status 1 on some splits, and that fails the job. grep does so "
        "when none of its lines match.",
        "Make it end with status 0, or add -D stream.non.zero.exit.is.failure=false.",
    ),
    "set-order": (
        "The answer depends on the order of a set, or on hash() of a text. Both differ between "
        "processes.",
        "Put sorted() around the set, and use hashlib in place of hash().",
    ),
}
_ONE_REDUCER = 'a step with jobconf={"mapreduce.job.reduces": 1}'
_FIXES_IN_MRJOB = {  # these replace the fixes of _ADVICE for an mrjob class
    "hashed-text": "Use hashlib in place of hash().",
    "broken-group": "Make the comparator's options start with -k1,1, which is the job's own key.",
    "last-key": "Each call has all the values of its key, so yield its result in that call.",
    "order": "Sort the values in the reducer, or set SORT_VALUES = True, which sorts them as text.",
    "mapper-state": (
        "Let the reducer bring things together. What a mapper keeps between its calls must be a "
        "partial result, which it yields in mapper_final."
    ),
    "shared-global": (
        "It works with mrjob's inline runner only because that runs all tasks in one process. "
        "Yield the value as a pair, under the key of the reducer that needs it."
    ),
    "reducer-state": f"Give the same key to pairs that must meet, or finish in {_ONE_REDUCER}.",
    "carried-over": (
        "Keep the value in a local variable, so that each call starts afresh. If it is meant to "
        f"carry over, as a rank or a running total is, do that in {_ONE_REDUCER}."
    ),
    "idle-task": "In the _final method, yield nothing if the task saw nothing.",
    "scattered-group": (
        "Set PARTITIONER to KeyFieldBasedPartitioner, and the property "
        "mapreduce.partition.keypartitioner.options to -k1,1."
    ),
}
_WHERE_SEEN = {
    "second-pass": "The {name} had already read them on line {first}.",
    "counters": "This run made {count}.",
    "broken-group": "Here {between} comes between {first} and {last}.",
    "last-key": "Here nothing is written for {key}{when}.",
    "combiner-last-key": "Here the combiner prints nothing for {key}.",
    "shared-global": "Here {writer} changes {name}, and {reader} reads its own, unchanged copy.",
    "carried-over": "Here the result for {key} changes when another key comes before it.",
    "command": "{why}.",
    "skipped-title": "Here the second task takes {row} for the title.",
    "unshipped": "Here a task needs {files}.",
    "no-tab": "Here one key is {key}.",
    "added-tab": "Here the mapper printed {printed}, and the reducer read {read}.",
    "heading": "Here every part file starts with {line}.",
    "changed-key": "Here it was given {given}, and wrote {written}.",
    "scattered-key": "Here {first} went to reducer {home}, and also to reducer {away}.",
    "scattered-group": "Here {first} went to reducer {home}, and {last} to reducer {away}.",
}


def advice(fault: Fault, style: OptionStyle) -> tuple[str, str, str]:
    """Three sentences on a fault: what is wrong, where it was seen, and the fix."""
    known = _ADVICE | _FOR_SCRIPTS if fault.plain.streams else _ADVICE
    (problem, fix), cause = known[fault.kind], fault.cause
    fix = _FIXES_IN_MRJOB.get(fault.kind, fix) if fault.plain.is_mrjob else fix
    facts = defaultdict(str, cause.facts)
    seen, fix = _WHERE_SEEN.get(fault.kind, "").format_map(facts), fix or facts["fix"]
    settings = fault.other.scenario.settings
    if fault.setting:
        option = options.BY_NAME[fault.setting.replace("_", "-")]
        now, own = (
            style.setting(option.name, option.show(getattr(one, option.field)))
            for one in (settings, Settings())
        )
        lead = f"The fault is in a setting, and not in the code: {now} overrides a part of the job."
        return lead, f"With that setting: {problem} {seen}".strip(), f"Use {own}."
    if fault.affected_setting == "combiner" and settings.combiner == "reducer":
        now = style.setting("combiner", "reducer")
        seen += f" The reducer runs as the combiner because of {now}."
    return (
        problem,
        f"{seen} {f'See line {cause.line} of the job.' if cause.line else ''}".strip(),
        fix,
    )
