import pytest

from tests.codegraph.projects import graph_of
from tests.languages.asking import changed, count_prints, half_written, kinds

SOURCE = """
    protocol Shape { associatedtype Unit; var area: Int { get }; func draw() }
    struct Box {
        let width = 1, height = 2
        var area: Int { let local = width; return local * height }
        init?(side: Int) {}
        subscript(index: Int) -> Int { index }
        static func ==(a: Box, b: Box) -> Bool { true }
    }
    extension Box: Shape {
        enum Side { case left, right(Int) }
    #if os(iOS)
        func draw() {}
    #else
        func `default`() {}
    #endif
    }
    extension [Box] { func stack() {} }
    actor Store { deinit {} }
    func make() {}
"""


def test_definitions():
    methods = ("Shape.draw", "Box.init", "Box.subscript", "Box.==", "Box.draw", "Box.default", "Array.stack")
    variables = ("Shape.area", "Box.width", "Box.height", "Box.area", "Box.Side.left", "Box.Side.right")
    assert kinds("a.swift", SOURCE) == {
        "Shape": "interface",
        "Shape.Unit": "type",
        "Box": "class",
        "Box.Side": "enum",
        "Store": "class",
        **dict.fromkeys((*methods, "Store.deinit"), "method"),
        **dict.fromkeys(variables, "variable"),
        "make": "function",
    }


def test_an_extension_in_another_file_adds_to_its_type():
    nodes = graph_of({"A.swift": "struct Box {}", "B.swift": "extension Box {\n func open() {}\n}"}).nodes
    assert {node[1]: nodes[node[8] - 1][1] for node in nodes if node[8]}["B.swift::Box.open"] == "A.swift::Box"


@pytest.mark.parametrize(
    "sources",
    [
        ("import B\nimport A\nlet a = [1, 2];", "import A\nimport B\n/* Why */\nlet a = [\n1,\n2,\n]"),
        ("let a = 1000000, b = 2\nvar c, d: Int", "let a = 1_000_000\nlet b = 2\nvar c: Int\nvar d: Int"),
        ("enum E { case a, b(Int) }", "enum E {\ncase a\ncase b(Int)\n}"),
        ("#if A\nimport B\n#endif\nimport C", "import C\n#if A\nimport B\n#endif"),
        ("var a: Optional<B?>\nif let _ = a {}", "var a: B??\nif a != nil {}"),
        ("func f() -> Void { if (a) { g() { } } }", "func f() { if a { g { } } }"),
        ("var a: Array<Int> { get { return b } }", "var a: [Int] { b }"),
        ("public extension A { static func f() {} }", "extension A { static public func f() {} }"),
        ('let a = """\n  b \\(c)\n   d\n  """', 'let a =\n    """\n    b \\(c)\n     d\n    """'),
    ],
)
def test_a_formatter_changes_nothing(sources):
    assert count_prints("a.swift", sources) == 1


@pytest.mark.parametrize(
    "sources",
    [
        (
            'let a = "b c"',
            'let a = "b  c"',
            'let a = #"b c"#',
            'let a = #"b  c"#',
            'let a = "\\(b) "',
            'let a = "\\(b)"',
        ),
        ('let a = """\n b\n """', 'let a = """\n  b\n """'),
        ("let a = (b + c) * d", "let a = b + c * d"),
        ("func f(a b: Int) {}", "func f(_ b: Int) {}", "func f(a b: Int) async {}", "func f(a b: Int) throws {}"),
        ("public extension A { func f() {} }", "extension A { func f() {} }"),
        ("func f() {\n#if A\ng()\n#endif\n}", "func f() {\n#if B\ng()\n#endif\n}"),
        ("func f() { guard a else { return }; g() }", "func f() { guard a else { }; g() }"),
    ],
)
def test_a_change_shows(sources):
    assert count_prints("a.swift", sources) == len(sources)


def test_one_case_is_not_changed_by_its_neighbour():
    assert changed("a.swift", "enum E { case a, b(Int) }", "enum E {\ncase a\ncase b(Bool)\n}") == {"E", "E.b"}


def test_half_written_files_are_read():
    assert half_written({"a.swift": SOURCE}, 60)
