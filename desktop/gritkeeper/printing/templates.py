"""Renders the Jinja templates in `resources/print` into the HTML that Qt's rich text understands."""

import re
from base64 import b64encode
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape
from PySide6.QtCore import QBuffer, QByteArray, Qt
from PySide6.QtGui import QImageReader

from gritkeeper.bundled import resource
from gritkeeper.domain.views.emphasis import emphasised_runs
from gritkeeper.printing.colours import PAPER_COLOURS
from gritkeeper.printing.portraits import portrait_to_show

_BOXES = re.compile("[■□]+")


class InlineImage(NamedTuple):
    source: str  # a `data:` URL
    width: int
    height: int


def inline_image(stored: bytes | None, max_side: int) -> InlineImage | None:
    image_bytes, buffer = portrait_to_show(stored) if stored else b"", QBuffer()
    buffer.setData(QByteArray(image_bytes))
    if not image_bytes or (size := QImageReader(buffer).size()).isEmpty():
        return None
    size = size.scaled(max_side, max_side, Qt.AspectRatioMode.KeepAspectRatio)
    return InlineImage(f"data:image;base64,{b64encode(image_bytes).decode()}", size.width(), size.height())


def _emphasis(text: str) -> Markup:
    parts = []
    for run in emphasised_runs(text):
        part = Markup("<i>{}</i>").format(run.text) if run.italic else escape(run.text)
        parts.append(Markup("<b>{}</b>").format(part) if run.bold else part)
    return Markup().join(parts)


def _boxes(text: str) -> Markup:
    """Make the text's tick boxes large enough for a pencil."""
    return Markup(_BOXES.sub(r"<big>\g<0></big>", str(escape(text))))


@cache
def _environment() -> Environment:
    # Autoescape keeps users' text as text, and so no image or link can get in either.
    loader = FileSystemLoader(resource("print"))
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=False)
    environment.filters |= {"emphasis": _emphasis, "boxes": _boxes}
    environment.globals["paper"] = PAPER_COLOURS
    return environment


def load_template(template: str) -> Template:
    return _environment().get_template(f"{template}.html")


def render(template: str, **values: object) -> str:
    return load_template(template).render(values)
