"""One module a language, loaded by its name when a file of it is first read.

Each has four names: DEFINITIONS (what it defines), SPELLING (the tokens that a fingerprint covers), READER (what a file
refers to) and LINKING (what those names mean in a project).
"""
