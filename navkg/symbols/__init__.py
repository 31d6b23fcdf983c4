"""The symbols of a source file, read with tree-sitter, and their fingerprints."""
