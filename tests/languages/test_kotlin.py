import pytest

from tests.codegraph.projects import edges, lines
from tests.languages.asking import changed, count_prints, half_written, kinds

SHOP = {
    "shop/Order.kt": """
        package shop

        class Order(val buyer: Customer, lines: List<Line>) : Entity(), Priced {
            private val all = lines
            override fun price(tax: Int): Int = all.sumOf { it.cost() }
            fun close() {
                val label = label()
                buyer.greet(label)
                buyer.address.format()
            }
            fun label() = "a"
            companion object { @JvmStatic fun empty(): Order = TODO() }
        }
        class Line { fun cost() = 1 }
        interface Priced { fun price(tax: Int = 0): Int }
        object Stock { fun reserve() {} }
        fun order(block: Line.() -> Unit) {}
        fun Priced.twice() = price() * 2
        fun String.slug() = this
    """,
    "shop/Entity.java": "package shop; public class Entity { public void save() {} }",
    "shop/Customer.java": """
        package shop;
        public class Customer {
            public Address getAddress() { return null; }
            public void greet(String text) { Order.empty().getBuyer(); OrderKt.slug(text); }
        }
    """,
    "shop/Address.java": "package shop; public class Address { public void format() {} }",
    "web/Checkout.kt": """
        package web

        import shop.Order as Sale
        import shop.twice
        import shop.*

        fun run(other: T) {
            Sale.empty().apply { save() }.twice()
            order { cost() }
            "a".slug()
            other.label()
            load<Line>(1)
        }
        private fun <T> load(a: Int) {}
    """,
    "web/Other.kt": "package web\nfun other(sale: shop.Order) { load(1); sale.twice() }",
    "stock.main.kts": "import shop.Stock\nStock.reserve()\n",
}


def test_definitions():
    source = """
        package a.b
        @Target(CLASS)
        annotation class Mark
        typealias Id = Int
        enum class Side { LEFT }
        fun interface Task { fun run() }
        class Box(val size: Int, plain: Int, sink: Sink) : Sink by sink {
            var open: Boolean = false
                @Synchronized set(value) { field = value }
            constructor(done: (Int) -> Unit = { _ -> }) : this(1, 2)
            class Part
            private constructor(val of: Box) {
                fun `opens a box`() { val local = 1 }
            }
            companion object {
                const val MAX = 1
            }
        }
        context(log: Log) fun <T> List<T>.second(in1: Int) = when (in1) { is Int if true -> $$"$a" }
        val Box.area get() = 1
    """
    variables = ("Side.LEFT", "Box.size", "Box.open", "Box.Part.of", "Box.Companion.MAX", "area")
    assert kinds("a.kt", source) == {
        "Id": "type",
        "Side": "enum",
        "Task": "interface",
        "second": "function",
        **dict.fromkeys(("Mark", "Box", "Box.Part", "Box.Companion"), "class"),
        **dict.fromkeys(("Task.run", "Box.Box", "Box.Part.opens a box"), "method"),
        **dict.fromkeys(variables, "variable"),
    }


def test_calls_in_both_languages():
    assert edges(SHOP, "calls") == lines("""
        shop/Order.kt::Order.price calls shop/Order.kt::Line.cost
        shop/Order.kt::Order.close calls shop/Order.kt::Order.label
        shop/Order.kt::Order.close calls shop/Customer.java::Customer.greet
        shop/Order.kt::Order.close calls shop/Address.java::Address.format
        shop/Order.kt::twice calls shop/Order.kt::Priced.price
        shop/Customer.java::Customer.greet calls shop/Order.kt::Order.Companion.empty
        shop/Customer.java::Customer.greet calls shop/Order.kt::Order.buyer
        shop/Customer.java::Customer.greet calls shop/Order.kt::slug
        web/Checkout.kt::run calls shop/Order.kt::Order.Companion.empty
        web/Checkout.kt::run calls shop/Entity.java::Entity.save
        web/Checkout.kt::run calls shop/Order.kt::twice
        web/Checkout.kt::run calls shop/Order.kt::order
        web/Checkout.kt::run calls shop/Order.kt::Line.cost
        web/Checkout.kt::run calls? shop/Order.kt::slug
        web/Checkout.kt::run calls? shop/Order.kt::Order.label
        web/Checkout.kt::run calls web/Checkout.kt::load
        stock.main.kts calls shop/Order.kt::Stock.reserve
    """)


def test_inheritance_and_imports():
    assert edges(SHOP, "extends", "implements", "overrides", "imports") == lines("""
        shop/Order.kt::Order extends shop/Entity.java::Entity
        shop/Order.kt::Order implements shop/Order.kt::Priced
        shop/Order.kt::Order.price overrides shop/Order.kt::Priced.price
        web/Checkout.kt imports shop/Order.kt
        web/Checkout.kt imports shop/Order.kt::Order
        web/Checkout.kt imports shop/Order.kt::twice
        stock.main.kts imports shop/Order.kt
        stock.main.kts imports shop/Order.kt::Stock
    """)


def test_a_function_is_no_type():
    assert not edges({"a.kt": "fun String(a: Int) = 1\nfun f(text: String) {}"}, "uses")


def test_common_code_means_the_expect_and_a_platform_its_actual():
    files = {
        "src/commonMain/A.kt": "package a\nexpect fun now(): Long\nfun f() = now()",
        "src/jvmMain/A.kt": "package a\nactual fun now() = 1L\nfun g() = now()",
    }
    assert edges(files, "calls", "implements") == lines("""
        src/commonMain/A.kt::f calls src/commonMain/A.kt::now
        src/jvmMain/A.kt::g calls src/jvmMain/A.kt::now
        src/jvmMain/A.kt::now implements src/commonMain/A.kt::now
    """)


def test_an_import_leads_to_the_package_that_gradle_lists():
    files = {
        "build.gradle.kts": 'dependencies {\n  implementation("io.ktor:ktor-core:3.0")\n}',
        "A.kt": "import io.ktor.Client",
        "B.java": "import io.ktor.Client;",
    }
    assert edges(files, "imports") == {f"{path} imports package:io.ktor:ktor-core" for path in ("A.kt", "B.java")}


@pytest.mark.parametrize(
    "sources",
    [
        ("import b.B\nimport a.A\nimport c.Idle\nval x: A = B;", "import a.A\nimport b.B\n\n/** Doc */\nval x: A = B"),
        ("class A() {}", "class A"),
        ('val a = f {\n@A("b")\nc.d(e)\ng()\n}', 'val a = f {\n@A("b") c.d(e)\ng()\n}'),
        ("@A(1, 2) final public class B(val a: Int)", "@A(\n1,\n2,\n)\npublic final class B(\nval a: Int,\n)"),
        ("class A private constructor(a: Int)", "class A\n  private constructor(\na: Int,\n)"),
        ("fun f(): Int { return g<A, B>(1) }", "fun f(): Int =\n  g<\nA,\nB,\n>(1)"),
        ("fun f(): Unit { if (a) b() else c() }", "fun f() {\n if (a) {\n b()\n } else {\n c()\n }\n}"),
        ("val a = when (b) { 1, 2 -> c }", "val a = when (b) {\n1,\n2,\n-> {\nc\n}\n}"),
        ("val a = f() { it }", "val a = f { it }"),
        ('val a = "${b} ${c.toString()}"', 'val a = "$b $c"'),
        ('val a = """\n  b\n   c\n""".trimIndent()', 'val a =\n"""\n    b\n     c\n    """\n  .trimIndent()'),
    ],
)
def test_a_formatter_changes_nothing(sources):
    assert count_prints("a.kt", sources) == 1


@pytest.mark.parametrize(
    "sources",
    [
        ('val a = "b c"', 'val a = "b  c"', 'val a = "b $c"', 'val a = "b \\$c"', "val a = ' '", "val a = '\t'"),
        ('val a = """\n b"""', 'val a = """\n  b"""'),
        ('@A("b c") class D', '@A("b  c") class D', '@B("b c") class D', "class D", "open class D"),
        ("val a = (b + c) * d", "val a = b + c * d"),
        ("val a = f<A>(1)", "val a = f<B>(1)"),
        ("class A : B by c {\nval d = 1\n}", "class A : B by e {\nval d = 1\n}"),
        ("class A\nprivate constructor()", "class A\ninternal constructor()", "class A"),
        ("fun f() { if (a) { b(); c() } }", "fun f() { if (a) b(); c() }"),
        ("import a.A\nval x: A", "import b.A\nval x: A"),
        ("import a.getValue\nval x by y", "import b.getValue\nval x by y"),
    ],
)
def test_a_change_shows(sources):
    assert count_prints("a.kt", sources) == len(sources)


def test_an_annotation_is_part_of_its_definition():
    source = 'fun a() {}\n\n@Get("/one")\nfun b() {}\n'
    assert changed("a.kt", source, source.replace("one", "two")) == {"b"}


def test_half_written_files_are_read():
    assert half_written(SHOP, 25)
