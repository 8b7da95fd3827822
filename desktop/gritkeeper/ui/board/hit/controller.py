"""Takes cargo from hover to hit: the preview, any questions, then the command."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLineEdit

from gritkeeper.campaign.scene import FIGHT_OVER_MESSAGE, Scene, Update
from gritkeeper.domain.damage.receipt import LogLine, Phrase, Span
from gritkeeper.domain.ruleset.prompts import Answer, Plan
from gritkeeper.domain.values import copy_with
from gritkeeper.pending.pending_action import PendingAction, PendingCondition, PendingHit, PendingVolley
from gritkeeper.pending.type_question import TYPE_QUESTION, tags_that_would_count, type_answers, with_type_settled
from gritkeeper.pending.volley import ActiveVolley
from gritkeeper.ui.board.hit.choice_prompt import ChoicePrompt, Prompt
from gritkeeper.ui.board.hit.placement import float_near
from gritkeeper.ui.board.hit.receipt_card import Item, ReceiptCard, in_brief, items_for
from gritkeeper.ui.board.table.rows import row_of
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.widgets.basic import soon

Targets = tuple[int, ...]
_MAX_OF_A_VOLLEY = 8
_MAX_CHECKED_FOR_TAGS = 20  # of the targets, since it is done at each keystroke
_CALLED = "needs the total that the player rolled"


class HitController(QObject):
    dealt = Signal(bool)  # whether it had been typed
    abandoned = Signal()  # what had been typed
    type_answered = Signal(object)  # a blow that has landed, whose damage type the GM was asked for
    waiting = Signal(str)  # the rest of a volley, in words
    incomplete = Signal(object, object)  # a condition that needs its dialog, and its targets

    def __init__(self, screen: Screen, scene: Scene, table: CombatantTable) -> None:
        super().__init__(screen)
        self._screen, self._scene, self._table = screen, scene, table
        self.card = ReceiptCard(screen)
        self.prompt: Prompt | None = None
        self._shown: tuple[PendingAction, Targets] | None = None
        self._asking: tuple[PendingHit, Targets] | None = None
        self.volley: ActiveVolley | None = ActiveVolley.resume(scene)
        self._lapsed: ActiveVolley | None = None  # with the last step, which may have been a slip
        self._typed = self._type_was_asked = False

    def hover(self, pending: PendingAction, targets: Targets, x: int | None = None) -> None:
        if self._shown != (pending, targets):
            self._close_prompt()
            self.waiting.emit(self.volley.status_text if self.volley else "")
            self._shown = (pending, targets)
            self._preview(pending, targets)
        if x is None:
            self._table.reveal(targets[0])
        float_near(self.card, self._table, targets, x)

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
        self.waiting.emit(self.volley.status_text if self.volley else "")

    def follow(self, update: Update) -> None:
        lapsed, self._lapsed = self._lapsed, None
        if update.how == "opened":
            self.volley = ActiveVolley.resume(self._scene)
        elif lapsed and update.how in ("undone", "redone") and not lapsed.has_expired:
            self.volley = lapsed
            self._screen.attempt(lapsed.save)
        elif self.volley and self.volley.has_expired:
            self._lapsed = self.volley
            self.drop_volley()
        elif self.volley:
            self._screen.attempt(partial(self.volley.on_scene_changed, update))
        self.cancel()

    def deal(self, pending: PendingAction, targets: Targets, typed: bool = False) -> None:
        self._typed, self._type_was_asked = typed, False
        targets = tuple(sorted(targets, key=self._scene.fight.order.slot_ids.index))
        if self._scene.fight.turn.ended:
            self.leave()
            self._screen.notify(FIGHT_OVER_MESSAGE)
        elif isinstance(pending, PendingVolley):
            if self._screen.attempt(partial(self._start_volley, pending, targets)):
                self.go_on()
            else:
                self.cancel()
        elif isinstance(pending, PendingHit):
            self._ask(pending, targets)
        elif isinstance(pending, PendingCondition) and not pending.is_complete(self._scene, targets):
            self.leave()
            self.dealt.emit(typed)
            self.incomplete.emit(pending, targets)
        else:
            self._land(pending, targets)

    def mark_again(self, marked: Callable[[PendingHit], PendingHit]) -> None:
        """A player calls the total and the crit in one breath, so a mark counts while the prompt is open."""
        if (old := self.prompt) and self._asking and (blow := marked(self._asking[0])) != self._asking[0]:
            typing = self._screen.focusWidget()
            replaces = isinstance(typing, QLineEdit) and typing.hasSelectedText()
            self._ask(blow, self._asking[1], always=True)
            if self.prompt:
                self.prompt.take_over(old, typing, replaces)

    def go_on(self) -> None:
        """With the volley."""
        if self.volley and (blow := self.volley.next_hit):
            self.waiting.emit("")
            self._ask(blow, self.volley.targets)

    def drop_volley(self) -> None:
        volley, self.volley = self.volley, None
        if volley:
            self._screen.attempt(volley.discard)
        self.cancel()

    def _start_volley(self, volley: PendingVolley, targets: Targets) -> None:
        self.volley = ActiveVolley.start(self._scene, volley, targets)

    def _land(self, pending: PendingHit | PendingCondition, targets: Targets) -> None:
        """The fight's news of it, or else its refusal, takes the preview and any prompt away."""
        self._table.setFocus()
        if not self._screen.attempt(partial(self._execute, pending, targets)):
            self.cancel()

    def _execute(self, pending: PendingHit | PendingCondition, targets: Targets) -> None:
        self._close_prompt()
        command = pending.to_command(self._scene, targets)
        volley = self.volley if isinstance(pending, PendingHit) and pending.volley_position else None
        update = volley.execute_next(command) if volley else self._scene.execute(command)
        if self._type_was_asked and isinstance(pending, PendingHit) and pending.is_bare:
            self.type_answered.emit(pending)
        self.dealt.emit(self._typed)
        # A volley waits for an offer to be taken first, and does not go on by itself against the fallen.
        if volley and not (any(line.offer for line in update.lines) or volley.targets_are_down):
            soon(self, self.go_on)  # from the event loop, so that a long one does not nest

    def _ask(self, blow: PendingHit, targets: Targets, always: bool = False) -> None:
        """Ask for the damage type if it is in doubt, then each target's choice in turn, then all the rolls at once."""
        blow = with_type_settled(self._scene, blow, targets)
        if blow.possible_types:
            self._ask_type(blow, targets)
            return
        plans = {who: blow.plan_for(self._scene, who) for who in targets}
        chooser = next((who for who, plan in plans.items() if plan.answers), None)
        if not (always or chooser or blow.roll is None or any(plan.fields for plan in plans.values())):
            self._land(blow, targets)
            return
        self._begin_asking(blow, targets)
        if chooser:
            plan = plans[chooser]
            answers = {
                name: (answer, blow.with_answer(chooser, answer.inputs)) for name, answer in plan.answers.items()
            }
            self._open(self._choice(blow, (chooser,), plan.question, answers, targets), targets)
        else:
            from gritkeeper.ui.board.hit.roll_prompt import RollPrompt

            prompt = RollPrompt(self._screen, self._scene, blow, plans, partial(self._land, targets=targets))
            prompt.filled.connect(lambda so_far, known: self._hatch(so_far, targets, known))
            self._open(prompt, targets)
            prompt.read()

    def _ask_type(self, blow: PendingHit, targets: Targets) -> None:
        self._begin_asking(blow, targets)
        self._type_was_asked = True
        self._open(self._choice(blow, targets, TYPE_QUESTION, type_answers(self._scene, blow), targets), targets)

    def _begin_asking(self, blow: PendingHit, targets: Targets) -> None:
        self.leave()
        self._asking = blow, targets
        self._table.rows.set_previews({who: self._table.rows.row(who) for who in targets})

    def _open(self, prompt: Prompt, targets: Targets) -> None:
        self.prompt = prompt
        prompt.cancelled.connect(self.cancel)
        self._table.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # a look at another row must not take the answer's keys
        prompt.reshaped.connect(lambda: float_near(prompt, self._table, targets))
        self._table.reveal(targets[0])
        float_near(prompt, self._table, targets)
        prompt.setFocus(Qt.FocusReason.TabFocusReason)

    def _choice(
        self,
        blow: PendingHit,
        asked: Targets,
        question: str,
        answers: dict[str, tuple[Answer, PendingHit]],
        targets: Targets,
    ) -> Prompt:
        """Make a prompt for a question about the `asked`. If that is one target, each answer shows its result."""
        scene = self._scene
        results: dict[str, tuple[Answer, Phrase]] = {}
        for name, (answer, answered) in answers.items():
            results[name] = answer, (Span(answer.note),)
            if len(asked) == 1 and blow.roll and answer.allowed and answered.plan_for(scene, asked[0]).is_ready:
                line = scene.preview(answered.to_command(scene, asked)).lines[0]
                results[name] = (
                    answer,
                    in_brief(copy_with(line, receipt=tuple(step for step in line.receipt if step.layer))),
                )
        title = f"{scene.fight.label_for(asked)}: {question}"
        return ChoicePrompt(
            self._screen, title, blow.full_caption(scene), results, lambda name: self._ask(answers[name][1], targets)
        )

    def _preview(self, pending: PendingAction, targets: Targets) -> None:
        scene, model = self._scene, self._table.rows
        title = f"{pending.caption} → {model.row(targets[0]).name}" + f" and {len(targets) - 1} more" * (
            len(targets) > 1
        )
        if scene.fight.turn.ended:
            self.card.fill(title, [Item("", "muted", "", (Span(FIGHT_OVER_MESSAGE, "muted"),))])
            return
        if isinstance(pending, PendingVolley):
            model.set_previews({who: model.row(who) for who in targets})
            blows = pending.hits[:_MAX_OF_A_VOLLEY]
            self.card.fill(
                title,
                [Item(str(at), "muted", "", (Span(blow.full_caption(scene)),)) for at, blow in enumerate(blows, 1)],
            )
            return
        unknown: dict[int, Item] = {}
        notes: dict[str, str] = {}  # each with its heading
        if isinstance(pending, PendingHit):
            pending = with_type_settled(scene, pending, targets)
            for who in targets:
                plan = Plan(question=TYPE_QUESTION) if pending.possible_types else pending.plan_for(scene, who)
                if pending.possible_types or not plan.is_ready:
                    unknown[who] = Item(model.row(who).name, "text", "", (Span(plan.question),))
                elif pending.roll is None:
                    unknown[who] = Item(model.row(who).name, "text", "", (Span(_CALLED),))
                if plan.skipped_defence:
                    notes[plan.skipped_defence] = "Plain damage"
            for tag in tags_that_would_count(scene, pending, targets[:_MAX_CHECKED_FOR_TAGS]):
                notes[f"{tag} would count only as the type, which is the first word"] = "Tag"
        remarks = (Item(heading, "muted", "", (Span(note, "muted"),)) for note, heading in notes.items())
        lines = self._hatch(pending, targets, tuple(who for who in targets if who not in unknown))
        self.card.fill(title, [*items_for(lines, targets, unknown), *remarks, *self._left_behind(pending, targets)])

    def _left_behind(self, pending: PendingAction, targets: Targets) -> list[Item]:
        """An attack's own game's fields, such as a save, mean nothing to a target of another."""
        if not (isinstance(pending, PendingHit) and pending.attack and pending.by) or pending.heals:
            return []
        game, profile = self._scene.ruleset_of(pending.by), self._scene.fight.profiles[pending.by]
        note = game.display.attack_note(profile, pending.attack)
        is_lost = note and any(self._scene.ruleset_of(who) is not game for who in targets)
        return [Item("Other game", "muted", "", (Span(f"ignores: {note}", "muted"),))] if is_lost else []

    def _hatch(self, pending: PendingHit | PendingCondition, targets: Targets, known: Targets) -> list[LogLine]:
        """Marks the targets' rows, and shows on those whose results are known what they would be."""
        scene, model = self._scene, self._table.rows
        previews, lines = {who: model.row(who) for who in targets}, []
        if known:
            tx = scene.preview(pending.to_command(scene, known))
            lines = tx.lines
            receipts = {line.who: line.receipt for line in reversed(lines)}
            previews |= {who: row_of(tx.fight, tx.rulesets, who, receipt=receipts[who]) for who in known}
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
