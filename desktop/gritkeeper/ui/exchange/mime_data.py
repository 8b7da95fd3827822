"""Finds the files and the text in what the GM has pasted or dropped."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeData


class Pasted(NamedTuple):
    """It has only the best of what was offered: the files, or else the plain text, or else the HTML."""

    files: tuple[Path, ...] = ()
    text: str = ""
    is_html: bool = False


def local_files(data: QMimeData) -> tuple[Path, ...]:
    return tuple(Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile())


def read_pasted(data: QMimeData | None) -> Pasted:
    if data is None:
        return Pasted()
    if files := local_files(data):  # a file manager offers their paths as text too
        return Pasted(files)
    if (text := data.text()).strip():
        return Pasted(text=text)
    return Pasted(text=html, is_html=True) if (html := data.html()).strip() else Pasted()
