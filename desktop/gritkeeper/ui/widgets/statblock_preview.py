"""Shows a statblock in the design that it is printed in, with the theme's colours."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QContextMenuEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QTextEdit

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.views.statblock_sheet import StatblockSheet, make_sheet
from gritkeeper.printing.colours import PAPER_COLOURS, ColourPair, SheetColours
from gritkeeper.ui.widgets.theme import COLOUR, font, per_theme

_MARGIN, _LINE_WIDTH_STEP = 10, 4
_CHARACTER_WIDTH = 0.53  # as a part of the font's size


def _tint(name: str, strength: float) -> str:
    """Return a mix of the colour and the preview's background."""
    colour, ground = (bytes.fromhex(COLOUR[each].name()[1:]) for each in (name, "deep"))
    return "#" + "".join(f"{round(b + (a - b) * strength):02x}" for a, b in zip(colour, ground, strict=True))


@per_theme
def _theme_colours() -> SheetColours:
    if COLOUR["deep"].lightnessF() > 0.5:
        return PAPER_COLOURS
    sides = {Side.ENEMY: "harm", Side.PARTY: "armor_3", Side.ALLY: "health", Side.HAZARD: "armor_2"}
    return SheetColours(
        muted=COLOUR["muted"].name(),
        line=COLOUR["line"].name(),
        stripe=COLOUR["panel"].name(),
        layers={layer: ColourPair(COLOUR[layer].name(), _tint(layer, 0.12)) for layer in PAPER_COLOURS.layers},
        bands={side: ColourPair(COLOUR["text"].name(), _tint(name, 0.26)) for side, name in sides.items()},
        accents={side: COLOUR[name].name() for side, name in sides.items()},
    )


class StatblockPreview(QTextEdit):
    _sheet: StatblockSheet | None = None
    _shown: object = None  # what the text was last made from

    def __init__(self, campaign: Campaign, menu: QMenu | None = None, font_size: int = 13) -> None:
        super().__init__(readOnly=True)
        self._campaign, self._menu, self._font_size = campaign, menu, font_size
        self.setObjectName("paper")
        self.setAccessibleName("Statblock")
        self.setAcceptDrops(False)
        # Rounding can make a row of gauges a pixel too wide, and the margin has room for that.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFont(font(font_size))
        self.document().setDocumentMargin(_MARGIN)

    def show_statblock(self, statblock: Statblock, rulesets: RulesetRegistry | None = None) -> None:
        """`rulesets` is for a statblock of a game that the campaign does not have yet."""
        ruleset = (rulesets or self._campaign.rulesets)[statblock.profile.ruleset]
        self.show_sheet(make_sheet(ruleset, statblock.profile, statblock.target(ruleset)))

    def show_sheet(self, sheet: StatblockSheet) -> None:
        self._sheet = sheet
        self._render()

    def height_at(self, width: int) -> int:
        """Return the height that shows the whole statblock."""
        document = self.document().clone()
        document.setTextWidth(width)
        return round(document.size().height())

    def clear(self) -> None:
        self._sheet = self._shown = None
        super().clear()

    def _render(self) -> None:
        if self._sheet is None:
            return
        from gritkeeper.printing.statblock import statblock_html  # Jinja is slow to import

        characters = int((self.width() - 2 * _MARGIN) / (_CHARACTER_WIDTH * self._font_size))
        line_width = max(28, characters - characters % _LINE_WIDTH_STEP)
        if (shown := (self._sheet, line_width, _theme_colours())) != self._shown:
            self._shown, scroll = shown, self.verticalScrollBar().value()
            self.setHtml(statblock_html(self._campaign, self._sheet, self._font_size, line_width, _theme_colours()))
            self.verticalScrollBar().setValue(scroll)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._render()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:  # the theme may have changed
            self._render()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._menu:
            self._menu.popup(event.globalPos())
        else:
            super().contextMenuEvent(event)
