import pytest

from tests.codegraph.projects import edges, lines
from tests.languages.asking import changed, count_prints, half_written, kinds

SHOP = {
    "Shop/Order.cs": """
        namespace Shop.Sales;
        public partial class Order(Customer buyer) : Entity, IPriced
        {
            public Customer Customer { get; } = buyer;
            public List<Line> Lines { get; } = [];
            public int Price() => Lines.Sum(line => line.Cost()) + Tax();
            public override void Save(int tries) { base.Save(tries); Customer?.Notify("saved"); }
        }
        public record Line(int Count) { public int Cost() => Count; }
    """,
    "Shop/Order.Tax.cs": "namespace Shop.Sales { partial class Order { int Tax() => 0; } }",
    "Shop/Entity.cs": """
        namespace Shop;
        public interface IPriced { int Price(); }
        public class Entity { public virtual void Save(int tries) {} public virtual void Save(string to) {} }
        public class Customer { public void Notify() {} public void Notify(string why, int times = 1) {} }
        public class Cache { public static void Clear() {} }
        public class Cache<T> : Cache { public static void Clear() {} }
    """,
    "Shop/Extras.cs": """
        namespace Shop.Extras;
        public static class More
        {
            public static Order Twice(this IPriced priced) => null;
            public static string Slug(this string text) => text;
            public static int Round(int a) => a;
        }
    """,
    "Web/Usings.cs": "global using Shop.Sales;",
    "Web/Api/Checkout.cs": """
        using Shop.Extras;
        using static Shop.Extras.More;
        using Store = Shop.Cache<int>;
        class Checkout
        {
            async Task<Order> Load() => new Order(null);
            async Task Run(dynamic other)
            {
                var order = await Load().ConfigureAwait(false);
                order.Twice();
                "a".Slug();
                Round(1);
                Store.Clear();
                other.Cost();
            }
        }
    """,
    "Tool/Program.cs": "class Program { void Go(Shop.IPriced p) { new Order(null); p.Twice(); Shop.Cache.Clear(); } }",
}


def test_definitions():
    source = """
        namespace A.B;
        public record Point(int X);
        delegate void Done();
        enum Side { Left }
        interface IShape { double Area { get; } }
        struct Box
        {
            int a, b;
            event Done Closed;
            Box() { void Local() {} }
            ~Box() {}
            int this[int i] => i;
            public static Box operator +(Box a, Box b) => a;
            public static implicit operator System.Int32(Box a) => 1;
        #if OLD
            void Old() {}
        #elif NEW
            void New() {}
        #else
            void @default() {}
        #endif
        }
    """
    methods = ("Box", "~Box", "this", "operator+", "operator Int32", "Old", "New", "default")
    assert kinds("a.cs", source) == {
        "Point": "class",
        "Done": "type",
        "Side": "enum",
        "IShape": "interface",
        "Box": "class",
        **dict.fromkeys(("Point.X", "Side.Left", "IShape.Area", "Box.a", "Box.b", "Box.Closed"), "variable"),
        **{f"Box.{name}": "method" for name in methods},
        "Box.Box.Local": "function",
    }


def test_a_branch_that_cannot_follow_the_first_costs_only_itself():
    source = (
        "class A {\n#if X\nvoid F(int a) {\n#else\nvoid F(long a) {\n#endif\n}\n#if Y\n#else\nvoid G() {}\n#endif\n}"
    )
    assert set(kinds("a.cs", source)) == {"A", "A.F", "A.G"}
    assert changed("a.cs", source, source.replace("long", "short")) == {"A", "A.F"}


def test_calls():
    assert edges(SHOP, "calls") == lines("""
        Shop/Order.cs::Order.Price calls Shop/Order.cs::Line.Cost
        Shop/Order.cs::Order.Price calls Shop/Order.Tax.cs::Order.Tax
        Shop/Order.cs::Order.Save calls? Shop/Entity.cs::Entity.Save
        Shop/Order.cs::Order.Save calls? Shop/Entity.cs::Entity.Save#2
        Shop/Order.cs::Order.Save calls Shop/Entity.cs::Customer.Notify#2
        Web/Api/Checkout.cs::Checkout.Load calls Shop/Order.cs::Order
        Web/Api/Checkout.cs::Checkout.Run calls Web/Api/Checkout.cs::Checkout.Load
        Web/Api/Checkout.cs::Checkout.Run calls Shop/Extras.cs::More.Twice
        Web/Api/Checkout.cs::Checkout.Run calls? Shop/Extras.cs::More.Slug
        Web/Api/Checkout.cs::Checkout.Run calls Shop/Extras.cs::More.Round
        Web/Api/Checkout.cs::Checkout.Run calls Shop/Entity.cs::Cache.Clear#2
        Web/Api/Checkout.cs::Checkout.Run calls? Shop/Order.cs::Line.Cost
        Tool/Program.cs::Program.Go calls Shop/Entity.cs::Cache.Clear
    """)


def test_inheritance_imports_and_properties():
    assert edges(SHOP, "extends", "implements", "overrides", "imports") >= lines("""
        Shop/Order.cs::Order extends Shop/Entity.cs::Entity
        Shop/Order.cs::Order implements Shop/Entity.cs::IPriced
        Shop/Entity.cs::Cache#2 extends Shop/Entity.cs::Cache
        Shop/Order.cs::Order.Price overrides Shop/Entity.cs::IPriced.Price
        Shop/Order.cs::Order.Save overrides Shop/Entity.cs::Entity.Save
        Web/Api/Checkout.cs imports Shop/Extras.cs::More
        Web/Api/Checkout.cs imports Shop/Entity.cs::Cache#2
    """)
    assert edges(SHOP, "uses") >= lines("""
        Shop/Order.cs::Order.Customer uses Shop/Entity.cs::Customer
        Shop/Order.cs::Order.Save uses Shop/Order.cs::Order.Customer
        Shop/Order.cs::Line.Cost uses Shop/Order.cs::Line.Count
    """)


@pytest.mark.parametrize(
    "sources",
    [
        ("using B; using A;\nnamespace N { class C {} }", "using A;\nusing B;\n\nnamespace N;\n/// Doc\nclass C { }"),
        ("class C { static public int A; }", "class C {\n#region R\npublic static int A;\n#endregion\n}"),
        ("var a = new A() { B = 0xff, C = [1, 2] };", "var a = new A\n{\nB = 0xFF,\nC = [1, 2,],\n};"),
        ("if (a) b(); else if (c) d();", "if (a) { b(); } else if (c) { d(); }"),
        ("x = a + (b * c);", "x = (a + b * c);"),
        ("#if A\nusing B;\n#endif\nusing C;", "using C;\n#if A\nusing B;\n#endif"),
        ("[A, B()] class C {}", "[A]\n[B]\nclass C {}"),
        ('x = $"""\n  a {b+1}\n   c\n  """;', 'x = $"""\n    a {b + 1}\n     c\n    """;'),
        ("#if A&&B // why\nf();\n#endif", "  #if A && B\nf();\n  #endif"),
    ],
)
def test_a_formatter_changes_nothing(sources):
    assert count_prints("a.cs", sources) == 1


@pytest.mark.parametrize(
    "sources",
    [
        ('x = "a b";', 'x = "a  b";', 'x = @"a b";', 'x = @"a  b";', 'x = $"a {b}";', 'x = $"a  {b}";'),
        ('x = $"{a:d M}";', 'x = $"{a:d  M}";', "x = ' ';", "x = '\t';"),
        ('x = """\n a\n """;', 'x = """\n  a\n """;'),
        ("x = (a + b) * c;", "x = a + b * c;", "x = (a ?? b).c;", "x = a ?? b.c;", "x = (a?.b).c;", "x = a?.b.c;"),
        ("x = ((A)b).c;", "x = (A)b.c;", "x = (await a).b;", "x = await a.b;", "x = a - (b - c);", "x = a - b - c;"),
        ("if (a) { b(); c(); }", "if (a) b(); c();"),
        ("x = a is not (1 or 2);", "x = a is not 1 or 2;"),
        ("#if A\nusing B;\n#endif\nusing C;", "#if A\nusing B;\nusing C;\n#endif"),
        ("int[,] a;", "int[] a;"),
        ("f();", "#if A\nf();\n#endif", "#if B\nf();\n#endif", "#if A\n#else\nf();\n#endif"),
    ],
)
def test_a_change_shows(sources):
    assert count_prints("a.cs", sources) == len(sources)


def test_one_field_is_not_changed_by_its_neighbour():
    assert changed("a.cs", "class A { int a = 1, b = 2; }", "class A { int a = 1, b = 3; }") == {"A", "A.b"}


def test_half_written_files_are_read():
    assert half_written(SHOP, 25)
