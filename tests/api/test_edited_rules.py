"""However rules are edited, a file of the earlier ones gives no answer.

Each edit changes the moves of one heap. The sample is switched off, as in a game so large that it
would miss that heap. So either the hash must change, or it must know that it is opaque.
"""

import os
import sys
import textwrap

import pytest

import zermelo
from zermelo.formats.rules_file import game_in
from zermelo.formats.solution_file.identity import Identity
from zermelo.proof import sample
from zermelo.solvers.proving import tables

RULES = """
import collections, dataclasses, enum, functools, operator, os, pathlib, types, typing
import numpy as np
import zermelo
DATA = pathlib.Path(__file__).with_name("rare.txt")
def read():
    return int(DATA.read_text())
{top}

class Heap(zermelo.Game):
    def start(self):
        return 30, 0
    def turn(self, p):
        return p[1]
    def moves(self, p):
        for take in (1,) if p[0] == self.rare() else (1, 2, 3):
            if take <= p[0]:
                yield take, (p[0] - take, 1 - p[1])
    def stuck(self, p):
        return self.loss(p)
    def rare(self):
        return {rare}
{body}
"""
BEFORE, AFTER = "99", "18"  # for each $ in the rules, and in all that they can read
BESIDE = {
    "rare.txt": "$",
    "rare_module.py": "RARE = $\ndef rare():\n    return $",
    "rare_package/__init__.py": "",
    "rare_package/inner.py": "RARE = $",
}


def way(rare, top="", body=""):
    return RULES.format(rare=rare, top=top, body=textwrap.indent(body, "    "))


def made(statement):
    return f"def __init__(self):\n    {statement}"


def record(field, options=""):
    return f"@dataclasses.dataclass({options})\nclass C:\n    {field}"


# The hash sees all of these, so that their files open with no proof while they are unchanged.
SEEN = {
    "literal": way("$"),
    "float": way("$.0"),
    "global": way("N", "N = $"),
    "global read at import": way("N", "N = read()"),
    "variable read at import": way("N", "N = int(os.environ['RARE'])"),
    "shadowed built-in": way("max(0, 0)", "def max(a, b): return $"),
    "class attribute": way("self.n", body="n = $"),
    "private attribute": way("self.__n", body="__n = $"),
    "class attribute set later": way("self.n") + "Heap.n = $",
    "method set later": way("0") + "Heap.rare = lambda self: $",
    "instance attribute": way("self.n", body=made("self.n = read()")),
    "method on the instance": way("0", body=made("self.rare = lambda: $")),
    "attribute that was empty": way("18 * len(self.n)", body=made("self.n = [0] * ($ < 20)")),
    "attribute that was None": way("self.n", body=made("self.n = $ if $ < 20 else None")),
    "slot": way("self.n", body=f"__slots__ = ('n',)\n{made('self.n = $')}"),
    "property": way("self.n", body="n = property(lambda self: $)"),
    "cached property": way("self.n", body="@functools.cached_property\ndef n(self): return $"),
    "static method": way("self.n()", body="n = staticmethod(lambda: $)"),
    "class method": way("self.n()", body="m = $\nn = classmethod(lambda cls: cls.m)"),
    "getattr hook": way("self.n", body="def __getattr__(self, name): return $"),
    "made-up name": way("getattr(self, 'n' + str(1))", body="n1 = $"),
    "vars": way("vars(self)['n']", body=made("self.n = $")),
    "format": way("int('{0.n}'.format(self))", body="n = $"),
    "attrgetter": way("operator.attrgetter('n')(self)", body="n = $"),
    "class pattern": way(
        "self.f()", body="n = $\ndef f(self):\n    match self:\n        case object(n=x): return x"
    ),
    "constructor that the rules call": way("type(self)(1).n", body=(
        "def __init__(self, deep=0):\n    self.n = $ if deep else 0"
    )),
    "default": way("f()", "def f(n=$): return n"),
    "keyword default": way("f()", "def f(*, n=$): return n"),
    "closure": way("f()", "f = (lambda n: lambda: n)($)"),
    "function attribute": way("f.n", "def f(): pass\nf.n = $"),
    "decorator": way("f()", (
        "def plus(n):\n    return lambda g: functools.wraps(g)(lambda: g() + n)\n"
        "@plus($)\ndef f(): return 0"
    )),
    "partial": way("f()", "f = functools.partial(min, $, 100)"),
    "empty cache": way("f()", "@functools.cache\ndef f(): return $"),
    "memo": way("MEMO.setdefault(0, $)", "MEMO = {}"),
    "bound method": way("f(0)", "f = {0: $}.get"),
    "another library function": way("f(18, 99)", "f = min if $ < 20 else max"),
    "another ufunc": way("f(18, 99)", "f = np.minimum if $ < 20 else np.maximum"),
    "itemgetter": way("f(range(100))", "f = operator.itemgetter($)"),
    "one cell of a large table": way("T[70][7]", "T = [[0] * 99 for _ in range(99)]\nT[70][7] = $"),
    "order of a dict": way("next(iter(T))", "T = dict.fromkeys([$, 18, 99])"),
    "set": way("min(T)", "T = frozenset({$, 100})"),
    "range": way("T[0]", "T = range($, 100)"),
    "bytes": way("T[0]", "T = bytearray([$])"),
    "deque": way("T.maxlen", "T = collections.deque(maxlen=$)"),
    "defaultdict": way("T[0]", "T = collections.defaultdict(lambda: $)"),
    "Counter": way("T['a']", "T = collections.Counter(a=$)"),
    "middle of an array": way("T[5000]", "T = np.zeros(10_000, int)\nT[5000] = $"),
    "shape of an array": way("len(T)", "T = np.zeros(18 * 99).reshape($, -1)"),
    "array of objects": way("T[0]()", "T = np.array([lambda: $])"),
    "Fraction": way("T", "from fractions import Fraction\nT = Fraction($)"),
    "SimpleNamespace": way("T.n", "T = types.SimpleNamespace(n=$)"),
    "mapping proxy": way("T[0]", "T = types.MappingProxyType({0: $})"),
    "subclass of int": way("T", "class C(int): pass\nT = C($)"),
    "subclass of str": way("int(T)", "class C(str): pass\nT = C('$')"),
    "subclass of dict": way("T[0]", "class C(dict):\n    def __missing__(s, k): return $\nT = C()"),
    "object with one repr": way("T.n", "class C:\n    __repr__ = lambda s: ''\nT = C()\nT.n = $"),
    "callable object": way("T()", "class C:\n    def __call__(self): return $\nT = C()"),
    "descriptor": way("self.n", "class C:\n    def __get__(self, *_): return $", "n = C()"),
    "metaclass": way("C.n", "class M(type):\n    n = $\nclass C(metaclass=M): pass"),
    "order of bases": way("C.n", (
        "class A: n = 18\nclass B: n = 99\nclass C(*((A, B) if $ < 20 else (B, A))): pass"
    )),
    "which sentinel": way("18 * (T is A)", "A, B = object(), object()\nT = A if $ < 20 else B"),
    "object that holds itself": way("T[0][0][1]", "T = []\nT += [T, $]"),
    "enum value": way("C.A.value", "C = enum.Enum('C', {'A': $})"),
    "enum attribute": way("C.A.n", "class C(enum.Enum):\n    A = 1\nC.A.n = $"),
    "named tuple default": way("C().n", "class C(typing.NamedTuple):\n    n: int = $"),
    "order of fields": way("C(18, 99).a", (
        "C = collections.namedtuple('C', 'a b' if $ < 20 else 'b a')"
    )),
    "dataclass default": way("C().n", record("n: int = $")),
    "factory": way("C().n", record("n: int = dataclasses.field(default_factory=lambda: $)")),
    "compare": way("18 * (C(1) == C(2))", record("n: int = dataclasses.field(compare=$ > 20)")),
    "dataclass option": way("18 * (C(1) == C(1))", record("n: int", "eq=$ < 20")),
    "another game": way("T.n", "class _C(zermelo.Game): pass\nT = _C()\nT.n = $"),
    "attribute put on a library": way("types.rare", "types.rare = $"),
    "module constant": way("rare_module.RARE", "import rare_module"),
    "module function": way("rare()", "from rare_module import rare"),
    "module of a package": way("rare_package.inner.RARE", "import rare_package.inner"),
    "late import": way("f()", "def f():\n    from rare_package.inner import RARE\n    return RARE"),
}  # fmt: skip

OPAQUE = {
    "file": way("read()"),
    "open": way("int(open(NAME).read())", "NAME = str(DATA)"),
    "file behind cached_property": way(
        "self.n", body="n = functools.cached_property(lambda s: read())"
    ),
    "file behind a cache": way("f()", "f = functools.cache(read)"),
    "file behind a default factory": way(
        "C().n", record("n: int = dataclasses.field(default_factory=read)")
    ),
    "file read by numpy": way("np.loadtxt(NAME)", "NAME = str(DATA)"),
    "file read by a late import": way("f()", (
        "NAME = str(DATA)\ndef f():\n    import io\n    return int(io.open(NAME).read())"
    )),
    "getenv": way("int(os.getenv('RARE'))"),
    "environ": way("int(os.environ['RARE'])"),
    "getenv by another name": way("int(f('RARE'))", "from os import getenv as f"),
    "module in an attribute": way("int(self.m.getenv('RARE'))", body="m = os"),
    "filled cache": way("f()", "f = functools.cache(lambda: N)\nN = $\nf()\nN = 0"),
    "singledispatch": way("f(0)", "f = functools.singledispatch(id)\nf.register(int, lambda _: $)"),
    "partialmethod": way("self.f()", body="f = functools.partialmethod(lambda s, n: n, $)"),
    "methodcaller": way("f(range(100))", "f = operator.methodcaller('index', $)"),
    "docstring": way("int(self.__doc__)", body="__doc__ = '$'"),
    "name of a class": way("int(C.__name__[1:])", "class C$: pass\nC = C$"),
    "annotation": way("f.__annotations__['n']", "def f(n: $): pass"),
    "globals": way("globals()['N']", "N = $"),
    "eval": way("eval('N')", "N = $"),
    "import by name": way("__import__('rare_module').RARE"),
    "iterator": way("next(T)", "import itertools\nT = itertools.repeat($)"),
    "context variable": way(
        "T.get()", "import contextvars\nT = contextvars.ContextVar('', default=$)"
    ),
    "thread's own data": way("T.n", "import threading\nT = threading.local()\nT.n = $"),
    "weak reference": way("T()()", "import weakref\nT = weakref.ref(_f := lambda: $)"),
    "memoryview": way("T[0]", "T = memoryview(bytes([$]))"),
    "database": way("T.execute('select * from t').fetchone()[0]", (
        "import sqlite3\nT = sqlite3.connect(':memory:', check_same_thread=False)\n"
        "T.execute('create table t as select $')"
    )),
    "another package's object": way("len(T)", "import networkx\nT = networkx.empty_graph($)"),
    "object that raises when it is looked at": way("self.f.n", (
        "class C:\n    __getattr__ = lambda s, k: {'n': $}[k]\n    __call__ = lambda s: 0"
    ), "f = C()"),
    "too many objects": way("T[-1].n", (
        "C = collections.namedtuple('C', 'n')\nT = [C(0) for _ in range(40_000)] + [C($)]"
    )),
}  # fmt: skip


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Gives the game of some rules, as a new process would find it."""

    def game(rules, number):
        for name, text in {**BESIDE, "heap.py": rules}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text.replace("$", number))
        os.environ["RARE"] = number
        for name in ("rare_module", "rare_package", "rare_package.inner"):
            sys.modules.pop(name, None)
        return game_in(tmp_path / "heap.py", "Heap")()

    monkeypatch.setenv("RARE", "")
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("types.rare", None, raising=False)
    return game


@pytest.mark.parametrize("name", [*SEEN, *OPAQUE])
def test_no_edit_gives_a_stale_answer(name, written, tmp_path, monkeypatch):
    rules, file = (SEEN | OPAQUE)[name], tmp_path / "heap.zml"
    monkeypatch.setattr(sample, "_MOST", 0)
    zermelo.solve(written(rules, BEFORE)).save(file)
    assert bool(Identity(written(rules, BEFORE)).opaque) == (name in OPAQUE)
    with monkeypatch.context() as patch:
        if name in SEEN:
            patch.setattr(tables, "prove", lambda *_: pytest.fail("the hash should do"))
        assert zermelo.load(file, written(rules, BEFORE)).value((18, 0)) == 1
    with pytest.raises(zermelo.ZermeloError, match="made from other rules"):
        zermelo.load(file, written(rules, AFTER))
    assert zermelo.solve(written(rules, AFTER)).value((18, 0)) == -1


def test_the_sample_refuses_what_even_the_hash_has_missed(written, tmp_path, monkeypatch):
    monkeypatch.setattr(Identity, "fingerprint", "always the same")
    zermelo.solve(written(way("0"), "")).save(file := tmp_path / "heap.zml")
    with pytest.raises(zermelo.ZermeloError, match=r"other rules.* Position \("):
        zermelo.load(file, written(way("0").replace("(1, 2, 3)", "(1, 2)"), ""))


def test_rules_that_are_written_in_another_way_open_their_file(written, tmp_path, solve):
    solve(written(way("$"), AFTER)).save(file := tmp_path / "heap.zml")
    assert zermelo.load(file, written(way("2 * 9"), "")).value((18, 0)) == -1


def test_a_file_with_another_hash_is_proved_once_and_only_for_those_rules(
    written, tmp_path, monkeypatch
):
    monkeypatch.setenv("ZERMELO_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sample, "_MOST", 0)
    proofs, prove = [], tables.prove
    monkeypatch.setattr(tables, "prove", lambda *a: proofs.append(a) or prove(*a))
    zermelo.solve(written(way("$"), BEFORE)).save(file := tmp_path / "heap.zml")
    for _ in range(2):
        assert zermelo.load(file, written(way("98"), "")).value((18, 0)) == 1
    assert len(proofs) == 1
    with pytest.raises(zermelo.ZermeloError, match="other rules"):
        zermelo.load(file, written(way("$"), AFTER))
    zermelo.solve(written(way("$"), AFTER)).save(file)
    with pytest.raises(zermelo.ZermeloError, match="other rules"):
        zermelo.load(file, written(way("98"), ""))


def test_an_edit_that_breaks_the_symmetry_is_found_though_no_stored_position_is_touched(
    written, tmp_path, monkeypatch
):
    monkeypatch.setattr(sample, "_MOST", 0)
    rules = way("read()", body="def canonical(self, p):\n    return p[0], 0")
    rules = rules.replace("p[0] == self.rare()", "p == (self.rare(), 1)")
    zermelo.solve(written(rules, BEFORE)).save(file := tmp_path / "heap.zml")
    assert zermelo.load(file, written(rules, BEFORE)).trusted == []
    with pytest.raises(zermelo.VerificationError, match="canonical"):
        zermelo.load(file, written(rules, AFTER))


def test_the_file_of_a_larger_game_is_refused_though_its_values_are_right(written, tmp_path, solve):
    solve(written(way("0"), "")).save(file := tmp_path / "heap.zml")
    with pytest.raises(zermelo.ZermeloError, match="other rules"):
        zermelo.load(file, written(way("0").replace("30, 0", "20, 0"), ""))


def test_positions_that_are_stored_as_show_has_them_notice_an_edit_to_show(
    written, tmp_path, monkeypatch
):
    top = "class P(tuple):\n    __hash__ = tuple.__hash__"
    body = "def show(self, p):\n    return str(({$: 20, 20: $}.get(p[0], p[0]), p[1]))"
    rules = way("0", top, body).replace("30, 0", "P((30, 0))")
    rules = rules.replace("(p[0] - take, 1 - p[1])", "P((p[0] - take, 1 - p[1]))")
    monkeypatch.setattr(sample, "_MOST", 0)
    zermelo.solve(written(rules, BEFORE)).save(file := tmp_path / "heap.zml")
    assert zermelo.load(file, written(rules, BEFORE)).value() == 1
    with pytest.raises(zermelo.ZermeloError, match="other rules"):
        zermelo.load(file, written(rules, AFTER))
