"""Lays a recap out on paper."""

from collections.abc import Iterator

from PySide6.QtCore import QSizeF

from gritkeeper.domain.recap.model import Recap
from gritkeeper.printing.layout import in_columns
from gritkeeper.printing.pages import Page
from gritkeeper.printing.printouts import Printout
from gritkeeper.printing.templates import render

_FONT_SIZE = 15


def recap_printout(recap: Recap) -> Printout:
    blocks = [render("recap_figures", figures=recap.figures)] if recap.figures else []
    for heading, paragraphs in recap.passages:  # a heading shares a block, so that it never ends a page
        blocks += (render("recap", heading="" if n else heading, text=text) for n, text in enumerate(paragraphs))
    if recap.attackers:
        blocks.append(render("recap_attackers", rows=recap.chief_attackers))

    def pages(size: QSizeF) -> Iterator[Page]:
        subtitle = "Recap" if recap.for_players else "Recap for the GM. It may hold secrets."
        heading = render("heading", title=recap.title, subtitle=subtitle)
        return in_columns(size, blocks, columns=1, font_size=_FONT_SIZE, gap=8, heading=heading)

    return Printout(recap.title, len(blocks), pages)
