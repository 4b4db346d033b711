"""Jobs for mrjob as students write them. test_mrjob.py runs each on mrviz and on mrjob itself."""

from typing import NamedTuple

TEXT = (
    'the rain fell\nthe sun shone on the "wet" café\n\nrain\tand sun\nten 10 nine 9 rain\n'
    "the end of the rain\n"
)
SALES = "ann,tea,10\nbo,tea,9\nann,jam,2.5\ncy,tea,100\nbo,jam,4\nann,tea,3\ncy,oil,7\n"
HEAD = "from mrjob.job import MRJob\nfrom mrjob.step import MRStep\n"
WORDS = """
    def mapper(self, _, line):
        for word in line.split():
            yield word, 1
"""
ADD = """
    def reducer(self, key, counts):
        yield key, sum(counts)
"""


class Case(NamedTuple):
    code: str
    inputs: dict[str, str]
    arguments: str
    files: dict[str, str]  # side files and helper modules


def case(body, text=TEXT, above="", arguments="", files=None):
    code = (
        f"{HEAD}{above}\n\nclass Job(MRJob):{body}\n\nif __name__ == '__main__':\n    Job.run()\n"
    )
    return Case(code, text if isinstance(text, dict) else {"in.txt": text}, arguments, files or {})


JOBS = {
    "word count": case(WORDS + ADD),
    "a combiner": case(WORDS + ADD + "    combiner = reducer"),
    "only a mapper": case("""
    def mapper(self, key, line):
        if "rain" in line:
            yield key, {"line": line, "long": len(line) > 14}
"""),
    "only a reducer": case("""
    def reducer(self, key, lines):
        yield str(key), sorted(lines)
"""),
    "two steps, with None as a key": case("""
    def steps(self):
        return [
            MRStep(mapper=self.words, combiner=self.add, reducer=self.gather),
            MRStep(reducer=self.commonest),
        ]
    def words(self, _, line):
        return [(word, 1) for word in line.split()]
    def add(self, word, counts):
        yield word, sum(counts)
    def gather(self, word, counts):
        yield None, (sum(counts), word)
    def commonest(self, _, pairs):
        yield max(pairs)
"""),
    "steps of only a mapper, first and last": case("""
    def steps(self):
        return [
            MRStep(mapper=lambda _, line: [(len(line.split()), line)]),
            MRStep(reducer=self.count),
            MRStep(mapper=self.swap),
        ]
    def count(self, length, lines):
        yield length + 1, len(list(lines))
    def swap(self, length, count):
        yield [count], length
"""),
    "tuples come back as lists": case(
        """
    def mapper(self, _, line):
        who, what, price = line.split(",")
        yield (who, what), (float(price), 1, {1: None})
    def reducer(self, key, values):
        rows = list(values)
        yield key + [type(rows[0]).__name__], [sum(row[0] for row in rows), rows[0][2]]
""",
        SALES,
    ),
    "keys of mixed types": case(
        """
    def mapper(self, _, line):
        for key in (None, len(line), line[:3], [line[:1], 1.5], True, {"a": 1}):
            yield key, 1
"""
        + ADD
    ),
    "init and final": case("""
    def mapper_init(self):
        self.counts = {}
    def mapper(self, _, line):
        for word in line.split():
            self.counts[word] = self.counts.get(word, 0) + 1
    def mapper_final(self):
        yield from self.counts.items()
    def reducer_init(self):
        self.kept = []
    def reducer(self, word, counts):
        self.kept.append((word, sum(counts)))
    def reducer_final(self):
        return self.kept
"""),
    "a combiner's init and final": case(
        WORDS
        + ADD
        + """
    def combiner_init(self):
        self.totals = {}
    def combiner(self, word, counts):
        self.totals[word] = sum(counts)
    def combiner_final(self):
        yield from self.totals.items()
"""
    ),
    "each part has an object of its own": case("""
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.has_mapped = False
    def mapper(self, _, line):
        self.has_mapped = True
        yield "lines", False
    def combiner(self, key, flags):
        yield key, any(flags) or self.has_mapped
    reducer = combiner
"""),
    "sorted values": case(
        """
    SORT_VALUES = True
    def mapper(self, _, line):
        who, what, price = line.split(",")
        yield what, [float(price), who]
    def reducer(self, what, values):
        yield what, list(values)
""",
        SALES,
    ),
    "a join with sorted values in a later step": case(
        """
    def sort_values(self):
        return True
    def steps(self):
        return [MRStep(mapper=self.tag), MRStep(reducer=self.join)]
    def tag(self, _, line):
        fields = line.split(",")
        yield fields[0], ["B" if len(fields) == 3 else "A", fields[1]]
    def join(self, who, values):
        town = next(values)[1]
        for _, what in values:
            yield town, what
""",
        {"sales.csv": SALES, "towns.csv": "ann,Leeds\nbo,York\ncy,Hull\n"},
    ),
    "counters": case("""
    def mapper(self, _, line):
        self.increment_counter("lines", "empty, or not" if line else "empty")
        self.set_status("reading")
        yield len(line) % 2, 1
    def reducer(self, key, counts):
        self.increment_counter("keys", key, amount=sum(counts))
        yield key, None
"""),
    "options": case(
        """
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--least", type=int, default=1, help="letters")
        self.add_passthru_arg("-u", "--upper", action="store_true")
        self.add_passthru_arg("--mark", default="!")
    def mapper(self, _, line):
        for word in line.split():
            if len(word) >= self.options.least:
                yield (word.upper() if self.options.upper else word) + self.options.mark, 1
"""
        + ADD,
        arguments="--least 4 -u",
    ),
    "a file option": case(
        """
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--stop-words")
    def mapper_init(self):
        with open(self.options.stop_words, encoding="utf-8") as file:
            self.stop = set(file.read().split())
    def mapper(self, _, line):
        yield from ((word, 1) for word in line.split() if word not in self.stop)
"""
        + ADD,
        arguments="--stop-words stop.txt",
        files={"stop.txt": "the\nof\n"},
    ),
    "FILES and a helper module": case(
        """
    FILES = ["cleaning.py", "stop.txt"]
    def mapper(self, _, line):
        yield from ((word, 1) for word in words_in(line) if word not in open("stop.txt").read())
"""
        + ADD,
        above="from cleaning import words_in",
        files={
            "cleaning.py": "import re\nwords_in = re.compile('[a-z]+').findall",
            "stop.txt": "the",
        },
    ),
    "the input file's name": case(
        """
    def mapper(self, _, line):
        name = os.path.basename(jobconf_from_env("mapreduce.map.input.file"))
        assert os.environ["map_input_file"].endswith(name)
        for word in line.split():
            yield word, name + jobconf_from_env("my.mark")
    def reducer(self, word, names):
        yield word, sorted(set(names))
    JOBCONF = {"my.mark": "*", "mapreduce.job.name": "index"}
""",
        {"a.txt": "x y\n", "b.txt": "y z\n"},
        above="import os\nfrom mrjob.compat import jobconf_from_env",
    ),
    "JSON in and raw values out": case(
        """
    INPUT_PROTOCOL = JSONValueProtocol
    OUTPUT_PROTOCOL = RawValueProtocol
    def mapper(self, _, review):
        yield review["shop"], review["stars"]
    def reducer(self, shop, stars):
        yield "dropped", f'"{shop}",{max(stars)}'
""",
        '{"shop": "é", "stars": 3}\n{"shop": "b", "stars": 5}\n{"shop": "é", "stars": 4}\n',
        above="from mrjob.protocol import JSONValueProtocol, RawValueProtocol",
    ),
    "raw pairs all the way": case(
        """
    INPUT_PROTOCOL = INTERNAL_PROTOCOL = OUTPUT_PROTOCOL = mrjob.protocol.RawProtocol
    def mapper(self, key, value):
        yield key, value or "nothing"
    def reducer(self, key, values):
        yield key, "|".join(sorted(values))
        yield key, None
""",
        "a\t1\t2\nb\na\té\n",
        above="import mrjob.protocol",
    ),
    "JSON pairs in and JSON values out": case(
        """
    INPUT_PROTOCOL = JSONProtocol
    def output_protocol(self):
        return JSONValueProtocol()
    def mapper(self, node, links):
        for link in links:
            yield link, node
    def reducer(self, node, sources):
        yield None, {"node": node, "from": sorted(sources)}
""",
        '"a"\t["b", "c"]\n"b"\t["c"]\n',
        above="from mrjob.protocol import *",
    ),
    "repr keeps tuples, and bytes stay bytes": case(
        """
    INPUT_PROTOCOL = protocol.BytesValueProtocol
    INTERNAL_PROTOCOL = OUTPUT_PROTOCOL = protocol.ReprProtocol
    def mapper(self, _, line):
        yield (line[:3], len(line) > 9), 1
"""
        + ADD,
        above="from mrjob import protocol",
    ),
    "a protocol of its own": case(
        "\n    OUTPUT_PROTOCOL = Commas" + WORDS + ADD,
        above="class Commas:\n    def write(self, k, v): return f'{k},{v}'.encode()\n"
        "    read = None",
    ),
    "a step for each turn of a loop": case(
        """
    def steps(self):
        turn = MRStep(mapper=self.share, reducer=self.add, jobconf={"mapreduce.job.reduces": 2})
        return [MRStep(mapper=self.edge, reducer=self.node)] + [turn] * 3
    def edge(self, _, line):
        yield line.split()
    def node(self, node, links):
        yield node, {"links": sorted(links), "rank": 1.0}
    def share(self, node, state):
        yield node, state["links"]
        for link in state["links"]:
            yield link, state["rank"] / len(state["links"])
    def add(self, node, values):
        state = {"links": [], "rank": 0.0}
        for value in values:
            state["links" if isinstance(value, list) else "rank"] += value
        yield node, state
""",
        "a b\na c\nb c\nc a\n",
    ),
}
