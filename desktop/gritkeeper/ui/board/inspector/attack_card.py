"""An attack as a full-width card, which the GM drags or clicks like any chip."""

from functools import partial

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.receipt import Phrase, Span
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.views import ability_text
from gritkeeper.ui.board.inspector.wrapping import SEPARATOR, separated, wrap_phrase
from gritkeeper.ui.board.tray.chips import Chip
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.widgets.labels import tooltip
from gritkeeper.ui.widgets.layouts import fix_height
from gritkeeper.ui.widgets.painting import draw_phrase, draw_text, phrase_width, text_width
from gritkeeper.ui.widgets.theme import COLOUR

_LEFT, _RIGHT, _PADDING = 24, 8, 5
_TITLE_SIZE, _TITLE_HEIGHT, _DETAIL_SIZE, _DETAIL_HEIGHT = 13, 17, 12, 15
_CHANCE_ROOM = 72  # it is kept free, so that no card moves from under the mouse when a chance appears
_SPENT_OPACITY = 0.62


def _details(attack: Attack, game_note: str) -> Phrase:
    """Return the small print. `game_note` has the fields that the game adds to an attack."""
    texts = [ability_text.describe_aim(attack), ability_text.describe_follow_ups(attack)]
    if attack.is_offensive:
        texts += game_note.split(SEPARATOR)
    elif attack.heals and not attack.gives_temp:
        texts.append("heals")
    texts += [ability_text.describe_uses(attack), ability_text.describe_cost(attack)]
    return separated(Span(ability_text.describe_trigger(attack), "guard"), *(Span(text, "muted") for text in texts))


class AttackCard(Chip):
    def __init__(self, tray: Tray, who: int, attack: Attack, game_note: str, uses: QWidget | None) -> None:
        name, result = ability_text.attack_title(attack), ability_text.describe_result(attack)
        make_action = partial(tray.builder.build_attack, who, attack)
        super().__init__(f"{name} {result}".strip(), make_action, partial(tray.type_attack, who, attack))
        self.attack, self.shortage, self.chance, self._chance_in_full = attack, "", "", ""
        self._title: Phrase = (Span(name, "strong" if attack.is_offensive else "health"), Span(f"  {result}"))
        self._details = _details(attack, game_note)
        self.small_print = "".join(span.text for span in self._details)
        self._title_lines: list[list[Span]] = []
        self._detail_lines: list[list[Span]] = []
        self._uses = uses
        self.has_room_for_chance = False
        if uses:
            uses.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._describe()

    def set_shortage(self, shortage: str) -> None:
        """Dim the card if there is a reason why the attack cannot be paid for. It can be used all the same."""
        if shortage != self.shortage:
            self.shortage = shortage
            self._describe()

    def set_chance(self, brief: str, in_full: str) -> None:
        if (brief, in_full) != (self.chance, self._chance_in_full):
            self.chance, self._chance_in_full = brief, in_full
            self._describe()

    def _describe(self) -> None:
        description = join_nonempty("\n", self.small_print, self.shortage, self._chance_in_full)
        self.setAccessibleDescription(description)
        self.setToolTip(tooltip(join_nonempty("\n", self.caption, description, "Drag it onto a row, or click it.")))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, _TITLE_HEIGHT + _DETAIL_HEIGHT + 2 * _PADDING)

    def resizeEvent(self, event: QResizeEvent) -> None:
        right = self.width() - _RIGHT
        width = title_width = right - _LEFT
        if self._uses:
            self._uses.adjustSize()
            self._uses.move(right - self._uses.width() + 2, 2)
            title_width -= self._uses.width() + 2
        self._title_lines = wrap_phrase(self._title, _TITLE_SIZE, title_width)
        lines = wrap_phrase(self._details, _DETAIL_SIZE, width) if self._details else []
        if self.has_room_for_chance and (not lines or phrase_width(lines[-1], _DETAIL_SIZE) > width - _CHANCE_ROOM):
            lines = wrap_phrase(self._details, _DETAIL_SIZE, width - _CHANCE_ROOM)
        self._detail_lines = lines
        fix_height(self, len(self._title_lines) * _TITLE_HEIGHT + len(lines) * _DETAIL_HEIGHT + 2 * _PADDING)

    def draw(self, painter: QPainter, rect: QRect) -> None:
        if self.shortage and not (self.underMouse() or self.hasFocus()):
            painter.setOpacity(_SPENT_OPACITY)
        self.draw_background(painter, rect)
        for dot in range(6):  # the grip
            painter.fillRect(10 + 4 * (dot % 2), rect.center().y() - 4 + 4 * (dot // 2), 2, 2, COLOUR["muted"])
        top, right, end = _PADDING, rect.right() - _RIGHT + 1, _LEFT
        for line in self._title_lines:
            title_right = self._uses.x() if self._uses else right
            draw_phrase(painter, _LEFT, top + _TITLE_HEIGHT // 2, title_right, line, _TITLE_SIZE)
            top += _TITLE_HEIGHT
        for line in self._detail_lines:
            end = draw_phrase(painter, _LEFT, top + _DETAIL_HEIGHT // 2 + 1, right, line, _DETAIL_SIZE)
            top += _DETAIL_HEIGHT
        parts = self.chance.split(SEPARATOR)
        while len(parts) > 1 and text_width(SEPARATOR.join(parts), 11) > right - end - 6:
            parts.pop()  # a number that was cut short would mislead
        chance = SEPARATOR.join(parts)
        draw_text(painter, right - text_width(chance, 11), top - _DETAIL_HEIGHT // 2, right, chance, "guard", 11)
