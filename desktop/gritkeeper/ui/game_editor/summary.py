"""A game's stack in brief, for its page on the Rules screen."""

from PySide6.QtWidgets import QGridLayout, QWidget

from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.model import Game
from gritkeeper.domain.names import join_names, pluralize
from gritkeeper.ui.game_editor.emblems import EmblemView
from gritkeeper.ui.game_editor.sections import layer_heading
from gritkeeper.ui.widgets.labels import label, shrinkable
from gritkeeper.ui.widgets.layouts import container
from gritkeeper.ui.widgets.theme import STRONG, font


def _other_parts(game: Game) -> list[str]:
    counts = {"mark": len(game.inputs), "rule": len(game.rules), "check": len(game.checks), "rest": len(game.rests)}
    rolls = [name for name, part in (("a roll to hit", game.attack), ("saves", game.saves)) if part]
    return rolls + [pluralize(count, noun) for noun, count in counts.items() if count]


def stack_summary(game: Game) -> QWidget:
    draft, grid = GameDraft(game, is_saved=True), QGridLayout()
    grid.setContentsMargins(14, 12, 14, 12)
    grid.setHorizontalSpacing(12)
    grid.setColumnStretch(2, 1)
    for index in range(len(game.layers)):
        heading = layer_heading(draft, index)
        title = label(heading.title, face=font(14, STRONG))
        title.setMaximumWidth(220)
        grid.addWidget(EmblemView(heading.emblem, 26), index, 0)
        grid.addWidget(title, index, 1)
        grid.addWidget(shrinkable(label(heading.sentence, "muted")), index, 2)
    others = _other_parts(game)
    if others or not game.layers:
        text = f"It also has {join_names(others)}." if others else "It has no layers."
        grid.addWidget(shrinkable(label(text, "muted", font(13))), len(game.layers), 0, 1, 3)
    return container(grid, "proposal")
