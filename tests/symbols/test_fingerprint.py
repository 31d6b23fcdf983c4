import ast
import random

import pytest

from navkg.symbols.grammars import parse
from navkg.symbols.read import file_fingerprint, symbols

SAME = [
    ("py", "x = f( a,b )  # why", "x = f(\n    a,\n    b,\n)"),
    ("py", "x = 'it\\'s'", 'x = u"it\'s"'),
    ("py", "x = 'a' 'b' f'{c}'", 'x = f"ab{ c }"'),
    ("py", "x = r'\\\"'", "x = '\\\\\"'"),
    ("py", "x = ((a * b)) + (c)", "x = a * b + c"),
    ("py", "x = -(2 ** (-y))", "x = -2**-y"),
    ("py", "for (a, b) in (c): x = (a, b,)", "for a, b in c:\n\tx = a, b"),
    ("py", "x = 1,", "x = (1,)"),
    ("py", "x[(a, b)]", "x[a, b,]"),
    ("py", "a = 1; b = 2;", "a = 1\n\nb = \\\n  2"),
    ("py", "class A(): pass", "class A:\n    pass"),
    ("py", "from a import (b, c,)", "from a import b, c"),
    ("py", "with (a as b, c as d,): pass", "with a as b, c as d: pass"),
    ("py", "with (a, b): pass", "with a, b: pass"),
    ("py", "with (a as b): pass", "with a as b: pass"),
    ("py", "f((x for x in y))", "f(x for x in y)"),
    ("py", "x = 0XFF, 1., 1E+3", "x = 0xff, 1.0, 1e3"),
    ("py", "match x:\n case (a, b): pass\n case (1): pass", "match x:\n case a, b: pass\n case 1: pass"),
    ("py", "def f():\n  ''' One.\n\n  Two.  \n  '''", 'def f():\n    """One.\n\n    Two."""'),
    ("js", "const f = x => { return (a + b); };", "const f = (x) => {\n  return a + b // sum\n}"),
    ("js", "x = {'a': 'b', 1: 1.0, c: [1, 2,],}", 'x = {a: "b", "1": 1, "c": [1, 2]}'),
    ("js", "x = new A; (function () {}());", "x = new A()\n;(function () {})()"),
    ("js", "x = a && (b && c) || d", "x = (a && b && c) || d"),
    ("js", "class A { a = 1; m() {}; }", "class A {\n a = 1\n m() {}\n}"),
    ("js", "for (let i = 0;;) {}", "for (let i = 0; ; ) {}"),
    ("jsx", "x = <p a='1'>one two <b/></p>", 'x = (\n<p a="1">\n  one\n  two{" "}\n  <b />\n</p>)'),
    ("ts", "type A = | 'a' | ('b');", 'type A = "a" | "b"'),
    ("ts", "interface A { a: 1, b(): void }", "interface A {\n a: 1;\n b(): void;\n}"),
    ("tsx", "const f = <T,>(x: T,) => (x as T)", "const f = <T,>(x: T) => x as T;"),
    ("java", "class A { static public int[] a = {1, (2),}; }", "class A { /** a */ public static int[] a = {1, 2}; }"),
    ("java", "enum A { B, C, ; }", "enum A { B, C }"),
    ("java", "class A { F f = (x) -> (x + 1); }", "class A { F f = x -> x + 1; }"),
    ("go", "func f() (int) { if (a) { g(1,\n) }; return (`a`) }", 'func f() int {\nif a {\ng(1)\n}\nreturn "a"\n}'),
    ("go", 'import (\n"b"\n"a"\n)', 'import ("a"; "b")'),
    ("rs", "fn f() { g(|x| { x + 1 }, vec![1, 2,],); }", "/// f\nfn f() { g(|x| x + 1, vec![1, 2]); }"),
    ("rs", "fn f() { match a { | 1 => { b } _ => { return; } } }", "fn f() { match a { 1 => b, _ => return, } }"),
    ("rs", "use b::{y, x,};\nuse a::{z};", "use a::z;\nuse b::{x, y};"),
    ("md", "\ufeffone\r\ntwo\r\n", "one\ntwo\n"),
]
DIFFERENT = [
    ("py", "x = (1,)", "x = (1)"),
    ("py", "x[a,]", "x[a]"),
    ("py", "x: T[a,]", "x: T[a]"),
    ("py", "f((a, b))", "f(a, b)"),
    ("py", "assert (a, b)", "assert a, b"),
    ("py", "(a,) = b", "(a) = b"),
    ("py", "x = (a + b) * c", "x = a + b * c"),
    ("py", "f(*(a or b).c)", "f(*a or b.c)"),
    ("py", "if a:\n b\n c", "if a:\n b\nc"),
    ("py", "a\n(b)", "a(b)"),
    ("py", "a\n-b", "a-b"),
    ("py", "x = 'a b'", "x = 'a  b'"),
    ("py", "x = '# a'", "x = '# b'"),
    ("py", "x = 'a'", "x = b'a'"),
    ("py", "x = '{a}'", "x = f'{a}'"),
    ("py", "x = '\\n'", "x = r'\\n'"),
    ("py", "x = f'{a=}'", "x = f'{a = }'"),
    ("py", "x = f'{a:>3}'", "x = f'{a: >3}'"),
    ("py", "x = 1", "x = 1.0"),
    ("py", "x = 10.0", "x = 1.0"),
    ("py", "x = '''a\n b'''", "x = '''a\n  b'''"),
    ("py", "def f():\n 'One.'", "def f():\n 'Two.'"),
    ("py", "def f(:\n a b", "def f(:\n a c"),
    ("js", "function f() { return\nx }", "function f() { return x }"),
    ("js", "x = [a,,]", "x = [a,]"),
    ("js", "x = () => ({})", "x = () => {}"),
    ("js", "f((a, b))", "f(a, b)"),
    ("js", "(a?.b).c", "a?.b.c"),
    ("js", "new (a())()", "new a()()"),
    ("js", "x = - -a", "x = --a"),
    ("js", "x = a - (b - c)", "x = a - b - c"),
    ("js", "x = '\\d'", "x = '\\\\d'"),
    ("js", "x = /a b/", "x = /a  b/"),
    ("js", "x = `a ${b}`", "x = `a  ${b}`"),
    ("js", "if (a); b()", "if (a) b()"),
    ("js", "for (a;;) {}", "for (;a;) {}"),
    ("js", "x = {a: 'b'}", "x = {a: b}"),
    ("jsx", "x = <p>a <b/></p>", "x = <p>a<b/></p>"),
    ("ts", "type A = (B | C)[]", "type A = B | C[]"),
    ("ts", "x = (a as B).c", "x = a as B.c"),
    ("java", "class A { int a = ((B) c).d; }", "class A { int a = (B) c.d; }"),
    ("java", "class A { char a = ' '; }", "class A { char a = '\t'; }"),
    ("java", "class A { int a = 010; }", "class A { int a = 10; }"),
    ("go", "var a = (*T)(b)", "var a = *T(b)"),
    ("go", "var a = `\\n`", 'var a = "\\n"'),
    ("rs", "fn f() { a; }", "fn f() { a }"),
    ("rs", "fn f() { (a,) }", "fn f() { (a) }"),
    ("rs", "fn f() { m!((a,)) }", "fn f() { m!((a)) }"),
    ("rs", "fn f() { (a.b)() }", "fn f() { a.b() }"),
    ("rs", "fn f() { g(|| { a; }) }", "fn f() { g(|| a) }"),
    ("md", "one two", "one  two"),
]
# Users' notes hold these values. If one changes, mend the code: never the value.
PINNED = [
    (
        "py",
        '@a.b(1)\nasync def f(x, *y: int):\n    """Doc."""\n    if not x:\n        return (x + 0.5) * 2, f"{y!r}"',
        "2dcb4fb34dfc",
    ),
    (
        "js",
        "export const f = async x => { for (;;) g(`a${x}`, {b: 1}, new C, /d/g); return x?.y ?? (1 + 2) * 3 }",
        "e28578c80d82",
    ),
    ("ts", "export class f<T> extends B { @d() private m(a?: (T | 'x')[]): void { return a! } }", "1dd04908d0e0"),
    ("tsx", "function f() { return <p a='1'>one {two} <b /></p> }", "ad7b5721970f"),
    (
        "java",
        'class f<T> { @A public int m(List<List<T>> a) { if (a != null) return (int) 1.5f; g("b", x -> 1); } }',
        "3b96575bf006",
    ),
    (
        "go",
        'func f(a []int, b ...*T) (int, error) { for i := range a { c <- i }; return (1 + 2) * 3, g("x") }',
        "3dd7c30e48d1",
    ),
    (
        "rs",
        "#[inline]\npub fn f<'a>(a: &'a str) -> Vec<u8> { match a { \"b\" => vec![1], _ => g(|x| x?) } }",
        "a881a30d7d85",
    ),
]


def fingerprint(suffix, code):
    return file_fingerprint(f"a.{suffix}", f"{code}\n".encode())


@pytest.mark.parametrize(("suffix", "one", "other"), SAME)
def test_formatting_leaves_a_fingerprint_alone(suffix, one, other):
    assert fingerprint(suffix, one) == fingerprint(suffix, other)


@pytest.mark.parametrize(("suffix", "one", "other"), DIFFERENT)
def test_a_real_change_shows(suffix, one, other):
    assert fingerprint(suffix, one) != fingerprint(suffix, other)


@pytest.mark.parametrize(("suffix", "code", "value"), PINNED)
def test_stored_fingerprints_stay_valid(suffix, code, value):
    assert symbols(f"a.{suffix}", code.encode())[0].fingerprint == value


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        ("py", "@one\ndef f(): pass"),
        ("ts", "class A {\n @one()\n f() {} }"),
        ("js", "class A {\n @one()\n f() {} }"),
        ("ts", "@one()\nexport class f {}"),
        ("java", "class A { @one void f() {} }"),
        ("rs", "#[one]\n// why\nfn f() {}"),
    ],
)
def test_decorators_belong_to_their_symbol(suffix, code):
    one, two = (symbols(f"a.{suffix}", text.encode())[-1] for text in (code, code.replace("one", "two")))
    assert one.name.endswith("f")
    assert one.fingerprint != two.fingerprint


def test_edits_elsewhere_and_encodings_leave_a_symbol_alone():
    code = "class A:\n    def f(self):\n        return '''é\n'''\n"
    expected = symbols("a.py", code.encode())[-1].fingerprint
    moved = "import b\n" + code.replace("class A:", "class B(C):\n    x = 1")
    for source in (moved.encode(), code.replace("\n", "\r\n").encode("utf-8-sig"), code.encode("utf-16")):
        assert symbols("b.py", source)[-1].fingerprint == expected


def test_code_deeper_than_the_recursion_limit():
    assert fingerprint("py", "x = " + "a + " * 3000 + "b") != fingerprint("py", "x = " + "a + " * 3000 + "c")


FORMS = [
    *(f"{{}} {operator} {{}}" for operator in ("+", "-", "*", "**", "<<", "|", "&", "<", "is not")),
    *("-{}", "not {}", "await {}", "{}.x", "{}()", "f({})", "f(*{})", "{}[0]", "x[{}]", "[{}]", "{}, {}", "{},"),
    *("{} if {} else {}", "lambda: {}"),
]


def expression(rng, depth):
    """A template in which « and » mark where parentheses may go."""
    form = rng.choice(FORMS if depth else ["a"])
    return "«" + form.format(*(expression(rng, rng.randrange(depth)) for _ in range(form.count("{}")))) + "»"


def parenthesised(rng, template):
    closers, code = [], ""
    for character in template:
        if character == "«":
            closers.append(rng.choice(["", ")"]))
            code += "(" * len(closers[-1])
        else:
            code += closers.pop() if character == "»" else character
    return f"async def f():\n    y = {code}"


def test_parentheses_count_exactly_when_ast_says_so():
    rng, compared = random.Random(4), 0
    for _ in range(2500):
        template = expression(rng, 3)
        one, other = parenthesised(rng, template), parenthesised(rng, template)
        try:
            same = ast.dump(ast.parse(one)) == ast.dump(ast.parse(other))
        except SyntaxError:
            continue
        if any(parse("python", code.encode()).has_error for code in (one, other)):
            continue  # the grammar rejects a bare `a, *(b)`
        compared += 1
        assert (fingerprint("py", one) == fingerprint("py", other)) == same, (one, other)
    assert compared > 1000
