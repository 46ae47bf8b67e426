"""How a service and its rollout look, in a notebook or on a terminal."""

import logging
import shutil
import sys
import time
from collections.abc import Iterable
from html import escape
from typing import Any

log = logging.getLogger("salver")


def table(rows: Iterable[tuple[str, object]]) -> str:
    cells = (
        f'<tr><th style="text-align:left">{escape(name)}</th><td style="text-align:left">{escape(str(value))}</td></tr>'
        for name, value in rows
        if value not in (None, "")
    )
    return f"<table>{''.join(cells)}</table>"


def lines(rows: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"{name}: {printable(text)}" for name, text in rows if text)


def safe_to_show(uri: str | None) -> str | None:
    """Notebooks are shared, so a URI that may hold credentials is left out."""
    return None if uri and ("@" in uri or "?" in uri) else uri


def in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def say(message: str, *, shown: bool) -> None:
    """Log a message, and print it as a permanent line on a terminal or in a notebook."""
    log.info("%s", line := printable(message))
    if shown and in_notebook():
        print(line)
    elif shown and on_terminal():
        print(line, file=sys.stderr)


class Progress:
    """One line that is rewritten, on a terminal or in a notebook. Elsewhere it goes to the logger "salver"."""

    def __init__(self, name: str, shown: bool) -> None:
        self.name, self.start, self.last = name, time.monotonic(), ""
        self.notebook = shown and in_notebook()
        self.terminal = shown and not self.notebook and on_terminal()
        self.handle: Any = None

    def show(self, message: str) -> None:
        if message == self.last:
            return
        self.last = message
        line = f"{self.name} [{time.monotonic() - self.start:.0f} s] {printable(message)}"
        log.info("%s", line)
        if self.terminal:
            print("\r\x1b[K" + line[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True)
        elif self.handle:
            self.handle.update({"text/plain": line}, raw=True)
        elif self.notebook:
            self.handle = sys.modules["IPython"].display.display({"text/plain": line}, raw=True, display_id=True)

    def close(self) -> None:
        if self.terminal and self.last:
            print(file=sys.stderr)
