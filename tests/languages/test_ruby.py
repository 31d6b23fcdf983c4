from textwrap import dedent

import pytest

from navkg.symbols.grammars import grammar_of, parse
from navkg.symbols.read import file_fingerprint, symbols
from tests.codegraph.projects import edges, lines

SHOP = {
    "app/models/order.rb": """
        class Order < ApplicationRecord
          include Billable
          belongs_to :buyer, class_name: "Shop::Customer"
          has_many :line_items
          before_save :check, if: :open?
          scope :recent, -> { all }
          LIMIT = 3
          def self.call = new.call
          def call = line_items.each { |item| item.price }
          def open? = buyer.active?
          def total(check) = check + LIMIT
          def save = super
          private def check; end
        end
    """,
    "app/models/application_record.rb": "class ApplicationRecord < ActiveRecord::Base\n def save; end\nend",
    "app/models/line_item.rb": "class LineItem\n attr_accessor :price\nend",
    "app/models/shop/customer.rb": "class Shop::Customer\n def active?; end\nend",
    "app/models/concerns/billable.rb": """
        module Billable
          class_methods do
            def unpaid; end
          end
          def bill = total(1)
        end
    """,
    "app/services/checkout.rb": """
        class Checkout
          def initialize
            @order = Order.find(1)
          end
          def run(other)
            @order.bill
            Order.recent.unpaid
            LineItem.new.price = 2
            other.open?
            Order.call
          end
        end
    """,
}


def names(source, path="a.rb"):
    return {each.name: each.kind for each in symbols(path, dedent(source).encode())}


def test_definitions():
    source = """
        module A::B
          Point = Struct.new(:x) do
            def norm; end
          end
          class C
            X, Y = 1, 2
            attr_reader :a, "b"
            attr_accessor :c
            delegate :name, to: :owner, prefix: true
            class << self
              def make; end
            end
            def C.other; end
            def []=(key, value); end
            alias put []=
          end
        end
        def helper; end
    """
    methods = ("a", "b", "c", "c=", "owner_name", "make", "other", "[]=", "put")
    assert names(source) == {
        "A.B": "module",
        "A.B.Point": "class",
        "A.B.Point.norm": "method",
        "A.B.C": "class",
        "A.B.C.X": "variable",
        "A.B.C.Y": "variable",
        **{f"A.B.C.{name}": "method" for name in methods},
        "helper": "function",
    }


def test_files_by_name_and_first_line():
    assert grammar_of("lib/Rakefile") == grammar_of("a.rake") == "ruby"
    assert grammar_of("bin/setup", b"#!/usr/bin/env -S ruby3.3 -w\n") == "ruby"
    assert grammar_of("bin/setup", b"#!/usr/bin/perl\n# ruby") is None


def test_a_rails_application_needs_no_require():
    found = {" ".join(part.rpartition("::")[2] for part in edge.split()) for edge in edges(SHOP, "calls", "extends")}
    assert found == lines("""
        Order extends ApplicationRecord
        Order extends Billable
        Order calls Order.check
        Order calls Order.open?
        Order.call calls Order
        Order.call calls Order.call#2
        Order.call#2 calls Order.line_items
        Order.call#2 calls LineItem.price
        Order.open? calls Order.buyer
        Order.open? calls Shop.Customer.active?
        Order.save calls ApplicationRecord.save
        Billable.bill calls? Order.total
        Checkout.run calls Billable.bill
        Checkout.run calls Order.recent
        Checkout.run calls Billable.unpaid
        Checkout.run calls LineItem
        Checkout.run calls LineItem.price=
        Checkout.run calls? Order.open?
        Checkout.run calls Order.call
    """)
    assert edges(SHOP, "uses") >= lines("""
        app/models/order.rb::Order.total uses app/models/order.rb::Order.LIMIT
        app/models/order.rb::Order.line_items uses app/models/line_item.rb::LineItem
        app/services/checkout.rb::Checkout.initialize uses app/models/order.rb::Order
    """)


def test_constants_are_found_as_ruby_nests_them():
    files = {
        "a/user.rb": "class User; end",
        "b/admin/user.rb": "module Admin\n class User; end\nend",
        "nested.rb": "module Admin\n class Nested\n  def a = User\n  def b = ::User\n end\nend",
        "compact.rb": "class Admin::Compact\n def a = User\nend",
    }
    assert edges(files, "uses") == lines("""
        nested.rb::Admin.Nested.a uses b/admin/user.rb::Admin.User
        nested.rb::Admin.Nested.b uses a/user.rb::User
        compact.rb::Admin.Compact.a uses a/user.rb::User
    """)


def test_a_reopened_class_is_one_and_lives_where_rails_would_load_it():
    files = {
        "config/patch.rb": "class LineItem\n def a = b\n def c; end\nend",
        "lib/line_item.rb": "class LineItem\n def b; end\nend",
        "main.rb": "LineItem.new.a",
    }
    assert edges(files, "calls") == lines("""
        config/patch.rb::LineItem.a calls lib/line_item.rb::LineItem.b
        main.rb calls lib/line_item.rb::LineItem
        main.rb calls config/patch.rb::LineItem.a
    """)


def test_a_variables_name_narrows_a_guess():
    files = {f"{name}.rb": f"class {name}\n def total; end\nend" for name in ("LineItem", "Cart", "Tax", "Fee")}
    files["a.rb"] = "class A\n def a(line_item) = line_item.total\n def b(x) = x.total\n def c = @cart.total\nend"
    assert edges(files, "calls") == lines("""
        a.rb::A.a calls? LineItem.rb::LineItem.total
        a.rb::A.c calls? Cart.rb::Cart.total
    """)


def test_a_class_method_overrides_only_a_class_method():
    source = "class A\n def a; end\n def b; end\nend\nclass B < A\n def self.a; end\n def b; end\nend"
    assert edges({"a.rb": source}, "overrides") == {"a.rb::B.b overrides a.rb::A.b"}


def test_gems():
    files = {"Gemfile": "gem 'rack', '~> 3'\n# gem 'old'", "config.ru": "require 'rack/lint'\nENV.fetch('PORT')"}
    assert edges(files, "depends-on", "imports", "reads") == lines("""
        Gemfile depends-on package:rack
        config.ru imports package:rack
        config.ru reads env:PORT
    """)


def test_an_attribute_is_guessed_only_if_its_name_says_something():
    source = "class A\n attr_reader :code, :tax_code\nend\ndef f(x) = [x.code, x.tax_code]"
    assert edges({"a.rb": source}, "calls") == {"a.rb::f calls? a.rb::A.tax_code"}


def test_requires():
    files = {
        "lib/shop/cart.rb": "require_relative 'order'\nrequire 'shop/tax'\nrequire 'json'\nautoload :A, 'shop/a'",
        **dict.fromkeys(("lib/shop/order.rb", "lib/shop/tax.rb", "lib/shop/json.rb", "lib/shop/a.rb"), ""),
    }
    assert edges(files, "imports") == {f"lib/shop/cart.rb imports lib/shop/{name}.rb" for name in ("order", "tax", "a")}


def prints(*sources):
    assert not any(parse("ruby", source.encode()).has_error for source in sources)
    return {file_fingerprint("a.rb", source.encode()) for source in sources}


@pytest.mark.parametrize(
    "sources",
    [
        ("def a()\n  b(1, 2,) # why\nend", "def a; b 1, 2; end", "def a = b(1, 2)"),
        ("x = {:a => 'b', 'c': d}", 'x = { a: "b", :"c" => d, }'),
        ("f(a: a)", "f(a:)"),
        ("a.each { |x| f(x) }", "a\n  .each do |x|\n  f x\nend"),
        ("b if a", "if (a) then b end", "if a\n  b\nend"),
        ("a ? b : c", "if a\n b\nelse\n c\nend"),
        ("%w[a b] + %i[c]", "['a', \"b\"] + [:c]"),
        ("x = 10000", "x = 10_000"),
        ("x = ->(a) { a }", "x = lambda do |a|\n a\nend"),
        ("x = /a\\/b/im", "x = %r{a/b}mi"),
        ("x = 'it\\'s #{a}'", 'x = "it\'s \\#{a}"', "x = %q(it's #{a})"),
        ("x = <<~A\n  b\n   c\nA\n", "x = <<~TEXT\n      b\n       c\n  TEXT\n"),
        ("x = a + (b * c)", "x = a + b * c"),
    ],
)
def test_a_formatter_changes_nothing(sources):
    assert len(prints(*sources)) == 1


@pytest.mark.parametrize(
    "sources",
    [
        ("x = 'a  b'", "x = 'a b'", "x = :'a b'", "x = `a b`", "x = /a b/", "x = /a  b/"),
        ("x = '#{a}'", 'x = "#{a}"', "x = '\\n'", 'x = "\\n"'),
        ("def a\n super\nend", "def a\n super()\nend"),
        ("b if a", "b unless a", "b while a"),
        ("if a\n b\nend\nc", "if a\n b\n c\nend"),
        ("x = (a + b) * c", "x = a + b * c", "x = (a + b).c", "x = a + b.c"),
        ("x = { a: 1 }", "x = { 'a' => 1 }", "x = { a => 1 }"),
        ("a.b", "a&.b"),
        ("f(g(a), b)", "f(g(a, b))"),
    ],
)
def test_a_change_shows(sources):
    assert len(prints(*sources)) == len(sources)


@pytest.mark.parametrize("source", ["SQL = <<~A.squish\n  {}\nA\n", "def a\n  run(<<~A, 1)\n  {}\n  A\nend\n"])
def test_a_heredoc_is_part_of_its_definition(source):
    before, after = (symbols("a.rb", source.format(text).encode())[0] for text in ("select 1", "select 2"))
    assert before.fingerprint != after.fingerprint
    assert before.end_line == source.count("\n")


def test_one_attribute_is_not_changed_by_its_neighbours():
    before, after = (symbols("a.rb", b"class A\n attr_reader %s\nend" % each)[1] for each in (b":a", b":a, :b"))
    assert before.fingerprint == after.fingerprint
