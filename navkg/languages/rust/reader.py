"""Rust's modules, `use` trees, impl blocks and calls, those in a macro's arguments included."""

import re
from typing import ClassVar

from tree_sitter import Node

from navkg.codegraph.facts import CALL, INSTANCE, RESULT, STAR, UNKNOWN, UNWRAP, VALUE
from navkg.codegraph.readers.reader import Reader
from navkg.symbols.grammars import named

_THIS_MODULE = "mod"  # stands for the `self` of `self::f`, which isn't the `self` of `self.f`
_OPENS = re.compile(r"\.(?:unwrap|expect|unwrap_or|unwrap_or_else|unwrap_or_default)\.\(\)")
_KEEPS = re.compile(r"\.(?:clone|iter|iter_mut|into_iter|as_ref|as_mut|borrow|borrow_mut|map_err)\.\(\)")
_PATH_PARTS = frozenset({"identifier", "self", "super", "crate", "::", "."})


class RustReader(Reader):
    LAMBDAS = frozenset({"closure_expression", "match_arm"})
    NAMES: ClassVar = frozenset({"identifier", "self"})
    MEMBERS: ClassVar = {"field_expression": ("value", "field")}
    STEPS: ClassVar = {
        "call_expression": ("function", CALL),
        "generic_function": ("function", ""),
        "reference_expression": ("value", ""),
        **dict.fromkeys(("try_expression", "index_expression"), ("", UNWRAP)),
        **dict.fromkeys(("await_expression", "parenthesized_expression", "unary_expression"), ("", "")),
    }
    LITERALS = frozenset({"string_literal", "integer_literal", "array_expression", "range_expression"})
    TYPE_NOISE = re.compile(r"^(?:[&\s]|'\w+,?|(?:mut|dyn|impl)\s)+")
    CONTAINERS = frozenset({"Option", "Result", "Vec", "VecDeque"})
    POINTERS = frozenset({"Box", "Rc", "Arc", "RefCell"})
    ENVIRONMENT = re.compile(rb'\b(?:env::var(?:_os)?|(?:option_)?env!)\(\s*"(\w+)"')

    def __init__(self, grammar: str, source: bytes) -> None:
        super().__init__(grammar, source)
        self.bind(_THIS_MODULE, "#0")

    def home(self) -> int:
        """An item is visible before the `let`s above it too."""
        return self.named_scope()

    def expression(self, node: Node | None) -> str:
        return _KEEPS.sub("", _OPENS.sub(f".{UNWRAP}", super().expression(node)))

    def special(self, node: Node, node_type: str) -> str | None:
        if node_type == "scoped_identifier":
            return self._path(self.text(node))
        if node_type == "struct_expression":
            return f"{self._path(self.field(node, 'name'))}.{INSTANCE}"
        return None

    @staticmethod
    def _path(written: str) -> str:
        written = re.sub(r"(?:::)?<(?:.*>|.*)|\s", "", written.removeprefix("::"))
        steps = re.sub(r"^self(?=::|$)", _THIS_MODULE, written).split("::")
        return ".".join([steps[0] or UNKNOWN, *steps[1:]])

    def on_call_expression(self, node: Node) -> None:
        self.call(node.child_by_field_name("function"))

    def on_struct_expression(self, node: Node) -> None:
        self.typed(node.child_by_field_name("name"))

    def on_macro_invocation(self, node: Node) -> None:
        self.refer("calls", self._path(self.field(node, "macro")), node)

    def on_token_tree(self, node: Node) -> None:
        """Tokens aren't parsed, but a path before a parenthesis is a call."""
        if node.parent and node.parent.type == "attribute":
            return
        path = ""
        for token in node.children:
            if token.type in _PATH_PARTS:
                written = self.text(token)
                path = path + written if written in ("::", ".") or path.endswith(("::", ".")) else written
                continue
            if path and token.type == "token_tree" and self.source[token.start_byte] == ord("("):
                self.refer("calls", self._path(UNKNOWN + path if path[0] == "." else path), token)
            path = ""

    def on_mod_item(self, node: Node) -> None:
        if self.made:
            self.bind(_THIS_MODULE, f"#{self.scope}")
            self.bind("super", f"#{self.parent_of(self.scope)}")
        else:
            name = self.field(node, "name")
            inside = self.facts.scopes[self.scope][0].replace(".", "/")
            self.refer("imports", module := self.module(f"./{inside}/{name}"), node)
            self.bind(name, module)

    def on_use_declaration(self, node: Node) -> None:
        pending = [("", node.child_by_field_name("argument"))]
        while pending:
            prefix, tree = pending.pop()
            if tree is None:
                continue
            if tree.type == "use_list":
                pending += ((prefix, item) for item in named(tree))
            elif tree.type == "scoped_use_list":
                pending.append((f"{prefix}{self.field(tree, 'path')}::", tree.child_by_field_name("list")))
            else:
                written = self.field(tree, "path") if tree.type == "use_as_clause" else self.text(tree)
                *steps, last = self._path(prefix + written).split(".")
                path = ".".join(steps if steps and last in ("self", STAR) else [*steps, last])
                self.refer("imports", path, tree)
                self.bind(self.field(tree, "alias") or (STAR if last == STAR else path.rpartition(".")[2]), path)

    def on_extern_crate_declaration(self, node: Node) -> None:
        self.refer("imports", crate := self.module(self.field(node, "name")), node)
        if alias := self.field(node, "alias"):
            self.bind(alias, crate)

    def on_impl_item(self, node: Node) -> None:
        self.bind(VALUE, self.type_name(node.child_by_field_name("type")))
        if trait := node.child_by_field_name("trait"):
            self.refer("implements", self.type_name(trait), trait)

    def on_trait_item(self, node: Node) -> None:
        for bound in named(node.child_by_field_name("bounds")):
            self.refer("extends", self.type_name(bound), bound)

    def on_type_item(self, node: Node) -> None:
        if self.made:
            self.bind(VALUE, self.type_name(node.child_by_field_name("type")))

    def on_function_item(self, node: Node) -> None:
        if self.kind_of(self.scope) == "method":
            self.bind("Self", f"#{self.parent_of(self.scope)}")
            self.bind("self", f"#{self.parent_of(self.scope)}.{INSTANCE}")
        if returned := node.child_by_field_name("return_type"):
            self.bind(RESULT, self.typed(returned))

    on_function_signature_item = on_function_item

    def on_const_item(self, node: Node) -> None:
        self.bind(VALUE, self.typed(node.child_by_field_name("type")))

    on_static_item = on_const_item

    def on_field_declaration(self, node: Node) -> None:
        self.bind(self.field(node, "name"), self.typed(node.child_by_field_name("type")))

    def on_parameter(self, node: Node, scope: int | None = None) -> None:
        declared = node.child_by_field_name("type")
        value = self.typed(declared) if declared else self.expression(node.child_by_field_name("value"))
        self._bind_pattern(node.child_by_field_name("pattern"), value, scope)

    def on_let_declaration(self, node: Node) -> None:
        self.on_parameter(node, self.scope_after(node))

    def on_let_condition(self, node: Node) -> None:
        owner = node.parent.parent if node.parent and node.parent.type == "let_chain" else node.parent
        if owner and owner.type == "match_pattern":  # a guard
            owner = owner.parent
        self.on_parameter(node, self.scope_after(node, owner and (owner.child_by_field_name("consequence") or owner)))

    def on_for_expression(self, node: Node) -> None:
        if value := node.child_by_field_name("value"):
            self._bind_pattern(node.child_by_field_name("pattern"), self.element(value), self.scope_after(value))

    def on_match_arm(self, node: Node) -> None:
        pattern = node.child_by_field_name("pattern")
        self._bind_pattern(pattern.child(0) if pattern and pattern.child_count else None, UNKNOWN)

    def on_closure_parameters(self, node: Node) -> None:
        for parameter in named(node):
            if parameter.type != "parameter":
                self._bind_pattern(parameter, UNKNOWN)

    def _bind_pattern(self, pattern: Node | None, value: str, scope: int | None = None) -> None:
        written = self.text(pattern)
        if match := re.fullmatch(r"(?:(Some|Ok)\()?(?:ref |mut |&)*([a-z_]\w*)\)?", written):
            self.bind(match[2], f"{value}.{UNWRAP}" if match[1] else value, scope)
        else:
            for name in re.findall(r"(?<![\w:])[a-z_]\w*\b(?!\s*[:(!])", written):
                self.bind(name, UNKNOWN, scope)


READER = RustReader
