"""Python as students write it. Each body gets `line`, `words` and `context`, and sets `result`."""

LANGUAGE = {
    "max by get": "d = {w: len(w) for w in words}\nresult = max(d, key=d.get)",
    "del": "d = dict.fromkeys(words)\ndel d[words[0]]\nresult = list(d)",
    "super and property": """
class A:
    def __init__(self): self.n = 1
class B(A):
    def __init__(self): super().__init__()
    @property
    def twice(self): return 2 * self.n
result = B().twice""",
    "a generator": "def pairs():\n    yield from zip(words, words[1:])\nresult = list(pairs())",
    "a zip read twice": "z = zip(words, words)\nresult = list(z), list(z)",
    "match": "match words:\n    case [first, *rest]: result = first, len(rest)",
    "formats": "result = f'{1234.5:,.2f} {line!r:>40} {255:#x}' + '%5.1f' % 2.25",
    "a sum of floats": "result = sum([0.1] * 10), sum([1e100, 1.0, -1e100]), sum([[1], [2]], [])",
    "large numbers": "import sys\nresult = 2**200 % 97, sys.maxsize, hash(5 * 10**9), hash(-1)",
    "a csv with no limit": "import csv, sys\nresult = csv.field_size_limit(csv.field_size_limit("
    "sys.maxsize)) > 10**9",
    "deep recursion": """
import functools
@functools.cache
def depth(n): return n and depth(n - 1) + 1
result = depth(300)""",
    "codecs": "result = [line.encode(c, 'replace') for c in ('utf-16', 'cp1252', 'cp437', 'gbk')]",
    "a missing module that is caught": """
try:
    import no_such_module
except ImportError:
    result = 'caught'""",
    "print to a file": "import io\nb = io.StringIO()\nprint(line, file=b)\nresult = b.getvalue()",
}
MODULES = {
    "__future__": "__future__.annotations.compiler_flag",
    "abc": "type('A', (abc.ABC,), {})().__class__.__name__",
    "argparse": "argparse.ArgumentParser('a').parse_known_args(words)",
    "array": "array.array('d', [1, 2]).tolist()",
    "ast": "ast.literal_eval('(1, {\"a\": 2})'), ast.unparse(ast.parse('a+1'))",
    "base64": "base64.b64encode(line.encode()), base64.b32encode(b'a')",
    "binascii": "binascii.crc32(line.encode())",
    "bisect": "bisect.bisect([1, 5, 9], 5)",
    "calendar": "calendar.month_name[3], calendar.monthrange(2024, 2)[1]",
    "cmath": "cmath.sqrt(-4)",
    "codecs": "codecs.encode(line, 'rot13'), line.encode('unicode_escape'), 'é'.encode('idna')",
    "collections": "collections.Counter(words).most_common(2), collections.namedtuple('P', 'a')(1)",
    "collections.abc": "isinstance(words, collections.abc.Sequence)",
    "colorsys": "colorsys.rgb_to_hsv(1, 0, 0)",
    "contextlib": "contextlib.nullcontext(1).__enter__()",
    "copy": "copy.deepcopy({'a': [words]})",
    "csv": "list(csv.DictReader(['a,b', '1,\"2,3\"'])), csv.Sniffer().sniff('a;b\\n1;2').delimiter",
    "dataclasses": "dataclasses.asdict(dataclasses.make_dataclass('P', ['a'], order=True)(1))",
    "datetime": "datetime.datetime.strptime('5 June 2018', '%d %B %Y').strftime('%a %j')",
    "decimal": "decimal.Decimal('1.125').quantize(decimal.Decimal('.01'), 'ROUND_HALF_UP')",
    "difflib": "difflib.get_close_matches('rian', words)",
    "enum": "enum.Enum('E', 'a b').b.value",
    "fileinput": "fileinput.FileInput([]).lineno()",
    "fnmatch": "fnmatch.filter(words, 'r*')",
    "fractions": "fractions.Fraction('1/3') + 1",
    "functools": "functools.singledispatch(len)(words), sorted(words, key=functools.cmp_to_key("
    "lambda a, b: len(a) - len(b)))",
    "graphlib": "list(graphlib.TopologicalSorter({1: [2]}).static_order())",
    "hashlib": "[hashlib.new(n, b'a').hexdigest() for n in ('md5', 'sha1', 'sha256', 'blake2b')]",
    "heapq": "heapq.nlargest(2, words), list(heapq.merge('ac', 'b'))",
    "html": "html.unescape('&eacute;')",
    "html.parser": "html.parser.HTMLParser().feed('<p>')",
    "io": "io.StringIO(line).read(3)",
    "ipaddress": "ipaddress.ip_address('10.1.2.3') in ipaddress.ip_network('10.0.0.0/8')",
    "itertools": "list(itertools.combinations(words, 2))",
    "json": "json.loads(json.dumps({'é': words}, indent=1))",
    "keyword": "keyword.iskeyword('in')",
    "logging": "logging.getLogger('job').warning('%s', line), logging.getLevelName(20)",
    "math": "math.sqrt(2), math.log(10), math.fsum([0.1] * 10), math.comb(60, 30)",
    "mmh3": "mmh3.hash(line, 7, False), mmh3.hash64(b'a', seed=1), mmh3.hash128('a'), "
    "mmh3.hash_bytes('a')",
    "mrviz.helpers": "mrviz.helpers.string_hash(line), mrviz.helpers.host('http://A.org/b')",
    "numbers": "isinstance(1, numbers.Real)",
    "operator": "sorted(words, key=operator.itemgetter(-1))",
    "os": "os.environ.get('NO_SUCH_VARIABLE')",
    "os.path": "os.path.splitext(context.file)",
    "pathlib": "pathlib.Path(context.file).stem",
    "posixpath": "posixpath.basename('a/b')",
    "pprint": "pprint.pformat(dict.fromkeys(words * 9, words))",
    "random": "random.Random(1).sample(range(99), 3), random.Random('a').random()",
    "re": r"re.sub(r'(\w)(\w*)', lambda m: m[2] + m[1], line), re.sub('x*', '-', 'axb'), "
    r"re.findall(r'\N{LATIN SMALL LETTER E WITH ACUTE}', line)",
    "shlex": "shlex.split('a \"b c\"')",
    "stat": "stat.S_IRUSR",
    "statistics": "statistics.mean([1, 2.5]), statistics.stdev([1, 2, 4]), statistics.mode(words)",
    "string": "line.translate(str.maketrans('', '', string.punctuation)), string.capwords(line), "
    "string.Template('$a').substitute(a=1)",
    "struct": "struct.pack('>q', -2)",
    "sys": "sys.float_info.max",
    "textwrap": "textwrap.wrap(line, 9)",
    "time": "time.strptime('2018-06-05', '%Y-%m-%d').tm_yday, time.gmtime(0)[:3], time.time() > 0",
    "tomllib": "tomllib.loads('a = 1')",
    "traceback": "traceback.format_exception(ValueError(line)), bool(traceback.format_stack())",
    "types": "types.SimpleNamespace(a=1)",
    "typing": "typing.NamedTuple('P', [('a', int)])(1), typing.get_args(typing.List[int])",
    "unicodedata": "unicodedata.normalize('NFKD', line)",
    "urllib.parse": "urllib.parse.urlparse('http://a.org:80/é?b=1').hostname, "
    "urllib.parse.urlparse('http://[::1]/').hostname, urllib.parse.quote(line)",
    "uuid": "uuid.uuid5(uuid.NAMESPACE_DNS, 'a'), uuid.uuid4().version",
    "warnings": "warnings.simplefilter('ignore', BytesWarning)",
    "zlib": "zlib.adler32(line.encode())",
}
BODIES = LANGUAGE | {name: f"import {name}\nresult = {use}" for name, use in MODULES.items()}
