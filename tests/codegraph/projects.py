"""Small projects to ask about, and their edges as plain text."""

import marshal
from textwrap import dedent

from navkg.codegraph.extract import read_facts
from navkg.codegraph.facts import Facts
from navkg.codegraph.link.linker import link


def graph_of(files, concepts=None):
    facts = {path: read_facts(path, dedent(text).encode()).dumps() for path, text in files.items()}
    return link({path: Facts.restore(marshal.loads(data)) for path, data in facts.items()}, "project", concepts or {})


def edges(files, *relations, concepts=None):
    """Each edge as `source relation target`, with a `?` after the relation of a guess."""
    graph = graph_of(files, concepts)
    return {
        f"{graph.nodes[source - 1][1]} {relation}{'?' * bool(guess)} {graph.nodes[target - 1][1]}"
        for source, target, relation, _, _, guess in graph.edges
        if relation in relations
    }


def lines(text):
    return {line.strip() for line in text.strip().splitlines()}
