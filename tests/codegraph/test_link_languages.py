import pytest

from tests.codegraph.projects import edges, graph_of, lines

TYPESCRIPT = {
    "tsconfig.base.json": '{"compilerOptions": {"paths": {"@/*": ["lib/*"]},}}',
    "web/tsconfig.json": '{"extends": "../tsconfig.base", /* why */ }',
    "lib/store.ts": """
        export interface Store { save(): void }
        export default class Disk implements Store { save() {} }
        export const open = (): Disk => new Disk()
    """,
    "lib/index.ts": "export * from './store.js'\nexport { default as Drive } from './store'",
    "web/app.tsx": """
        import Default, * as all from '../lib/store'
        import { Drive, open as start, type Store } from '@/index'
        class Fast extends Drive { save() { super.save() } }
        class App {
          constructor(private store: Store) {}
          run() { [1].map(() => this.store.save()) }
        }
        function one() { start().save() }
        function two(start) { start(); all.open(); new Default() }
        const Page = () => <div><App /></div>
    """,
}
COMMONJS = {
    "a.js": "function A() {}\nA.prototype.go = function () { this.stop() }\nA.prototype.stop = function () {}\n"
    "module.exports = A",
    "b.js": "function inner() {}\nmodule.exports = { outer: inner, direct() {} }",
    "c.js": "exports.f = function () {}",
    "main.js": "const A = require('./a'), { outer, direct } = require('./b'), c = require('./c')\n"
    "function main() { new A().go(); outer(); direct(); c.f() }",
}
JAVA = {
    "src/shop/Repo.java": "package shop; public interface Repo { void save(int a); }",
    "src/shop/Sql.java": """package shop;
        public class Sql implements Repo {
          public void save(int a) { save(a, 1); }
          void save(int a, int b) {}
          public static Sql open() { return new Sql(); }
        }""",
    "src/web/Sql.java": "package other; public class Sql { void save(int a) {} }",
    "src/web/App.java": """package web;
        import shop.*;
        import static shop.Sql.open;
        class App extends shop.Sql {
          Repo repo;
          void one() { repo.save(1); }
          void two() { var save = open(); save.save(1, 2); save(1); }
        }""",
}
GO = {
    "go.mod": "module example.com/shop\n",
    "store/store.go": """package store
        type Saver interface { Save(id int) error }
        type Disk struct{}
        type Tape struct{}
        func (Tape) Save(name string) error { return nil }
        func Open() (*Disk, error) { return &Disk{}, nil }""",
    "store/disk.go": "package store\nfunc (d *Disk) Save(n int) error { Open(); return nil }",
    "main.go": """package main
        import db "example.com/shop/store"
        type App struct { *db.Disk; savers []db.Saver }
        func (a App) One() { a.Save(1) }
        func (a App) Two() { for _, s := range a.savers { s.Save(1) } }
        func main() { d, err := db.Open(); d.Save(1) }""",
}
RUST = {
    "Cargo.toml": '[package]\nname = "my-shop"',
    "src/lib.rs": "pub mod store;\npub use store::disk::Disk as Drive;",
    "src/store.rs": "pub mod disk;\npub trait Save { fn save(&self); fn twice(&self) { self.save() } }",
    "src/store/disk.rs": """
        use super::{self as parent, Save};
        pub struct Disk { len: usize }
        impl Disk { pub fn open() -> Option<Self> { None } fn len(&self) {} }
        impl Save for crate::store::disk::Disk { fn save(&self) { self.len() } }
        mod tests { use super::*; fn t() { assert!(Disk::open().is_some()); } }
    """,
    "tests/it.rs": "use my_shop::Drive;\nfn it() { let d = Drive::open().unwrap(); d.twice(); }",
}


def test_typescript():
    assert edges(TYPESCRIPT, "calls", "extends", "implements") == lines("""
        lib/store.ts::Disk implements lib/store.ts::Store
        lib/store.ts::open calls lib/store.ts::Disk
        web/app.tsx::Fast extends lib/store.ts::Disk
        web/app.tsx::Fast.save calls lib/store.ts::Disk.save
        web/app.tsx::App.run calls lib/store.ts::Store.save
        web/app.tsx::one calls lib/store.ts::open
        web/app.tsx::one calls lib/store.ts::Disk.save
        web/app.tsx::two calls lib/store.ts::open
        web/app.tsx::two calls lib/store.ts::Disk
        web/app.tsx::Page calls web/app.tsx::App
    """)
    assert {"web/app.tsx imports lib/index.ts", "lib/index.ts imports lib/store.ts"} < edges(TYPESCRIPT, "imports")


def test_commonjs():
    assert edges(COMMONJS, "calls") == lines("""
        a.js::A.go calls a.js::A.stop
        main.js::main calls a.js::A
        main.js::main calls a.js::A.go
        main.js::main calls b.js::inner
        main.js::main calls b.js::direct
        main.js::main calls c.js::f
    """)
    assert {f"main.js imports {name}.js" for name in "abc"} < edges(COMMONJS, "imports")


def test_java():
    assert edges(JAVA, "calls", "extends", "implements", "overrides", "imports") == lines("""
        src/shop/Sql.java::Sql implements src/shop/Repo.java::Repo
        src/shop/Sql.java::Sql.save overrides src/shop/Repo.java::Repo.save
        src/shop/Sql.java::Sql.save calls src/shop/Sql.java::Sql.save#2
        src/shop/Sql.java::Sql.open calls src/shop/Sql.java::Sql
        src/web/App.java imports src/shop/Repo.java
        src/web/App.java imports src/shop/Sql.java
        src/web/App.java imports src/shop/Sql.java::Sql.open
        src/web/App.java::App extends src/shop/Sql.java::Sql
        src/web/App.java::App.one calls src/shop/Repo.java::Repo.save
        src/web/App.java::App.two calls src/shop/Sql.java::Sql.open
        src/web/App.java::App.two calls src/shop/Sql.java::Sql.save
        src/web/App.java::App.two calls src/shop/Sql.java::Sql.save#2
    """)


def test_go():
    assert edges(GO, "calls", "extends", "implements", "imports") == lines("""
        main.go imports store/disk.go
        main.go imports store/store.go
        main.go::App extends store/store.go::Disk
        main.go::App implements store/store.go::Saver
        store/store.go::Disk implements store/store.go::Saver
        store/disk.go::Disk.Save calls store/store.go::Open
        main.go::App.One calls store/disk.go::Disk.Save
        main.go::App.Two calls store/store.go::Saver.Save
        main.go::main calls store/store.go::Open
        main.go::main calls store/disk.go::Disk.Save
    """)


def test_go_without_a_manifest():
    files = {path: text for path, text in GO.items() if path != "go.mod"}
    assert edges(files, "calls") == edges(GO, "calls")


def test_rust():
    assert edges(RUST, "calls", "implements") == lines("""
        src/store.rs::Save.twice calls src/store.rs::Save.save
        src/store/disk.rs::Disk implements src/store.rs::Save
        src/store/disk.rs::Disk.save calls src/store/disk.rs::Disk.len
        src/store/disk.rs::tests.t calls src/store/disk.rs::Disk.open
        tests/it.rs::it calls src/store/disk.rs::Disk.open
        tests/it.rs::it calls src/store.rs::Save.twice
    """)
    assert {"src/lib.rs imports src/store.rs", "tests/it.rs imports src/lib.rs"} < edges(RUST, "imports")


@pytest.mark.parametrize("project", [TYPESCRIPT, COMMONJS, JAVA, GO, RUST])
def test_a_file_cut_short_anywhere_costs_no_other_file(project):
    for path, text in project.items():
        for end in range(0, len(text), 5):
            assert {node[1] for node in graph_of({**project, path: text[:end]}).nodes} >= set(project)


SHADOWED = {
    "a.js": """
        function g() {}
        function outside(x) { if (x) { const g = x.y; g() } for (let g = 0;;) {} g() }
        function inside(x) { if (x) { const g = x.y; g() } }
        function hoisted(x) { if (x) { const y = 1; var g = x.y } g() }
        function own() { return [1].map(function g() { g() }) }
    """,
    "a.go": """package a
        func g() int { return 1 }
        func outside(x bool) { if x { g := func() {}; g() }; g := g(); _ = g }
        func inside(x bool) { for g := h; x; { g() }; var g = h; g() }
    """,
    "a.rs": """
        fn g() -> i32 { 1 }
        fn outside() { { let g = || 1; } if let Some(g) = h() { g() } for g in h() { g() } let g = g(); }
        fn inside() { if let Some(g) = h() { g() } for g in h() { g() } let g = || 1; g() }
    """,
    "a.py": """
        def g(): ...
        def outside(x):
            match x:
                case Point(g=1) | x.g: g()
        def captured(x):
            match x:
                case {"a": [Point(y=g)]}: g()
        def walrus(xs):
            [(g := x) for x in xs]
            g()
    """,
}


@pytest.mark.parametrize("path", SHADOWED)
def test_a_local_hides_a_function_only_where_it_is_in_scope(path):
    assert edges({path: SHADOWED[path]}, "calls") == {f"{path}::outside calls {path}::g"}


def test_locals_of_one_name_keep_their_own_types():
    files = {
        "A.java": "class C { void go() {} } class D { void go() {} }\n"
        "class A { void m(C c, D d) { { C v = c; v.go(); } { D v = d; v.go(); } } }",
        "a.rs": "struct C; struct D; impl C { fn go(&self) -> D { D } } impl D { fn go(&self) {} }\n"
        "fn m(v: C) { late(); let v = v.go(); v.go(); fn late() {} }",
    }
    assert edges(files, "calls") == lines("""
        A.java::A.m calls A.java::C.go
        A.java::A.m calls A.java::D.go
        a.rs::m calls a.rs::C.go
        a.rs::m calls a.rs::D.go
        a.rs::m calls a.rs::m.late
    """)


@pytest.mark.parametrize("call", ["Map[int]()", "Map[int](1)", "Map[int](1, 2)", "Map[int, []string](1)"])
def test_a_go_call_with_type_arguments(call):
    assert edges({"a.go": f"package a\nfunc Map[T any]() {{}}\nfunc f() {{ {call} }}"}, "calls") == {
        "a.go::f calls a.go::Map"
    }


def test_a_star_takes_only_what_a_module_offers():
    files = {
        "p/first.py": "def same(): ...\ndef unlisted(): ...\ndef _private(): ...",
        "p/last.py": "__all__ = ['same']\ndef same(): ...\ndef unlisted(): ...\ndef open(): ...",
        "p/use.py": "from .first import *\nfrom .last import *\ndef f(): same(); unlisted(); _private(); open()",
        "a.ts": "function u() {}\nexport const v = () => 1\nexport declare function w(): void",
        "b.ts": "export function u() {}",
        "index.ts": "export * from './a'\nexport * from './b'",
        "use.ts": "import { u, v, w } from '.'\nfunction f() { u(); v(); w() }",
        "a/U.java": "package a; public class U { static void g() {} }",
        "b/U.java": "package b; public class U { static void g() {} }",
        "b/Use.java": "package b; import a.*; class Use { void f() { U.g(); } }",
    }
    assert edges(files, "calls") == lines("""
        p/use.py::f calls p/last.py::same
        p/use.py::f calls p/first.py::unlisted
        use.ts::f calls b.ts::u
        use.ts::f calls a.ts::v
        use.ts::f calls a.ts::w
        b/Use.java::Use.f calls b/U.java::U.g
    """)


def test_an_index_may_have_any_number_of_stars():
    files = {f"m{n}.ts": f"export function f{n}() {{}}" for n in range(30)}
    files["index.ts"] = "\n".join(f"export * from './m{n}'" for n in range(30))
    files["use.ts"] = "import { f29 } from './index'\nf29()"
    assert edges(files, "calls") == {"use.ts calls m29.ts::f29"}


def test_an_extern_crate_under_another_name():
    files = {
        "a/Cargo.toml": '[package]\nname = "core-a"',
        "a/src/lib.rs": "pub fn top() {}",
        "b/src/main.rs": "extern crate core_a as short; fn main() { short::top() }",
    }
    assert edges(files, "calls") == {"b/src/main.rs::main calls a/src/lib.rs::top"}
