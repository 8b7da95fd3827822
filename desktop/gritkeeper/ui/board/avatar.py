"""Paints a combatant's avatar: its initials, in a shape and a colour that tell its side at a glance."""

from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from gritkeeper.domain.profile import Profile, Side
from gritkeeper.ui.widgets.painting import draw_box, draw_text, pen, text_width
from gritkeeper.ui.widgets.theme import STRONG, faded

_COLOURS = {Side.PARTY: "armor_3", Side.ALLY: "health", Side.ENEMY: "harm", Side.HAZARD: "armor_2"}


class Avatar(NamedTuple):
    text: str
    side: Side
    is_boss: bool = False

    @classmethod
    def of(cls, profile: Profile) -> "Avatar":
        words = [word for word in profile.name.split() if word.lower() != "the"] or [profile.name]
        initials = words[0][:2] if len(words) == 1 else words[0][0] + words[-1][0]
        return cls("!" if profile.side.is_hazard else initials, profile.side, profile.is_boss)


def draw_avatar(painter: QPainter, rect: QRect, avatar: Avatar) -> None:
    """Paint a circle for a friend and a square for a foe. A boss has a ring, which reaches 3 pixels outside `rect`."""
    colour, radius = _COLOURS[avatar.side], rect.height() / (2 if avatar.side.is_friendly else 5)
    draw_box(painter, rect, faded(colour, 0.18), radius, pen(colour))
    if avatar.is_boss:
        draw_box(painter, rect.adjusted(-3, -3, 3, 3), None, radius + 2, pen("guard_fill", 1.5))
    size = 12 if rect.height() > 24 else 10
    left = rect.left() + max(0, (rect.width() - text_width(avatar.text, size, STRONG) + 1) // 2)
    draw_text(painter, left, rect.center().y(), rect.right() + 1, avatar.text, "text", size, STRONG)
