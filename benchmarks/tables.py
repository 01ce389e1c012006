"""The tables in the docs that scripts write, each between `<!-- table: name -->` and its end."""

import sys
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def publish_table(page, name, header, rows, note=""):
    """Print a table, and with --write put it in docs/`page`."""
    publish_text(page, name, "\n\n".join(filter(None, [markdown(header, rows), note])))


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def publish_text(page, name, text):
    """Print `text`, and with --write put it in place of the table `name`."""
    print(f"\n{text}\n", flush=True)
    if "--write" in sys.argv:
        before, _, after = _around(page, name)
        (DOCS / page).write_text(f"{before}\n{text}\n\n{after}", "utf-8")


def read_table(page, name):
    """The further cells of each row of a published table, by its first."""
    lines = [line for line in _around(page, name)[1].splitlines() if line.startswith("|")]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]
    return {first: rest for first, *rest in rows}


def label(model):
    """A model's name in a table."""
    return {"centre-baseline": "*centre baseline*", "human": "*humans*"}.get(model, f"`{model}`")


def _around(page, name):
    before, opening, rest = (DOCS / page).read_text("utf-8").partition(f"<!-- table: {name} -->")
    if not opening:
        sys.exit(f"{page} has no table {name}")
    table, end, after = rest.partition("<!-- end -->")
    return before + opening, table, end + after
