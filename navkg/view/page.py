"""Put the page together from its parts, under a policy that lets nothing else run or load."""

import html
import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from string import Template
from urllib.parse import quote

from navkg.model import Note
from navkg.view.data import ViewData
from navkg.view.payload import data_blocks

_STYLES = "theme shell parts overview results note graph"
# One scope, in this order: a file's top level may use only what the files before it define.
_SCRIPTS = (
    "dom data routes place parts words question scoring search excerpts markdown attention overview health results "
    "note graph-canvas graph-neighbours graph-layout graph-concepts graph-page keys main"
)
_LIBRARIES = {
    "cytoscape": "cytoscape.min.js",
    "markdown-it": "markdown-it.umd.min.js",
    "snowball": "base-stemmer.js english-stemmer.js",
}


def page(data: ViewData) -> str:
    style = "\n".join(_part(f"css/{name}.css") for name in _STYLES.split())
    own = "\n".join(_part(f"js/{name}.js") for name in _SCRIPTS.split())
    # Cytoscape is slow to start, so it comes last and the first paint needn't wait for it.
    scripts = [*map(_library, ("markdown-it", "snowball")), f'(() => {{\n"use strict";\n{own}}})();']
    scripts.append(_library("cytoscape"))
    # After `<!--` in a script, HTML may overlook its end tag. `\x3C` means the same in a string or a pattern.
    scripts = [re.sub(r"(?i)<(?=!--|/script)", r"\\x3C", script) for script in scripts]
    policy = (
        f"default-src 'none'; script-src {' '.join(map(_hash, scripts))}; style-src {_hash(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    index, details = data_blocks(data)
    return Template(_part("page.html")).substitute(
        policy=policy,
        title=html.escape(data.name),
        style=style,
        index=index,
        scripts="\n".join(f"<script>{script}</script>" for script in scripts),
        details=details,
    )


def address(path: str, note: Note | None) -> str:
    """The address of a saved page, or of one note in it. js/routes.js reads it."""
    page = Path(path).as_uri()
    return f"{page}#/{'concept' if note.kind == 'concept' else 'note'}/{quote(note.id, safe='')}" if note else page


def _part(name: str) -> str:
    return files("navkg.view").joinpath(name).read_text(encoding="utf-8")


def _library(name: str) -> str:
    code = "\n".join(_part(f"vendor/{file}") for file in _LIBRARIES[name].split())
    code = re.sub(r"//# sourceMappingURL=\S+\s*$", "", code)
    return f"/* {name}\n\n{_part(f'vendor/{name}.LICENSE')}*/\n{code}"


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
