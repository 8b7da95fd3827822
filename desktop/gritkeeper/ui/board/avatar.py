"""Paints a combatant's avatar: its portrait or its initials, in a shape and a colour that tell its side at a glance."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QTransform

from gritkeeper.domain.profile import Profile, Side
from gritkeeper.printing.portraits import portrait_to_show
from gritkeeper.ui.widgets.painting import draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import STRONG, faded

_COLOURS = {Side.PARTY: "armor_3", Side.ALLY: "health", Side.ENEMY: "harm", Side.HAZARD: "armor_2"}
_MAX_CACHED_PORTRAITS, _MAX_NUMBER_LENGTH = 512, 3
_squares: dict[tuple[str, int], QImage] = {}  # by a portrait's hash and the side in device pixels; null if unreadable

PortraitReader = Callable[[str], bytes | None]  # returns the stored picture that has a hash


class Avatar(NamedTuple):
    text: str
    side: Side
    is_boss: bool = False
    portrait: str = ""  # the picture's hash

    @classmethod
    def of(cls, profile: Profile) -> "Avatar":
        text = "!" if profile.side.is_hazard else _initials(profile.name)
        return cls(text, profile.side, profile.is_boss, profile.portrait)


def _initials(name: str) -> str:
    """Return "Ke" for Kestrel, "FS" for The Furnace Saint, and "G12" for Goblin 12."""
    words = ["".join(filter(str.isalnum, word)) for word in name.split() if word.lower() != "the"]
    first, *others = [word for word in words if word] or [name]
    if not others:
        return first[:2]
    last = others[-1]
    return first[0] + (last if last.isdigit() and len(last) <= _MAX_NUMBER_LENGTH else last[0])


def _square_portrait(hash_: str, side: int, read_portrait: PortraitReader) -> QImage:
    """Return the portrait, cropped to a square. A tall one keeps its top, where the face usually is."""
    if (hash_, side) not in _squares:
        if len(_squares) >= _MAX_CACHED_PORTRAITS:
            _squares.clear()
        if not (stored := read_portrait(hash_)):
            return QImage()
        image = QImage.fromData(portrait_to_show(stored))
        if not image.isNull():
            short = min(image.width(), image.height())
            image = image.copy((image.width() - short) // 2, (image.height() - short) // 6, short, short)
            image = image.scaled(side, side, mode=Qt.TransformationMode.SmoothTransformation)
        _squares[hash_, side] = image
    return _squares[hash_, side]


def draw_avatar(painter: QPainter, rect: QRect, avatar: Avatar, read_portrait: PortraitReader | None = None) -> None:
    """Paint a circle for a friend and a square for a foe. A boss has a ring, which reaches 3 pixels outside `rect`."""
    colour, radius = _COLOURS[avatar.side], rect.height() / (2 if avatar.side.is_friendly else 5)
    if avatar.is_boss:
        draw_box(painter, rect.adjusted(-3, -3, 3, 3), None, radius + 2, pen("guard_fill", 1.5))
    if avatar.portrait and read_portrait:
        ratio = painter.device().devicePixelRatioF()
        if not (square := _square_portrait(avatar.portrait, round(rect.height() * ratio), read_portrait)).isNull():
            brush = QBrush(square)
            brush.setTransform(QTransform(1 / ratio, 0, 0, 1 / ratio, rect.left(), rect.top()))
            draw_box(painter, rect, brush, radius, pen(colour, 1.5))
            return
    draw_box(painter, rect, faded(colour, 0.18), radius, None if avatar.side.is_hazard else pen(colour))
    size = max(12, rect.height() // 3) if rect.height() > 24 else 10
    while size > 7 and text_width(avatar.text, size, STRONG) > rect.width() - 4:
        size -= 1
    left = rect.left() + max(0, (rect.width() - text_width(avatar.text, size, STRONG) + 1) // 2)
    draw_text(painter, left, rect.center().y() + 1, rect.right() + 1, avatar.text, colour, size, STRONG)
