"""The language that a file's name tells, whether or not navkg reads it."""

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
