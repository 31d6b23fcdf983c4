from textwrap import dedent

import pytest

from navkg import NotFoundError
from navkg.languages.c.macros import masked
from navkg.symbols.grammars import parse
from navkg.symbols.read import file_fingerprint, symbols
from tests.codegraph.projects import edges, lines

C = {
    "include/shop.h": """
        typedef struct cart_s cart_t;
        struct cart_s { int size; void (*on_full)(cart_t *); };
        API int cart_add(cart_t *cart, int item);
        API int now(void);
        #define ADD_ONE(size) cart_add(size, 1)
    """,
    "src/cart.c": """
        #include "shop.h"
        #include <time.h>
        static void log_it(void);
        int cart_add(cart_t *cart, int item) { log_it(); cart->on_full(cart); return now(); }
        static void log_it(void) {}
    """,
    "src/time.h": "int tick(void);",
    "src/unix/now.c": '#include "shop.h"\nint now(void) { return 1; }\nint later(void) { return now(); }',
    "src/win/now.c": '#include "shop.h"\nint now() { return 2; }',
    "app/main.c": """
        #include <shop.h>
        static void log_it(void) {}
        int main(void) { cart_t cart; int now = 0; atexit(log_it); ADD_ONE(&cart); return now + later(); }
    """,
}
CPP = {
    "shop/store.h": """
        namespace shop {
        class Item;
        class API Store {
         public:
          Store(int size);
          virtual void Put(Item* item, bool flush = false) = 0;
          static Store* Open();
          void Log(int code);
          void Log(const char* text);
        };
        }
    """,
    "shop/item.h": "namespace shop { class Item { public: int price() const { return 1; } }; }",
    "shop/store.cc": """
        #include "shop/store.h"
        namespace shop {
        Store::Store(int size) {}
        void Store::Log(int code) {}
        void Store::Log(const char* text) {}
        namespace {
        class Disk final : public Store {
          void Put(Item* item, bool flush = false) override { item->price(); Open(); }
        };
        }
        Store* Store::Open() { return new Disk(); }
        }
    """,
    "main.cpp": """
        #include "shop/store.h"
        using namespace shop;
        template <class Item> void each(Item item) { item.price(); }
        void run(std::unique_ptr<shop::Store> store, std::vector<Store*> all) {
          store->Put(nullptr);
          auto other = Store::Open();
          for (auto* one : all) one->Log(3);
        }
    """,
}


def names(path, source):
    return [f"{each.kind} {each.name}" for each in symbols(path, dedent(source).encode())]


def test_c_defines_types_functions_variables_and_macros():
    source = """
        #define MAX(a, b) \\
          ((a) > (b) /* ties */ ? (a) : (b))
        typedef struct { int x, *y; } point;
        typedef struct node { struct node *next; } node, *link;
        enum { RED,
        #define BLUE 2
          GREEN };
        static int (*handler)(int), counts[3];
        int (*pick(int which))(void) { int local; return 0; }
        int old(a) int a; { return a; }
    """
    assert names("a.c", source) == [
        *("macro MAX", "class point", "variable point.x", "variable point.y", "type link", "class node"),
        *("variable node.next", "variable RED", "macro BLUE", "variable GREEN", "variable handler", "variable counts"),
        *("function pick", "function old"),
    ]
    assert symbols("a.c", dedent(source).encode())[0].spans == ((2, 3),)


def test_cpp_names_have_their_class_and_no_namespace_or_template_arguments():
    source = """
        namespace a::b {
        template <typename T> struct Box { ~Box(); operator bool() const; using Held = T; friend void swap(); };
        template <typename T> bool Box<T>::operator==(const Box& other) const { return true; }
        }
        TEST_F(BoxTest, IsEmpty) {}
        TEST_CASE("a full box", "[slow]") {}
    """
    assert names("a.h", source) == [
        *("class Box", "method Box.~Box", "method Box.operatorbool", "type Box.Held", "method Box.operator=="),
        *("method BoxTest.IsEmpty", "function a_full_box"),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("class EXPORT A : B { Q_OBJECT public: int n GUARDED_BY(m); void f() const LOCKED(m) {} };", "A A.n A.f"),
        ("BEGIN_DECLS\nAPI size_t WINAPI f(int UNUSED x) NONNULL(1);\nEND_DECLS", "f"),
        ("PyAPI_FUNC(int) f(void); STACK_OF(X509) *g(void); local void h(void) {}", "f g h"),
        ("struct s { BASE_FIELDS MORE_FIELDS }; struct t { BIT(on); int n; } PACKED(1);", "s t t.n"),
        (
            "typedef enum { EACH(XX) LAST } codes; static DEFINE_LOCK(l); void (CALLBACK *cb)(int);",
            "codes codes.LAST cb",
        ),
        ("#ifdef A\nint f(int a) {\n#else\nint f(void) {\n#endif\n return 0; }\nint g;", "f g"),
        ("#if 0\ndon't {\n#elif A\nint f(void);\n#else\nint g(void);\n#endif", "f g"),
        ('#ifdef __cplusplus\nextern "C" {\n#endif\nint f(void);\n#ifdef __cplusplus\n}\n#endif', "f"),
        ("void f() { TRY { g(); } CATCH(...) { } } DWORD MAX_SIZE; DWORD MAX(DWORD a) {}", "f MAX_SIZE MAX"),
    ],
)
def test_macros_hide_no_definition(source, expected):
    assert not parse("cpp", source.encode()).has_error
    assert [each.name for each in symbols("a.h", source.encode())] == expected.split()
    assert [len(line) for line in masked(source.encode()).split(b"\n")] == list(map(len, source.split("\n")))


def prints(source, path="a.cc"):
    return file_fingerprint(path, source.encode()), [each.fingerprint for each in symbols(path, source.encode())]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("int *f(A<B<int> > a){return 0;}", "int*\nf (A<B<int>> a)  // why\n{\n  return 0; /* none */\n}"),
        ('auto s = "one two";', 'auto s = "one "\n         "two";'),
        ("#define F(x) g(x); h(x)", "#  define F(x) \\\n  g(x);   \\\n  h(x)  // twice"),
        (
            '#include "b.h"\n#include <a>\nusing b::x;\nusing a::y;',
            '#include <a>\n\n#include "b.h"\nusing a::y; using b::x;',
        ),
        ("int a[] = {0xFF, 1'000};", "int a[] = {\n  0xff,\n  1000,\n};"),
    ],
)
def test_formatting_leaves_a_fingerprint(before, after):
    assert prints(before) == prints(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('auto s = "a b";', 'auto s = "a  b";'),
        ('auto s = R"(a // b)";', 'auto s = R"(a // c)";'),
        ("#define F(x) x", "#define F (x) x"),
        ("#define LIMIT \\\n 1", "#define LIMIT \\\n 2"),
        ("API int f();", "int f();"),
        ("int f() { return a++ + b; }", "int f() { return a + ++b; }"),
        ("void f() {\n#ifdef A\n g();\n#endif\n}", "void f() {\n#ifndef A\n g();\n#endif\n}"),
        ("template <int N> void f() {}", "template <long N> void f() {}"),
    ],
)
def test_a_real_change_shows(before, after):
    (file, own), (new_file, new_own) = prints(before), prints(after)
    assert file != new_file and own[0] != new_own[0]


def test_c_is_linked_by_what_each_file_includes():
    assert edges(C, "imports", "calls", "implements") == lines("""
        app/main.c imports include/shop.h
        src/cart.c imports include/shop.h
        src/unix/now.c imports include/shop.h
        src/win/now.c imports include/shop.h
        src/cart.c::cart_add implements include/shop.h::cart_add
        src/unix/now.c::now implements include/shop.h::now
        src/win/now.c::now implements include/shop.h::now
        include/shop.h::ADD_ONE calls src/cart.c::cart_add
        src/cart.c::cart_add calls src/cart.c::log_it
        src/cart.c::cart_add calls include/shop.h::cart_s.on_full
        src/cart.c::cart_add calls? src/unix/now.c::now
        src/cart.c::cart_add calls? src/win/now.c::now
        src/unix/now.c::later calls src/unix/now.c::now
        app/main.c::main calls include/shop.h::ADD_ONE
        app/main.c::main calls? src/unix/now.c::later
    """)
    assert {edge for edge in edges(C, "uses") if edge.startswith("app")} == lines("""
        app/main.c::main uses include/shop.h::cart_t
        app/main.c::main uses app/main.c::log_it
    """)


def test_an_enumerator_is_used_where_it_is_named():
    assert edges({"a.c": "enum { ON };\nint f() { return ON; }"}, "uses") == {"a.c::f uses a.c::ON"}


def test_an_include_that_fits_several_headers_is_a_guess():
    files = {"a.c": '#include "config.h"', "unix/config.h": "", "win/config.h": "", "win/b.c": '#include "config.h"'}
    assert edges(files, "imports") == lines("""
        a.c imports? unix/config.h
        a.c imports? win/config.h
        win/b.c imports win/config.h
    """)


def test_cpp_is_linked_through_namespaces_bases_and_declared_types():
    assert edges(CPP, "calls", "extends", "overrides", "implements") == lines("""
        shop/store.cc::Store.Store implements shop/store.h::Store.Store
        shop/store.cc::Store.Open implements shop/store.h::Store.Open
        shop/store.cc::Store.Log implements shop/store.h::Store.Log
        shop/store.cc::Store.Log#2 implements shop/store.h::Store.Log#2
        shop/store.cc::Disk extends shop/store.h::Store
        shop/store.cc::Disk.Put overrides shop/store.h::Store.Put
        shop/store.cc::Disk.Put calls shop/item.h::Item.price
        shop/store.cc::Disk.Put calls shop/store.cc::Store.Open
        shop/store.cc::Store.Open calls shop/store.cc::Disk
        main.cpp::each calls? shop/item.h::Item.price
        main.cpp::run calls shop/store.h::Store.Put
        main.cpp::run calls shop/store.cc::Store.Open
        main.cpp::run calls? shop/store.cc::Store.Log
        main.cpp::run calls? shop/store.cc::Store.Log#2
    """)


def test_a_name_means_the_definition_as_its_language_writes_it(repo, kb):
    for path, text in (C | CPP).items():
        repo.write(path, dedent(text))
    for name in ("Store::Open", "shop::Store::Open"):
        assert kb.code.relations(name).node.id == "shop/store.cc::Store.Open"
    assert kb.code.relations("Store").node.kind == "class"
    assert [each.path for each in kb.code.impact("now").targets] == ["src/unix/now.c", "src/win/now.c"]
    assert "app/main.c::main" in [each.id for each in kb.code.impact("cart_add").dependents]
    with pytest.raises(NotFoundError):
        kb.code.relations("other::Store")
    note = kb.capture("Opening is slow", "pitfall", anchors=["shop/store.cc::shop::Store::Open"])
    assert note.anchors[0].symbol == "Store.Open"
