"""Takes cargo from hover to hit: the preview, any questions, then the command."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QPoint, QRect, Qt, Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene, Update
from gritkeeper.domain.asking import Answer, Plan
from gritkeeper.domain.commands.command import Command
from gritkeeper.domain.receipt import Line, Phrase, Span
from gritkeeper.domain.values import but
from gritkeeper.ui.fight.cargo import Affliction, Blow, Cargo, Healing, Volley
from gritkeeper.ui.fight.prompts import ChoicePrompt, Prompt
from gritkeeper.ui.fight.receipt_card import Item, ReceiptCard, in_brief, items_for
from gritkeeper.ui.fight.rows import row_of
from gritkeeper.ui.fight.table_model import HEALTH
from gritkeeper.ui.fight.table_view import CombatantTable
from gritkeeper.ui.fight.volley import VolleyUnderWay
from gritkeeper.ui.widgets import soon

Targets = tuple[int, ...]
_GAP, _MOST_OF_A_VOLLEY = 6, 8


class Dealer(QObject):
    dealt = Signal(bool)  # whether it had been typed
    abandoned = Signal()  # what had been typed
    waiting = Signal(str)  # the rest of a volley, in words
    incomplete = Signal(object, object)  # a condition that needs its dialog, and its targets

    def __init__(self, screen: QWidget, scene: Scene, table: CombatantTable, do: Callable[[Command], bool]) -> None:
        super().__init__(screen)
        self._screen, self._scene, self._table, self._do = screen, scene, table, do
        self.card = ReceiptCard(screen)
        self.prompt: Prompt | None = None
        self._shown: tuple[Cargo, Targets] | None = None
        self.volley: VolleyUnderWay | None = None
        self._typed = self._offered = False

    def hover(self, cargo: Cargo, targets: Targets, x: int | None = None) -> None:
        if self._shown != (cargo, targets):
            self._close_prompt()
            self.waiting.emit(self.volley.waiting if self.volley else "")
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

    def cancel(self) -> None:
        """Like `leave`, but a prompt that was open is given up, and so is what was typed for it."""
        was_asking = self.prompt is not None
        self.leave()
        if was_asking and self._typed:
            self.abandoned.emit()
        self.waiting.emit(self.volley.waiting if self.volley else "")

    def follow(self, update: Update) -> None:
        if self.volley and not self.volley.outlasts(update):
            self.volley = None
        self._offered = any(line.offer for line in update.lines)
        self.cancel()

    def deal(self, cargo: Cargo, targets: Targets, typed: bool = False) -> None:
        self._typed = typed
        targets = tuple(sorted(targets, key=self._scene.fight.order.seats.index))
        if isinstance(cargo, Volley):
            self.volley = VolleyUnderWay(self._scene, cargo, targets)
            self.go_on()
        elif isinstance(cargo, Blow):
            self._ask(cargo, targets)
        elif isinstance(cargo, Affliction) and not cargo.is_complete(self._scene, targets):
            self.leave()
            self.dealt.emit(typed)
            self.incomplete.emit(cargo, targets)
        else:
            self._land(cargo, targets)

    def go_on(self) -> None:
        """With the volley."""
        if self.volley and (blow := self.volley.next_blow):
            self.waiting.emit("")
            self._ask(blow, self.volley.targets)

    def drop_volley(self) -> None:
        self.volley = None
        self.cancel()

    def _land(self, cargo: Blow | Healing | Affliction, targets: Targets) -> None:
        self.leave()
        self._table.setFocus()
        if self._do(cargo.command(self._scene, targets)):
            self.dealt.emit(self._typed)
            if self.volley and isinstance(cargo, Blow) and cargo.place:
                self.volley.landed()
                if not self._offered:  # else it waits, so that the offer can be taken first
                    soon(self, self.go_on)  # from the event loop, so that a long one does not nest
        self.cancel()

    def _ask(self, blow: Blow, targets: Targets) -> None:
        """Each target's choice in turn, then everyone's rolls at once."""
        self.leave()
        plans = {who: blow.plan(self._scene, who) for who in targets}
        finish = partial(self._land, targets=targets)
        self._table.rows.set_previews({who: self._table.rows.row(who) for who in targets})
        if chooser := next((who for who, plan in plans.items() if plan.answers), None):
            then = partial(self._ask, targets=targets)
            self._open(self._choice(blow, chooser, plans[chooser], then), targets)
        elif blow.roll is None or any(plan.blanks for plan in plans.values()):
            from gritkeeper.ui.fight.blanks_prompt import BlanksPrompt

            prompt = BlanksPrompt(self._screen, self._scene, blow, plans, finish)
            prompt.filled.connect(lambda so_far, known: self._hatch(so_far, targets, known))
            self._open(prompt, targets)
            prompt.read()
        else:
            finish(blow)

    def _open(self, prompt: Prompt, targets: Targets) -> None:
        self.prompt = prompt
        prompt.cancelled.connect(self.cancel)
        self._table.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # a look at another row must not take the answer's keys
        prompt.reshaped.connect(lambda: self._place(prompt, targets, None))
        self._table.reveal(targets[0])
        self._place(prompt, targets, None)
        prompt.setFocus(Qt.FocusReason.TabFocusReason)

    def _choice(self, blow: Blow, who: int, plan: Plan, then: Callable[[Blow], None]) -> Prompt:
        scene = self._scene
        blows = {name: blow.answered(who, answer.inputs) for name, answer in plan.answers.items()}
        results: dict[str, tuple[Answer, Phrase]] = {}
        for name, answer in plan.answers.items():
            results[name] = answer, (Span(answer.note),)
            if blow.roll and answer.allowed and blows[name].plan(scene, who).needs_nothing:
                line = scene.preview(blows[name].command(scene, [who])).lines[0]
                results[name] = answer, in_brief(but(line, receipt=tuple(step for step in line.receipt if step.layer)))
        title = f"{scene.fight.profiles[who].name}: {plan.question}"
        return ChoicePrompt(self._screen, title, blow.in_full(scene), results, lambda name: then(blows[name]))

    def _preview(self, cargo: Cargo, targets: Targets) -> None:
        scene, model = self._scene, self._table.rows
        title = f"{cargo.caption} → {model.row(targets[0]).name}" + f" and {len(targets) - 1} more" * (len(targets) > 1)
        if isinstance(cargo, Volley):
            model.set_previews({who: model.row(who) for who in targets})
            blows = cargo.blows[:_MOST_OF_A_VOLLEY]
            self.card.fill(
                title, [Item(str(at), "muted", "", (Span(blow.in_full(scene)),)) for at, blow in enumerate(blows, 1)]
            )
            return
        unknown: dict[int, Item] = {}
        for who in targets if isinstance(cargo, Blow) else ():
            assert isinstance(cargo, Blow)
            plan = cargo.plan(scene, who)
            if cargo.roll is None or not plan.needs_nothing:
                asks = "asks for the player's total" if plan.needs_nothing else plan.question
                unknown[who] = Item(model.row(who).name, "text", "", (Span(asks),))
        lines = self._hatch(cargo, targets, tuple(who for who in targets if who not in unknown))
        self.card.fill(title, items_for(lines, targets, unknown))

    def _hatch(self, cargo: Blow | Healing | Affliction, targets: Targets, known: Targets) -> list[Line]:
        """Marks the targets' rows, and shows on those whose results are known what they would be."""
        scene, model = self._scene, self._table.rows
        previews, lines = {who: model.row(who) for who in targets}, []
        if known:
            play = scene.preview(cargo.command(scene, known))
            lines = play.lines
            receipts = {line.who: line.receipt for line in reversed(lines)}
            previews |= {who: row_of(play.fight, play.games, who, receipt=receipts[who]) for who in known}
        model.set_previews(previews)
        return lines

    def _close_prompt(self) -> None:
        prompt, self.prompt = self.prompt, None
        if prompt:
            self._table.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            if prompt.hasFocus() or prompt.focusWidget() is self._screen.focusWidget():
                self._table.setFocus()
            prompt.hide()
            prompt.deleteLater()

    def _place(self, floater: QWidget, targets: Sequence[int], x: int | None) -> None:
        """As near the first target as it can be without covering any. Failing that, beside the table."""
        if layout := floater.layout():
            layout.activate()
        table, size, is_prompt = self._table, floater.sizeHint(), isinstance(floater, Prompt)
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
            and spot.bottom() <= (self._screen.height() if is_prompt else area.bottom())
            and not any(map(spot.intersects, covered))
        ]
        if spots:
            floater.setGeometry(min(spots, key=lambda spot: abs(spot.center().y() - rows[0].center().y() - 20)))
        elif is_prompt:  # a grid names its targets and their results itself
            floater.setGeometry(QRect(QPoint(left, max(0, self._screen.height() - size.height() - _GAP)), size))
        else:
            top = max(0, min(rows[0].top(), self._screen.height() - size.height()))
            left = area.right() + _GAP
            floater.setGeometry(left, top, min(size.width(), self._screen.width() - left - _GAP), size.height())
        floater.show()
        floater.raise_()
