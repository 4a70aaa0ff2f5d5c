"""The frame of a report: one HTML page that needs no other file and runs no script."""

from collections.abc import Mapping
from html import escape
from itertools import starmap
from pathlib import Path
from string import Template

LONGEST_LARGE_FIGURE = 13


def page(
    title: str, lead: str, figures: Mapping[str, str], sections: Mapping[str, str], style: str = ""
) -> str:
    """`sections` maps headings to HTML, and `style` is further CSS. All else is plain text."""
    template = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    html = Template(template).substitute(
        title=escape(title),
        style=style,
        lead=escape(lead),
        figures="".join(starmap(_card, figures.items())),
        sections="\n".join(starmap(_section, sections.items())),
    )
    return html.encode(errors="replace").decode()  # a file's name need not be valid Unicode


def _card(name: str, text: str) -> str:
    size = "long" if len(text) > LONGEST_LARGE_FIGURE else "short"
    return f'<div><dt>{escape(name)}</dt><dd class="{size}">{escape(text)}</dd></div>'


def _section(heading: str, html: str) -> str:
    return f"<section><h2>{escape(heading)}</h2>{html}</section>"
