"""How a service looks in a notebook."""

from collections.abc import Iterable
from html import escape


def table(rows: Iterable[tuple[str, object]]) -> str:
    cells = (
        f'<tr><th style="text-align:left">{escape(name)}</th><td style="text-align:left">{escape(str(value))}</td></tr>'
        for name, value in rows
        if value not in (None, "")
    )
    return f"<table>{''.join(cells)}</table>"


def safe_to_show(uri: str | None) -> str | None:
    """Notebooks are shared, so a URI that may hold credentials is left out."""
    return None if uri and ("@" in uri or "?" in uri) else uri
