"""Rich text from the templates in `resources/print`."""

from base64 import b64encode
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PySide6.QtCore import QBuffer, QByteArray, Qt
from PySide6.QtGui import QImageReader

from gritkeeper.bundled import resource
from gritkeeper.printing.portraits import portrait_to_show


class Portrait(NamedTuple):
    source: str
    width: int
    height: int


def portrait(picture: bytes | None, side: int) -> Portrait | None:
    buffer = QBuffer()
    picture = portrait_to_show(picture) if picture else b""
    buffer.setData(QByteArray(picture))
    if not picture or (size := QImageReader(buffer).size()).isEmpty():
        return None
    size = size.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
    return Portrait(f"data:image;base64,{b64encode(picture).decode()}", size.width(), size.height())


@cache
def _environment() -> Environment:
    # Autoescape keeps users' text as text, and so no image or link can get in either.
    loader = FileSystemLoader(resource("print"))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=False)


def rendered(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.html").render(values)
