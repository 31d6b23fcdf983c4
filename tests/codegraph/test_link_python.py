from tests.codegraph.projects import edges, graph_of, lines


def test_imports_of_every_form():
    files = {
        "src/shop/__init__.py": "from .cart import Cart as Basket\nfrom . import pay",
        "src/shop/cart.py": "class Cart: ...",
        "src/shop/pay.py": "import json\ndef charge(): ...",
        "src/shop/json.py": "",
        "src/shop/web/view.py": """
            import shop.pay
            import shop.pay as p
            from .. import Basket, cart
            from ..pay import *
            def one(): shop.pay.charge()
            def two(): p.charge()
            def three(): charge()
            def four(): Basket(), cart.Cart()
        """,
    }
    assert edges(files, "calls", "imports") == lines("""
        src/shop/__init__.py imports src/shop/cart.py
        src/shop/__init__.py imports src/shop/cart.py::Cart
        src/shop/__init__.py imports src/shop/pay.py
        src/shop/web/view.py imports src/shop/__init__.py
        src/shop/web/view.py imports src/shop/cart.py
        src/shop/web/view.py imports src/shop/cart.py::Cart
        src/shop/web/view.py imports src/shop/pay.py
        src/shop/web/view.py::one calls src/shop/pay.py::charge
        src/shop/web/view.py::two calls src/shop/pay.py::charge
        src/shop/web/view.py::three calls src/shop/pay.py::charge
        src/shop/web/view.py::four calls src/shop/cart.py::Cart
    """)


def test_the_nearest_scope_wins_and_namesakes_stay_apart():
    files = {
        "other.py": "def save(): ...",
        "a.py": """
            def save(): ...
            def plain(): save()
            def parameter(save): save()
            def local():
                save = print
                save()
            def loop(): return [save() for save in ()]
            def nested():
                def save(): ...
                save()
            class A:
                def save(self): save()
            # save()
            text = "save()"
        """,
    }
    assert edges(files, "calls") == lines("""
        a.py::plain calls a.py::save
        a.py::nested calls a.py::nested.save
        a.py::A.save calls a.py::save
    """)


def test_methods_through_self_bases_fields_and_annotations():
    code = """
        class Base:
            def run(self): ...
        class Left(Base): ...
        class Right(Base):
            def run(self): super().run()
        class Both(Left, Right):
            def __init__(self, spare: "Base | None"):
                self.right = Right()
                self.spare = spare
            def inherited(self): self.run()
            def field(self): self.right.run()
            def annotated(self): self.spare.run()
        def make() -> list[Right]: ...
        def returned():
            for each in make(): each.run()
    """
    assert edges({"a.py": code}, "calls", "extends", "overrides") == lines("""
        a.py::Left extends a.py::Base
        a.py::Right extends a.py::Base
        a.py::Both extends a.py::Left
        a.py::Both extends a.py::Right
        a.py::Right.run overrides a.py::Base.run
        a.py::Right.run calls a.py::Base.run
        a.py::Both.__init__ calls a.py::Right
        a.py::Both.inherited calls a.py::Right.run
        a.py::Both.field calls a.py::Right.run
        a.py::Both.annotated calls a.py::Base.run
        a.py::returned calls a.py::make
        a.py::returned calls a.py::Right.run
    """)


def test_what_is_not_known_is_a_guess():
    code = """
        import requests
        class A:
            def flush(self): ...
            def get(self): ...
        if x:
            def twin(): ...
        else:
            def twin(): ...
        def f(thing): thing.flush(), thing.get(), twin()
        def g(): requests.flush()
    """
    assert edges({"a.py": code}, "calls") == lines("""
        a.py::f calls? a.py::A.flush
        a.py::f calls? a.py::twin
        a.py::f calls? a.py::twin#2
    """)


def test_decorators_and_overloads():
    code = """
        def cached(f): ...
        @overload
        def f(a: int): ...
        @cached
        def f(a): ...
        def g(): f(1)
    """
    assert edges({"a.py": code}, "calls") == {"a.py::f calls a.py::cached", "a.py::g calls a.py::f"}


def test_cycles_and_long_chains_end():
    files = {
        "a.py": "from b import *\nfrom b import x\nclass A(B): ...\nclass B(A): ...\nA().m(); x(); y()",
        "b.py": "from a import *\nfrom a import x",
        "c.py": "".join(f"class C{n}(C{n + 1}): ...\nv{n} = v{n + 1}\n" for n in range(1500)) + "C0().m(); v0()",
    }
    assert len(graph_of(files).nodes) == 3005
