"""The language that a file's name tells, the code that an answer doesn't cover, and how to say so."""

from collections import Counter
from collections.abc import Mapping, Sequence

from navkg.codegraph.results import Unread

# Each with its suffixes, or with whole names where they start with a capital.
_PROGRAMS = (
    "Ada: adb ads, Apex: cls trigger, Assembly: asm s, Astro: astro, AWK: awk, Batch: bat cmd, Bats: bats, "
    "C: c, C or C++: h, "
    "C#: cs csx, C++: cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp, Clojure: clj cljs cljc, COBOL: cob cbl, "
    "CoffeeScript: coffee, Crystal: cr, CUDA: cu cuh, Cython: pyx pxd, D: d, Dart: dart, Elixir: ex exs, Elm: elm, "
    "Erlang: erl hrl, F#: fs fsi fsx, Fish: fish, Fortran: f f90 f95 f03, GDScript: gd, Gleam: gleam, Go: go, "
    "GraphQL: graphql gql, Groovy: groovy, Haskell: hs lhs, Haxe: hx, Java: java, JavaScript: js jsx mjs cjs, "
    "Jsonnet: jsonnet libsonnet, Julia: jl, Jupyter: ipynb, Kotlin: kt kts, Lean: lean, Lisp: lisp el scm rkt, "
    "Lua: lua luau, Mojo: mojo, Nim: nim, Nix: nix, Objective-C or MATLAB: m, Objective-C++: mm, OCaml: ml mli, "
    "Odin: odin, Pascal: pas, Perl: pl pm, PHP: php phtml, PowerShell: ps1 psm1, Prisma: prisma, "
    "Protocol Buffers: proto, PureScript: purs, Python: py pyi pyw, R: r rmd, Razor: cshtml razor, "
    "ReScript: res resi, Ruby: rb rake gemspec ru Gemfile Rakefile, Rust: rs, Scala: scala sc sbt, "
    "Shader: glsl hlsl wgsl vert frag, "
    "Shell: sh bash ksh, Solidity: sol, SQL: sql, Starlark: bzl, Svelte: svelte, Swift: swift, Tcl: tcl, "
    "Terraform: tf hcl, Thrift: thrift, TypeScript: ts tsx mts cts, Vala: vala, Verilog: v sv svh, VHDL: vhd vhdl, "
    "Vim script: vim, Visual Basic: vb vbs bas, Vue: vue, Yacc or Lex: y l, Zig: zig, Zsh: zsh"
)
# These use a program's definitions, and make none.
_OTHERS = (
    "CMake: cmake CMakeLists.txt, CSS: css scss sass less styl, Dockerfile: Dockerfile, EEx: eex heex leex, "
    "EJS: ejs, ERB: erb, Go template: tmpl gotmpl gohtml templ, Haml: haml, Handlebars: hbs handlebars mustache, "
    "HTML: html htm, Jinja: j2 jinja jinja2 njk, JSP: jsp, Liquid: liquid, Make: mk Makefile GNUmakefile, Pug: pug, "
    "Ruby template: jbuilder builder slim, Template: tpl ftl vm, Twig: twig, XAML: xaml axaml"
)
UNSUPPORTED, SYNTAX_ERRORS, DEFINITIONS_ONLY = "not supported", "syntax errors", "definitions only"
_IN_PART = (SYNTAX_ERRORS, DEFINITIONS_ONLY)
_MOST_NAMED = 12


def _table(text: str) -> dict[str, str]:
    entries = (entry.split(": ") for entry in text.split(", "))
    return {ending: language for language, endings in entries for ending in endings.split()}


_LANGUAGES = _table(f"{_PROGRAMS}, {_OTHERS}")
_DEFINING = frozenset(_table(_PROGRAMS).values())


def language_name(path: str) -> str | None:
    name = path.rpartition("/")[2]
    stem, dot, suffix = name.rpartition(".")
    return _LANGUAGES.get(suffix.lower() if dot and stem else "") or (None if name.islower() else _LANGUAGES.get(name))


def may_define(path: str) -> bool:
    return language_name(path) in _DEFINING


def by_language(reasons: Mapping[str, str]) -> tuple[Unread, ...]:
    """From the reason for each file. The most files first."""
    counts = Counter((language_name(path) or "Script", reason) for path, reason in reasons.items())
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return tuple(Unread(language=language, reason=reason, files=files) for (language, reason), files in ranked)


def sentences(unread: Sequence[Unread]) -> list[str]:
    lines = []
    for label, in_part in (("Not read", False), ("Read in part", True)):
        if named := [_counted(each) for each in unread if (each.reason in _IN_PART) == in_part]:
            more = f" and {len(named) - _MOST_NAMED} more" * (len(named) > _MOST_NAMED)
            lines.append(f"{label}: {', '.join(named[:_MOST_NAMED])}{more}")
    return lines


def explained(path: str, reason: str) -> str:
    """Why a file is not read, or not all of it, as a clause."""
    language = language_name(path)
    clauses = {
        UNSUPPORTED: f"navkg doesn't read {language or 'such files'}",
        DEFINITIONS_ONLY: f"navkg reads only definitions in {language or 'such files'}",
        SYNTAX_ERRORS: "the file has syntax errors",
    }
    return clauses.get(reason, f"the file is {reason}")


def _counted(unread: Unread) -> str:
    reason = "" if unread.reason == UNSUPPORTED else f", {unread.reason}"
    return f"{unread.language} ({unread.files:,} file{'s' * (unread.files != 1)}{reason})"
