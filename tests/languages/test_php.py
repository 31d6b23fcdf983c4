from textwrap import dedent

import pytest

from navkg.symbols.grammars import parse
from navkg.symbols.read import file_fingerprint, symbols
from tests.codegraph.projects import edges, lines

SHOP = {
    "composer.json": r'{"require": {"php": "8", "psr/log": "3"}, "autoload": {"psr-4": {"Shop\\": "src/"}}}',
    "src/Store.php": "<?php namespace Shop; interface Store { function save(); }",
    "src/Logs.php": "<?php namespace Shop; trait Logs { function log() {} }",
    "src/Model/Base.php": "<?php namespace Shop\\Model; class Base { function save() {} function lines() {} }",
    "src/Model/Order.php": r"""<?php
        namespace Shop\Model;
        use Shop\{Logs, Store as Saves};
        class Order extends Base implements Saves {
            use Logs;
            private $lines;
            static function make(): static { return new static(); }
            function save() { parent::save(); $this->log(); $this->lines(); }
        }
    """,
    "old/Order.php": "<?php namespace Shop\\Model; class Order { static function make() {} }",
    "helpers.php": "<?php function total() {}",
    "old/Checkout.php": r"""<?php
        namespace Shop\Web;
        use Shop\Model;
        use Vendor\Str;
        require_once dirname(__DIR__) . '/helpers.php';
        class Checkout {
            private $store;
            function __construct(private Model\Base $base, \Shop\Store $store) { $this->store = $store; }
            /** @param Model\Order[] $orders */
            function run(array $orders, $other) {
                foreach ($orders as $order) { $order->log(); }
                Model\Order::make()->save();
                $this->base?->lines();
                $this->store->save();
                total();
                Str::log();
            }
            function guess($other) { $other->log(); return [Model\Base::class, 'save']; }
            function anonymous() { return new class { function go() { $this->guess(); } }; }
        }
    """,
}


def test_definitions():
    source = r"""<?php
        namespace A\B;
        const LIMIT = 1;
        define('DEBUG', true);
        function helper() {}
        trait T { public $a = 1, $b; }
        enum Suit: string { case Hearts = 'h'; const X = 1, Y = 2; public function label() {} }
    """
    assert {each.name: each.kind for each in symbols("a.php", dedent(source).encode())} == {
        "helper": "function",
        "T": "interface",
        "Suit": "enum",
        "Suit.label": "method",
        **dict.fromkeys(("LIMIT", "DEBUG", "T.a", "T.b", "Suit.Hearts", "Suit.X", "Suit.Y"), "variable"),
    }


def test_calls_and_inheritance():
    found = edges(SHOP, "calls", "extends", "implements")
    assert {" ".join(part.rpartition("::")[2] for part in edge.split()) for edge in found} == lines("""
        Order extends Base
        Order extends Logs
        Order implements Store
        Order.make calls Order
        Order.save calls Base.save
        Order.save calls Logs.log
        Order.save calls Base.lines
        Checkout.run calls Logs.log
        Checkout.run calls Order.make
        Checkout.run calls Order.save
        Checkout.run calls Base.lines
        Checkout.run calls Store.save
        Checkout.run calls total
        Checkout.guess calls? Logs.log
        Checkout.guess calls Base.save
        Checkout.anonymous.go calls? Checkout.guess
    """)


def test_psr4_chooses_among_classes_of_one_name():
    assert not [edge for edge in edges(SHOP, "calls", "uses") if "old/Order.php" in edge]
    without = {path: text for path, text in SHOP.items() if path != "composer.json"}
    assert "old/Checkout.php::Checkout.run uses old/Order.php::Order" in edges(without, "uses")


def test_imports_and_packages():
    assert edges(SHOP, "imports", "depends-on") == lines("""
        composer.json depends-on package:psr/log
        old/Checkout.php imports helpers.php
        src/Model/Order.php imports src/Logs.php
        src/Model/Order.php imports src/Logs.php::Logs
        src/Model/Order.php imports src/Store.php
        src/Model/Order.php imports src/Store.php::Store
    """)


def prints(*sources):
    encoded = [f"<?php\n{source}".encode() for source in sources]
    assert not any(parse("php", source).has_error for source in encoded)
    return {file_fingerprint("a.php", source) for source in encoded}


@pytest.mark.parametrize(
    "sources",
    [
        ("$a = array(1, 2,); # why", "/** why */ $a = [1, 2];\n?>\n"),
        ("list($a) = $b;", "[$a] = $b;"),
        ("IF ($a <> NULL) f(); ELSE IF (TRUE) g();", "if ($a != null) { f(); } elseif (true) { g(); }"),
        ("class A { static public function f() {} var $a; }", "class A { static function f() {} public $a; }"),
        ("use B; use \\A;", "use A; use B;"),
        ("class A { use B, C; }", "class A { use B; use C; }"),
        ("$a = new A;", "$a = (new A());"),
        ("$a = (integer) $b;", "$a = (int)$b;"),
        ("$a = 'it\\'s $b';", '$a = "it\'s \\$b";'),
        ('$a = "x $b";', '$a = "x {$b}";'),
        ("$a = <<<A\nx $b\n y\nA;", "$a = <<<B\n    x $b\n     y\n    B;"),
        ("$a = <<<'A'\nx\n y\nA;", "$a = <<<'A'\n    x\n     y\n    A;"),
    ],
)
def test_a_formatter_changes_nothing(sources):
    assert len(prints(*sources)) == 1


@pytest.mark.parametrize(
    "sources",
    [
        ("$a = 'x  y';", "$a = 'x y';", "$a = '$b';", '$a = "$b";', "$a = '\\n';", '$a = "\\n";', "$a = `x y`;"),
        ("$a = <<<A\nx\n y\nA;", "$a = <<<A\nx\ny\nA;", "$a = <<<A\nx\nz\nA;"),
        ("$a = <<<'A'\nx\n y\nA;", "$a = <<<'A'\nx\ny\nA;", "$a = <<<'A'\nx\nz\nA;"),
        ('$a = "$b->c";', '$a = "{$b}->c";'),
        ("class A { private $a; }", "class A { public $a; }", "class A { static $a; }"),
        ("($a->b)();", "$a->b();", "$a?->b();"),
        ("$a = !($b && $c);", "$a = !$b && $c;"),
        ("if ($a) f(); g();", "if ($a) { f(); g(); }"),
        ("use A as B;", "use A\\B;", "use function A\\B;"),
        ("function &f() {}", "function f() {}"),
        ("?><b>a</b>", "?><b>b</b>"),
    ],
)
def test_a_change_shows(sources):
    assert len(prints(*sources)) == len(sources)
