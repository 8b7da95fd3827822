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
    def pages(size: QSizeF) -> Iterator[Page]:
        heading = render("heading", title=recap.title, subtitle="Recap")
        blocks = (render("recap", passage=passage) for passage in recap.passages)
        return in_columns(size, blocks, columns=1, font_size=_FONT_SIZE, gap=4, heading=heading)

    return Printout(recap.title, len(recap.passages), pages)
