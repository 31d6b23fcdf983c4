"""One module a language, loaded by its name when a file of it is first read.

Each has four names: DEFINITIONS (what it defines), SPELLING (the tokens that a fingerprint covers), READER (what a file
refers to) and LINKING (what those names mean in a project).

- DEFINITIONS: `symbols/definitions.py` describes the captures.
- SPELLING: the base in `symbols/fingerprint/spelling.py` leaves out spacing, comments and trailing commas. Add an
  `on_<node type>` method for each thing that the formatter changes, and for strings, whose spaces it would drop too. It
  drops all parentheses around an expression until it has a PRECEDENCE, or no GROUPS.
- READER: see `codegraph/readers/queries.py`. With no QUERY the graph has only the definitions, and the language belongs
  in WITHOUT_EDGES, so that `impact` gives no all-clear for it.
- LINKING: build on `Namespaces`, `FileScopes` or `Extensions` in `codegraph/link`.
- TREE, which is optional, parses a copy of the source in which what the grammar misreads is masked, and no byte or line
  moves. Fingerprints and the reader see the real text, but definitions take their names from the copy. Like a spelling,
  it can't change after its release.

Past about 300 lines a module becomes a package, with READER in `reader.py` and LINKING in `linking.py`. Its
`__init__.py` has all that a fingerprint needs, and imports neither.
"""
