import subprocess
import sys

import pytest

from navkg.symbols.read import enclosing, supports, symbols

SAMPLES = {
    "a.py": (
        "A = B = 1\nclass S:\n  ttl: int\n  async def refresh(self):\n    local = 1\n    def inner(): pass\n",
        "A variable, B variable, S class, S.ttl variable, S.refresh method, S.refresh.inner function",
    ),
    "a.js": (
        "const fs = require('fs'), N = 1, f = () => { let local; function g() {} };\n"
        "class S { #p = 1; h = () => {}; static m() {} }\nS.prototype.old = function () {};\n"
        "exports.e = () => {};\nconst api = { get() {}, put: () => {}, n: 1 };\nexport default function () {}",
        "N variable, f function, f.g function, S class, S.#p variable, S.h method, S.m method, S.old method, "
        "e function, api variable, api.get method, api.put function, default function",
    ),
    "a.ts": (
        "export interface I { a: { b: 1 }; m(): void }\ntype T = 1\nenum E { A }\n"
        "namespace N { export abstract class C { abstract m(): void } }",
        "I interface, I.a variable, I.m method, T type, E enum, N module, N.C class, N.C.m method",
    ),
    "a.tsx": ("export const View = () => <p>hi</p>", "View function"),
    "A.java": (
        "class A { int x, y; A() {} record R(int a) {} enum E { ONE } interface I { void m(); } }",
        "A class, A.x variable, A.y variable, A.A method, A.R class, A.E enum, A.E.ONE variable, A.I interface, "
        "A.I.m method",
    ),
    "a.go": (
        "package a\nconst (\nA, B = 1, 2\n)\ntype S[T any] struct{}\ntype I interface{ M() }\ntype N int\n"
        "func (s *S[T]) M() { var local int }\nfunc F() {}",
        "A variable, B variable, S class, I interface, I.M method, N type, S.M method, F function",
    ),
    "a.rs": (
        "mod file;\nconst A: u8 = 1;\nstruct S<T>(T);\ntrait T { fn m(&self); }\n"
        "impl<X> T for &S<X> { fn m(&self) {} }\n"
        "mod inner { enum E {} fn f() {} }\nmacro_rules! m { () => {} }",
        "A variable, S class, T interface, T.m method, S.m method, inner module, "
        "inner.E enum, inner.f function, m macro",
    ),
}


@pytest.mark.parametrize("path", SAMPLES)
def test_names_and_kinds(path):
    code, expected = SAMPLES[path]
    assert ", ".join(f"{symbol.name} {symbol.kind}" for symbol in symbols(path, code.encode())) == expected


PROPERTY = b"""class A:
    @property
    def x(self):
        return 1
        # not part of it

    def between(self): ...

    @x.setter
    def x(self, value): ...
"""


def test_definitions_that_share_a_name_are_one_symbol():
    found = symbols("a.py", PROPERTY)
    assert [(symbol.name, symbol.spans) for symbol in found[1:]] == [
        ("A.x", ((2, 4), (9, 10))),
        ("A.between", ((7, 7),)),
    ]
    for old, new in ((b"return 1", b"return 2"), (b"value", b"other")):
        assert symbols("a.py", PROPERTY.replace(old, new))[1].fingerprint != found[1].fingerprint
    assert symbols("a.py", PROPERTY.replace(b"between", b"other"))[1].fingerprint == found[1].fingerprint


def test_the_symbol_around_a_line():
    found = symbols("a.py", PROPERTY)
    assert [enclosing(found, line).name for line in (2, 6, 7, 10)] == ["A.x", "A", "A.between", "A.x"]
    assert enclosing(found, 11) is None


def test_syntax_errors_cost_only_their_own_symbols():
    found = symbols("a.py", b"def good(): pass\n\ndef bad(:\n    \xff\n\ndef later(): pass\n")
    assert {"good", "later"} <= {symbol.name for symbol in found}


@pytest.mark.parametrize("path", SAMPLES)
def test_a_file_cut_short_anywhere_still_reads(path):
    code = SAMPLES[path][0].encode()
    assert all(len(symbol.fingerprint) == 12 for end in range(len(code)) for symbol in symbols(path, code[:end]))


def test_other_files_have_no_symbols():
    assert supports("src/A.PY")
    assert not supports("py")
    assert symbols("a.md", b"def f(): pass") == []


def test_asking_for_support_loads_no_parser():
    code = (
        "import sys, navkg.symbols.read as s; s.supports('a.py'); s.file_fingerprint('a.md', b''); print(*sys.modules)"
    )
    assert "tree_sitter" not in subprocess.check_output([sys.executable, "-c", code], text=True)


@pytest.mark.parametrize(
    "source",
    [
        "export type A = Base & { limit?: number }",
        "type A = { kind: 1 } | ({ kind: 2 } & Readonly<{ limit: number }>)",
        "class A extends Data.TaggedError('A')<{ limit: number }> {}",
        "class A extends f()<import('./b').B> { limit = 1 }",
        "export class A extends Tag('a')<A, import('./b').B>() { limit() {} }",
        "interface A {\n  <T>(a: T): T\n  /** or */\n  <T>(a: T, b: T): T\n  limit: number\n}",
    ],
)
def test_a_typescript_type_has_its_members(source):
    found = {symbol.name for symbol in symbols("a.ts", f"{source}\nexport const z = 1\n".encode())}
    assert found >= {"A", "A.limit", "z"}


def test_a_parameters_shape_is_no_member():
    assert [each.name for each in symbols("a.ts", b"type A = (b: B & { limit: 1 }) => void")] == ["A"]


def test_a_member_of_a_combined_type_leaves_its_namesakes_fingerprint_alone():
    alone = b"{ type A = { limit: 1 } }\n"
    assert symbols("a.ts", alone + b"{ type A = B & { limit: 2 } }")[1] == symbols("a.ts", alone)[1]
