"""Code blocks and tables, as markdown writes them."""


def fenced(code: str) -> str:
    mark = "```"
    while mark in code and len(mark) < 20:
        mark += "`"
    return f"{mark}\n{code}\n{mark}"


def table(rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]) if rows else ""
