"""The test bench, where the GM hits a dummy under the game as it now stands."""

from collections.abc import Callable, Sequence
from functools import partial

from pydantic import ValidationError
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.model import label_of
from gritkeeper.definitions.reading import game_text
from gritkeeper.dice.rolling import DEFAULT_RNG
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.turn_order import NextTurn
from gritkeeper.domain.damage.hit import hit_total
from gritkeeper.domain.damage.receipt import LogLine, Offer
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.validation_messages import validation_messages
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.pending_action import PendingCondition, PendingHit
from gritkeeper.ui.board.hit.receipt_card import ReceiptCard, note_row, receipt_rows
from gritkeeper.ui.board.table.rows import row_of
from gritkeeper.ui.forms.form_area import form_area
from gritkeeper.ui.game_editor.bench_fields import ATTACK_NUMBER, ATTACK_TOTAL, DummyGauges, InputFields, StatFields
from gritkeeper.ui.game_editor.chart import LossChart
from gritkeeper.ui.game_editor.dummy import WHO, Dummy, playable_part
from gritkeeper.ui.widgets.controls import MenuButton, button, button_text
from gritkeeper.ui.widgets.labels import caption, label, set_style_property, set_text_or_hide, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, container, fix_height, hbox, vbox
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import single_shot

_WIDTH, _FOLLOW_DELAY_MS, _MAX_RECEIPT_ROWS = 372, 150, 24


class Bench(QWidget):
    def __init__(self, campaign: Campaign, draft: GameDraft) -> None:
        super().__init__()
        self._campaign, self._draft = campaign, draft
        self._dummy: Dummy | None = None
        self._played = ""  # the definition that the dummy plays
        self._seed = DEFAULT_RNG.getrandbits(64)
        self._timer = single_shot(self, _FOLLOW_DELAY_MS, self._follow_draft)
        self.stats, self.inputs, self.gauges, self.chart = StatFields(), InputFields(), DummyGauges(), LossChart()
        self.receipt = ReceiptCard(None)
        self.is_party = QCheckBox("In the party")
        self.is_party.setAccessibleName("The dummy is in the party")
        self.entry = QLineEdit("12")
        self.entry.setAccessibleName("Damage to try")
        self.entry.setPlaceholderText("7, 2d6 fire ap 2, +4, burning")
        self.entry.setMaxLength(200)
        self.message = shrinkable(label("", "harm", font(13)))
        self._offers = vbox(gap=4)
        self.stats.edited.connect(self.reset)
        self.is_party.toggled.connect(self.reset)
        self.inputs.edited.connect(self._preview)
        self.entry.textEdited.connect(self._preview)
        self.entry.returnPressed.connect(self._hit)
        rest = MenuButton(self._fill_rest_menu, "Let the dummy rest")
        rest.setText("Rest")
        next_turn = button("Next turn", partial(self._run, "Next turn", lambda dummy: NextTurn()))
        self._controls = container(
            vbox(
                self.gauges,
                hbox(Stretch(self.entry), button("Hit", self._hit), button("Heal", partial(self._hit, True)), gap=6),
                self.inputs,
                hbox(Stretch(next_turn), rest, button("Reset", self.reset), gap=6),
            )
        )
        heading = hbox(caption("The dummy's stats"), None, self.is_party)
        parts = (self._controls, self.message, self.receipt, self._offers, Stretch(self.chart), heading, self.stats)
        self.chart.setMaximumHeight(220)
        column = vbox(caption("Test bench"), *parts, margins=(14, 11))
        column.addStretch(0)
        self.setLayout(vbox(form_area(column)))
        self.setFixedWidth(_WIDTH)
        self._follow_draft()

    def draft_changed(self) -> None:
        self._timer.start()

    @property
    def is_working(self) -> bool:
        return self._timer.isActive() or self.chart.is_working

    def _catch_up(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._follow_draft()

    def _follow_draft(self) -> None:
        game = self._draft.game
        if game is None:
            self._played = ""
            self._stop("The bench waits until the game's problem is mended.")
        elif (played := game_text(playable_part(game))) != self._played:
            self._played = played
            self.stats.follow(game)
            self.inputs.follow(game)
            self.inputs.setVisible(bool(self.inputs.values))
            self.reset()

    def _stop(self, reason: str) -> None:
        self._dummy = None
        self._controls.setEnabled(False)
        self._show_offers(())
        self.receipt.hide()
        self.chart.plot(iter(()), None)
        set_text_or_hide(self.message, reason)

    def reset(self) -> None:
        self._catch_up()
        if (game := self._draft.game) is None:
            return
        stats = {id_: value for id_, value in self.stats.values.items() if value is not None}
        try:
            self._dummy = Dummy(self._campaign, game, stats, self.is_party.isChecked())
        except ValidationError as error:
            path, text = validation_messages(error)[0]
            name = next((game.stat_label(step) for step in map(str, path[1:2]) if step in game.stats), "statblock")
            self._stop(f"The dummy's {name} {text}.")
        except Refusal as refusal:
            self._stop(str(refusal))
        else:
            self._controls.setEnabled(True)
            self._show_offers(())
            self._preview()

    def _pending(self, dummy: Dummy, text: str) -> PendingHit | PendingCondition:
        inputs = dict(self.inputs.values)
        if any(isinstance(value, str) for value in inputs.values()):
            raise Refusal("Each field under the damage takes a whole number.")
        total, needs = inputs.pop(ATTACK_TOTAL, None), inputs.pop(ATTACK_NUMBER, None) or 0
        return dummy.parse(text, self._seed, {id_: value or 0 for id_, value in inputs.items()}, total, needs)

    def _preview(self) -> None:
        """Show what the typed entry would do."""
        self._catch_up()
        if (dummy := self._dummy) is None:
            return
        self.receipt.hide()
        self._show_state(dummy, dummy.fight)
        if text := self.entry.text().strip():
            self._attempt(lambda: self._show_preview(dummy, self._pending(dummy, text)))

    def _show_preview(self, dummy: Dummy, pending: PendingHit | PendingCondition) -> None:
        tx = dummy.preview(pending.to_command(dummy, [WHO]))
        self._show_state(dummy, tx.fight)
        self._show_receipt(f"If it takes {pending.caption}", tx.lines)

    def _attempt(self, step: Callable[[], object]) -> None:
        try:
            step()
        except Refusal as refusal:
            set_text_or_hide(self.message, str(refusal))
        except ValidationError as error:
            set_text_or_hide(self.message, f"A number for this hit {validation_messages(error)[0].text}.")
        set_style_property(self.entry, "wrong", bool(self.message.text()))

    def _show_state(self, dummy: Dummy, after: Fight) -> None:
        set_text_or_hide(self.message, "")
        set_style_property(self.entry, "wrong", False)
        self.gauges.fill(row_of(dummy.fight, dummy.rulesets, WHO), row_of(after, dummy.rulesets, WHO))
        try:
            typed = self._pending(dummy, self.entry.text().strip() or "0")
            is_damage = isinstance(typed, PendingHit) and not typed.heals
            like = typed if is_damage else self._pending(dummy, "0")
            assert isinstance(like, PendingHit)
            assert like.roll is not None
            like.to_command(dummy, [WHO])
        except (Refusal, ValidationError):
            return  # the chart keeps its line while the entry cannot be read
        self.chart.plot(dummy.losses(like), hit_total(like.roll.hit) or None)

    def _show_receipt(self, title: str, lines: Sequence[LogLine]) -> None:
        rows = receipt_rows([line for line in lines if line.receipt or line.event != "turn"], [WHO], {})
        if len(rows) > _MAX_RECEIPT_ROWS:
            rows[_MAX_RECEIPT_ROWS:] = [note_row("", f"and {len(rows) - _MAX_RECEIPT_ROWS} more")]
        self.receipt.fill(title, rows or [note_row("", "Nothing changes")])
        fix_height(self.receipt, self.receipt.sizeHint().height())
        self.receipt.show()

    def _run(self, title: str, make_command: Callable[[Dummy], Command]) -> None:
        def step(dummy: Dummy) -> None:
            lines = dummy.execute(make_command(dummy)).lines
            self._seed = DEFAULT_RNG.getrandbits(64)
            self._show_state(dummy, dummy.fight)
            self._show_receipt(title, lines)
            self._show_offers([line.offer for line in lines if line.offer and line.offer.is_check])

        self._catch_up()
        if self._dummy:
            self._attempt(partial(step, self._dummy))

    def _hit(self, heals: bool = False) -> None:
        def deal(dummy: Dummy) -> None:
            text = self.entry.text().strip()
            pending = self._pending(dummy, f"+{text.lstrip('+')}" if heals else text)
            self._run(f"It took {pending.caption}", lambda dummy: pending.to_command(dummy, [WHO]))

        self._catch_up()
        if self._dummy:
            self._attempt(partial(deal, self._dummy))
            self.entry.selectAll()

    def _show_offers(self, offers: Sequence[Offer]) -> None:
        clear_layout(self._offers)
        for offer in offers[:3]:
            roll = partial(self._run, offer.label, partial(Dummy.rolled, offer=offer))
            self._offers.addWidget(button(f"Roll {offer.label}", roll, "invitation"))

    def _fill_rest_menu(self, menu: QMenu) -> None:
        rests = self._draft.outline.rests
        for id_, title in ({id_: label_of(id_, rest) for id_, rest in rests.items()} or {"": "Rest"}).items():
            menu.addAction(button_text(title), partial(self._rest, id_, title))

    def _rest(self, id_: str, title: str) -> None:
        self._run(title, lambda dummy: RunAction(action="rest", targets=(WHO,), inputs={"kind": id_} if id_ else {}))
