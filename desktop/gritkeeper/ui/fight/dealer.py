"""Takes cargo from hover to hit: the preview, any questions, then the command."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QPoint, QRect, Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.commands.command import Command
from gritkeeper.domain.notation import parse
from gritkeeper.domain.receipt import Span
from gritkeeper.domain.ruleset import Question
from gritkeeper.ui.fight.cargo import Blow, Cargo
from gritkeeper.ui.fight.prompts import ChoicePrompt, Prompt, TotalPrompt
from gritkeeper.ui.fight.receipt_card import Item, ReceiptCard, in_brief, items_for
from gritkeeper.ui.fight.rows import row_of
from gritkeeper.ui.fight.table_model import HEALTH
from gritkeeper.ui.fight.table_view import CombatantTable

Targets = tuple[int, ...]
_GAP = 6


class Dealer(QObject):
    dealt = Signal(bool)  # whether it had been typed

    def __init__(
        self, screen: QWidget, campaign: Campaign, table: CombatantTable, do: Callable[[Command], bool]
    ) -> None:
        super().__init__(screen)
        self._screen, self._campaign, self._table, self._do = screen, campaign, table, do
        self.card = ReceiptCard(screen)
        self.prompt: Prompt | None = None
        self._shown: tuple[Cargo, Targets] | None = None
        self._typed = False

    def hover(self, cargo: Cargo, targets: Targets, x: int | None = None) -> None:
        if self._shown != (cargo, targets):
            self._close_prompt()
            self._shown = (cargo, targets)
            self._preview(cargo, targets)
        if x is None:
            self._table.reveal(targets[0])
        self._place(self.card, targets, x)

    def leave(self) -> None:
        self._shown = None
        self._close_prompt()
        self.card.hide()
        self._table.rows.set_previews({})

    def deal(self, cargo: Cargo, targets: Targets, typed: bool = False) -> None:
        self._typed = typed
        self._proceed(cargo, tuple(sorted(targets, key=self._table.rows.places.__getitem__)))

    def _proceed(self, cargo: Cargo, targets: Targets) -> None:
        self.leave()
        if isinstance(cargo, Blow) and (prompt := self._prompt_for(cargo, targets)):
            self.prompt = prompt
            prompt.cancelled.connect(self.leave)
            self._table.rows.set_previews({who: self._table.rows.row(who) for who in targets})
            self._place(prompt, targets, None)
            prompt.setFocus()
            return
        self._table.setFocus()
        if self._do(cargo.command(self._campaign, targets)):
            self.dealt.emit(self._typed)

    def _prompt_for(self, blow: Blow, targets: Targets) -> Prompt | None:
        profiles = self._campaign.fight.profiles
        if blow.roll is None:
            assert blow.attack is not None
            assert blow.by is not None
            title = f"{profiles[blow.by].name} rolls {blow.attack.name}: {blow.attack.damage}"
            formula = parse(blow.attack.damage)
            return TotalPrompt(
                self._screen, title, formula, lambda roll: self._proceed(replace(blow, roll=roll), targets)
            )
        for who in targets:
            if question := blow.question(self._campaign, who):
                return self._choice(blow, targets, who, question)
        return None

    def _choice(self, blow: Blow, targets: Targets, who: int, question: Question) -> Prompt:
        campaign = self._campaign
        blows = {
            name: replace(blow, answers={**blow.answers, who: inputs}) for name, inputs in question.answers.items()
        }
        results = {}
        for name, answered in blows.items():
            line = campaign.preview(answered.command(campaign, [who])).lines[0]
            steps = tuple(step for step in line.receipt if step.layer)
            results[name] = in_brief(line.model_copy(update={"receipt": steps}))
        title = f"{campaign.fight.profiles[who].name}: {question.text}"
        return ChoicePrompt(
            self._screen, title, blow.caption, results, lambda name: self._proceed(blows[name], targets)
        )

    def _preview(self, cargo: Cargo, targets: Targets) -> None:
        campaign, model = self._campaign, self._table.rows
        unknown: dict[int, Item] = {}
        for who in targets if isinstance(cargo, Blow) else ():
            assert isinstance(cargo, Blow)
            question = cargo.question(campaign, who)
            if cargo.roll is None or question:
                asks = question.text if question and cargo.roll else "asks for the player's total"
                unknown[who] = Item(model.row(who).name, "text", "", (Span(asks),))
        previews = {who: model.row(who) for who in unknown}
        lines = []
        if known := [who for who in targets if who not in unknown]:
            play = campaign.preview(cargo.command(campaign, known))
            previews |= {who: row_of(play.fight, play.games, who) for who in known}
            lines = play.lines
        model.set_previews(previews)
        self.card.fill(f"{cargo.caption} → {model.row(targets[0]).name}", items_for(lines, targets, unknown))

    def _close_prompt(self) -> None:
        prompt, self.prompt = self.prompt, None
        if prompt:
            if prompt.hasFocus() or prompt.focusWidget() is self._screen.focusWidget():
                self._table.setFocus()
            prompt.hide()
            prompt.deleteLater()

    def _place(self, floater: QWidget, targets: Sequence[int], x: int | None) -> None:
        """As near the first target as it can be without covering any. Failing that, beside the table."""
        table, size = self._table, floater.sizeHint()
        origin = table.viewport().mapTo(self._screen, QPoint())
        area = QRect(origin, table.viewport().size())
        rows = [table.row_rect(who).translated(origin) for who in targets]
        covered = [row & area for row in rows if row.intersects(area)]
        wanted = table.columnViewportPosition(HEALTH) if x is None else x + 18
        left = max(_GAP, min(wanted, area.right() - size.width() - _GAP))
        spots = [
            spot
            for row in covered
            for top in (row.bottom() + _GAP, row.top() - _GAP - size.height())
            if (spot := QRect(QPoint(left, top), size)).top() >= 0
            and spot.bottom() <= area.bottom()
            and not any(map(spot.intersects, covered))
        ]
        if spots:
            floater.setGeometry(min(spots, key=lambda spot: abs(spot.center().y() - rows[0].center().y() - 20)))
        else:
            top = max(0, min(rows[0].top(), self._screen.height() - size.height()))
            left = area.right() + _GAP
            floater.setGeometry(left, top, min(size.width(), self._screen.width() - left - _GAP), size.height())
        floater.show()
        floater.raise_()
