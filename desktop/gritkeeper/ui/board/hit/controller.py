"""Takes a pending action from its preview to its command.

1. `preview` runs while the action is dragged over a row, or typed in the tray.
2. `submit` runs on the drop, or on Enter. For a hit, `_ask_or_apply` then opens prompts until nothing is missing.
3. `_execute` turns the action into a command, and has the scene execute it.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLineEdit

from gritkeeper.campaign.scene import FIGHT_OVER_MESSAGE, Update
from gritkeeper.domain.damage.receipt import LogLine, Phrase, Span
from gritkeeper.domain.ruleset.prompts import Answer, Plan
from gritkeeper.domain.values import Refusal
from gritkeeper.pending.pending_action import (
    PendingAbility,
    PendingAction,
    PendingCondition,
    PendingHit,
    PendingVolley,
    fixed_targets,
    shortage_of,
)
from gritkeeper.pending.roll_requests import roll_requests
from gritkeeper.pending.type_question import TYPE_QUESTION, tags_that_would_count, type_answers, with_type_settled
from gritkeeper.pending.volley import ActiveVolley
from gritkeeper.ui.board.hit.area_row import area_row, others_in_reach
from gritkeeper.ui.board.hit.choice_prompt import ChoicePrompt, Prompt, PromptAnswer
from gritkeeper.ui.board.hit.placement import show_near_rows
from gritkeeper.ui.board.hit.receipt_card import CardRow, ReceiptCard, brief_result, note_row, receipt_rows
from gritkeeper.ui.board.table.rows import row_of
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.widgets.timers import call_soon

Targets = tuple[int, ...]
_Options = dict[str, tuple[Answer, PendingHit]]  # by label: each answer, and the hit with that answer
_SingleAction = PendingHit | PendingCondition | PendingAbility  # those that are one command
_MAX_VOLLEY_ROWS = 8
_MAX_TARGETS_CHECKED_FOR_TAGS = 20  # the check runs at each keystroke


class HitController(QObject):
    applied = Signal(bool)  # whether the action was typed, rather than dragged
    typed_hit_cancelled = Signal()
    type_answered = Signal(object)  # a hit that has landed, whose damage type the GM was asked for
    volley_status_changed = Signal(str)  # empty unless the rest of a volley waits for the GM
    condition_incomplete = Signal(object, object)  # a condition that needs its dialog, and its targets

    def __init__(self, screen: Screen, table: CombatantTable) -> None:
        super().__init__(screen)
        self._screen, self._scene, self._table = screen, screen.scene, table
        self.card = ReceiptCard(screen)
        self.prompt: Prompt | None = None
        self._previewed: tuple[PendingAction, Targets] | None = None
        self._prompted: tuple[PendingHit, Targets] | None = None
        self._prompted_names = ""  # kept, since the change that closes a prompt may remove its targets
        self.volley = ActiveVolley.resume(self._scene)
        self._expired_volley: ActiveVolley | None = None  # kept for one step, in case that step is undone
        self._was_typed = self._type_was_asked = False
        self.is_applying = False  # if so, `applied` follows the scene's change

    def preview(self, pending: PendingAction, targets: Targets, pointer_x: int | None = None) -> None:
        """Show what the action would do, in the targets' rows and on the card. A typed action has no `pointer_x`."""
        targets = fixed_targets(pending) or targets
        if self._previewed != (pending, targets):
            self._close_prompt()
            self.emit_volley_status()
            self._previewed = (pending, targets)
            title = f"{pending.caption} → {self._table.rows.row(targets[0]).name}"
            if len(targets) > 1:
                title += f" and {len(targets) - 1} more"
            try:
                rows = self._build_preview(pending, targets)
            except Refusal as refusal:
                rows = [note_row("Refused", str(refusal))]
            shortage = shortage_of(self._scene, pending)
            self.card.fill(title, [*rows, CardRow("Asks first", (Span(shortage, "alert"),))] if shortage else rows)
        if pointer_x is None:
            self._table.scroll_to(targets[0])
        show_near_rows(self.card, self._table, targets, pointer_x)

    def submit(self, pending: PendingAction, targets: Targets, typed: bool = False) -> None:
        """Apply an action that the GM has dropped or entered, after asking for whatever it lacks."""
        self._was_typed, self._type_was_asked = typed, False
        targets = fixed_targets(pending) or tuple(sorted(targets, key=self._scene.fight.order.slot_ids.index))
        if self._scene.fight.turn.ended:
            self.clear()
            self._screen.notify(FIGHT_OVER_MESSAGE)
        elif shortage := shortage_of(self._scene, pending):
            self._ask_to_allow(pending, targets, shortage)
        else:
            self._submit_allowed(pending, targets)

    def _ask_to_allow(self, pending: PendingAction, targets: Targets, shortage: str) -> None:
        self.clear()
        self._prompted = None
        allow = PromptAnswer(
            Answer({}, is_default=True),
            (Span("and note that in the log"),),
            partial(self._submit_allowed, pending, targets),
        )
        answers = {"Allow it": allow, "Cancel": PromptAnswer(Answer({}), (), self.cancel)}
        self._open_prompt(ChoicePrompt(self._screen, shortage, pending.caption, answers), targets)

    def _submit_allowed(self, pending: PendingAction, targets: Targets) -> None:
        if isinstance(pending, PendingVolley):
            if self._screen.attempt(partial(self._start_volley, pending, targets)):
                self._deal_next_attack()
            else:
                self.cancel()
        elif isinstance(pending, PendingHit):
            self._ask_or_apply(pending, targets)
        elif isinstance(pending, PendingAbility) or pending.is_complete(self._scene, targets):
            self._apply(pending, targets)
        else:
            self.clear()
            self.applied.emit(self._was_typed)
            self.condition_incomplete.emit(pending, targets)

    def _ask_or_apply(self, pending: PendingHit, targets: Targets, force_prompt: bool = False) -> None:
        """Ask for the damage type if it is in doubt, then any choice that comes first, then the rest at once."""
        pending = with_type_settled(self._scene, pending, targets)
        if pending.possible_types:
            self._prepare_for_prompt(pending, targets)
            self._type_was_asked = True
            self._ask_choice(pending, targets, TYPE_QUESTION, type_answers(self._scene, pending), about=targets)
            return
        plans = {who: pending.plan_for(self._scene, who) for who in targets}
        if about := self._to_ask_first(pending, plans):
            self._prepare_for_prompt(pending, targets)
            options = {}
            for name, answer in plans[about[0]].answers.items():
                answers = {who: pending.answers.get(who, {}) | answer.inputs for who in about}
                options[name] = answer, replace(pending, answers={**pending.answers, **answers})
            self._ask_choice(pending, targets, plans[about[0]].question, options, about)
        elif force_prompt or pending.roll is None or any(plan.fields or plan.answers for plan in plans.values()):
            from gritkeeper.ui.board.hit.roll_prompt import RollPrompt  # late, for a quicker start

            self._prepare_for_prompt(pending, targets)
            prompt = RollPrompt(self._screen, pending, plans, partial(self._apply, targets=targets))
            prompt.results_changed.connect(lambda so_far, known: self._preview_in_table(so_far, targets, known))
            self._open_prompt(prompt, targets)
            prompt.refresh()
        else:
            self._apply(pending, targets)

    def _to_ask_first(self, pending: PendingHit, plans: dict[int, Plan]) -> Targets:
        """Return the targets whose question needs a prompt of its own. The others are answered in the grid.

        A lone target's does. So does one that leads to another question, and it is asked once for all who have it.
        """
        asked = {who: plan for who, plan in plans.items() if plan.answers}
        for who, plan in asked.items():
            answered = (pending.with_answer(who, answer.inputs) for answer in plan.answers.values() if answer.allowed)
            if len(plans) == 1 or any(each.plan_for(self._scene, who).answers for each in answered):
                return tuple(other for other in asked if asked[other].answers == plan.answers)
        return ()

    def _apply(self, pending: _SingleAction, targets: Targets) -> None:
        self._table.setFocus()
        self.is_applying = True
        try:
            has_succeeded = self._screen.attempt(partial(self._execute, pending, targets))
        finally:
            self.is_applying = False
        if not has_succeeded:
            self.cancel()  # after a success, `on_scene_changed` does this

    def _execute(self, pending: _SingleAction, targets: Targets) -> None:
        self._close_prompt()
        command = pending.to_command(self._scene, targets)
        volley = self.volley if isinstance(pending, PendingHit) and pending.volley_position else None
        update = volley.execute_next(command) if volley else self._scene.execute(command)
        if self._type_was_asked and isinstance(pending, PendingHit) and pending.lacks_type:
            self.type_answered.emit(pending)
        self.applied.emit(self._was_typed)
        # A volley pauses when the rules offer a follow-up, and when its targets are down.
        has_follow_up = any(line.offer and line.event != "reminder" for line in update.lines)
        if volley and not (has_follow_up or volley.targets_are_down):
            call_soon(self, self._deal_next_attack)  # from the event loop, so that a long volley does not recurse

    def clear(self) -> None:
        self._previewed = None
        self._close_prompt()
        self.card.hide()
        self._table.rows.set_previews({})

    def cancel(self) -> None:
        """Take away the preview and any prompt. If that prompt was for a typed hit, have the tray discard the text."""
        had_prompt = self.prompt is not None
        self.clear()
        if had_prompt and self._was_typed:
            self.typed_hit_cancelled.emit()
        self.emit_volley_status()

    def on_scene_changed(self, update: Update) -> None:
        expired, self._expired_volley = self._expired_volley, None
        if update.how == "opened":
            self.volley = ActiveVolley.resume(self._scene)
        elif expired and update.how in ("undone", "redone") and not expired.has_expired:
            self.volley = expired
            self._screen.attempt(expired.save)
        elif self.volley and self.volley.has_expired:
            self._expired_volley = self.volley
            self.discard_volley()
        elif self.volley:
            self._screen.attempt(partial(self.volley.on_scene_changed, update))
        if self.prompt and self._prompted and not self.volley:  # the rest of a volley waits, and says so itself
            self._screen.notify(f"The hit on {self._prompted_names} was not dealt: its prompt was still open.")
        self.cancel()

    def update_marks(self, with_marks: Callable[[PendingHit], PendingHit]) -> None:
        """Reopen the prompt with the new marks. A player often calls the total and the crit together."""
        if not (self.prompt and self._prompted):
            return
        old_prompt, (pending, targets) = self.prompt, self._prompted
        if (marked := with_marks(pending)) != pending:
            focused = self._screen.focusWidget()
            was_selected = isinstance(focused, QLineEdit) and focused.hasSelectedText()
            self._ask_or_apply(marked, targets, force_prompt=True)
            self.prompt.copy_entries(old_prompt, focused, was_selected)

    def _start_volley(self, volley: PendingVolley, targets: Targets) -> None:
        self.volley = ActiveVolley.start(self._scene, volley, targets)

    def continue_volley(self) -> None:
        volley, selected = self.volley, self._table.current()
        if volley and volley.is_one_action and volley.targets_are_down and selected and self._is_target(selected):
            self._screen.attempt(partial(volley.aim_at, selected))  # the GM has picked who takes the rest
        self._deal_next_attack()

    def _deal_next_attack(self) -> None:
        if self.volley and (pending := self.volley.next_hit):
            self.volley_status_changed.emit("")
            self._ask_or_apply(pending, self.volley.targets)

    def _is_target(self, who: int) -> bool:
        return self._scene.is_standing(who) and not self._scene.fight.profiles[who].side.is_hazard

    def discard_volley(self) -> None:
        volley, self.volley = self.volley, None
        if volley:
            self._screen.attempt(volley.discard)
        self.cancel()

    def emit_volley_status(self) -> None:
        self.volley_status_changed.emit(self.volley.status_text if self.volley else "")

    def _prepare_for_prompt(self, pending: PendingHit, targets: Targets) -> None:
        self.clear()
        self._prompted, self._prompted_names = (pending, targets), self._scene.fight.label_for(targets)
        self._preview_in_table(pending, targets, known=())
        self._scene.campaign.rolls_requested.emit(roll_requests(self._scene, pending, targets))

    def _ask_choice(
        self, pending: PendingHit, targets: Targets, question: str, options: _Options, about: Targets
    ) -> None:
        """Ask a question `about` some of the targets. If it is about just one, each answer shows its result."""
        scene, answers = self._scene, {}
        for name, (answer, answered) in options.items():
            result: Phrase = (Span(answer.note),)
            if len(about) == 1 and pending.roll and answer.allowed and answered.plan_for(scene, about[0]).is_ready:
                line = scene.preview(answered.to_command(scene, about)).lines[0]
                result = brief_result(line.event, (step for step in line.receipt if step.layer))
            answers[name] = PromptAnswer(answer, result, partial(self._ask_or_apply, answered, targets))
        title = f"{scene.fight.label_for(about)}: {question}"
        self._open_prompt(ChoicePrompt(self._screen, title, pending.full_caption(scene), answers), targets)

    def _add_to_area(self, added: Targets) -> None:
        """Reopen the prompt with more targets, and with the same damage."""
        if self.prompt and self._prompted:
            old_prompt, (pending, targets) = self.prompt, self._prompted
            in_order = sorted((*targets, *added), key=self._scene.fight.order.slot_ids.index)
            self._ask_or_apply(pending, tuple(in_order), force_prompt=True)
            self.prompt.copy_entries(old_prompt, None, False)

    def _open_prompt(self, prompt: Prompt, targets: Targets) -> None:
        self.prompt = prompt
        pending = self._prompted[0] if self._prompted else None
        is_area = pending and pending.attack and pending.attack.aim == "area" and not pending.volley_position
        if pending and is_area and (others := others_in_reach(self._scene, pending.by, targets)):
            prompt.add_under_title(area_row(self._scene, others, self._add_to_area))
        prompt.cancelled.connect(self.cancel)
        self._table.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # so that a click on a row leaves the focus in the prompt
        prompt.size_changed.connect(lambda: show_near_rows(prompt, self._table, targets))
        self._table.scroll_to(targets[0])
        show_near_rows(prompt, self._table, targets)
        prompt.setFocus(Qt.FocusReason.TabFocusReason)

    def _close_prompt(self) -> None:
        prompt, self.prompt = self.prompt, None
        if prompt:
            self._table.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            if prompt.hasFocus() or prompt.focusWidget() is self._screen.focusWidget():
                self._table.setFocus()
            prompt.hide()
            prompt.deleteLater()
            self._scene.campaign.rolls_requested.emit(())

    def _build_preview(self, pending: PendingAction, targets: Targets) -> list[CardRow]:
        """Preview the action in the table, and return the rows for the card."""
        scene = self._scene
        if scene.fight.turn.ended:
            return [note_row("", FIGHT_OVER_MESSAGE)]
        if isinstance(pending, PendingVolley):
            self._table.rows.set_previews({who: self._table.rows.row(who) for who in targets})
            hits = enumerate(pending.hits[:_MAX_VOLLEY_ROWS], 1)
            return [CardRow(str(number), (Span(hit.full_caption(scene)),)) for number, hit in hits]
        if isinstance(pending, PendingCondition | PendingAbility):
            return receipt_rows(self._preview_in_table(pending, targets, known=targets), targets, {})
        pending = with_type_settled(scene, pending, targets)
        unknown: dict[int, CardRow] = {}  # for the targets whose results depend on a prompt
        notes: list[CardRow] = []
        for who in targets:
            plan = Plan(question=TYPE_QUESTION) if pending.possible_types else pending.plan_for(scene, who)
            needs_answer = pending.possible_types or not plan.is_ready
            if needs_answer or pending.roll is None:
                text = plan.question if needs_answer else "asks next for the total that the player rolled"
                unknown[who] = CardRow(self._table.rows.row(who).name, (Span(text),), "text")
            elif (usual := pending.with_usual_answers(who, plan)) is not pending:
                pending = usual
                notes.append(note_row("Asks first", plan.question))
            if plan.skipped_defence:
                notes.append(note_row("Plain damage", plan.skipped_defence))
        for tag in tags_that_would_count(scene, pending, targets[:_MAX_TARGETS_CHECKED_FOR_TAGS]):
            notes.append(note_row("Tag", f"{tag} would count only as the type, which is the first word"))
        if ignored := self._note_ignored_by_targets(pending, targets):
            notes.append(note_row("Other game", f"ignores: {ignored}"))
        lines = self._preview_in_table(pending, targets, known=tuple(who for who in targets if who not in unknown))
        return [*receipt_rows(lines, targets, unknown), *dict.fromkeys(notes)]

    def _note_ignored_by_targets(self, pending: PendingHit, targets: Targets) -> str:
        """Return the attack's note, such as its save, if any target has another ruleset and so ignores it."""
        if pending.heals or not (pending.attack and pending.by):
            return ""
        ruleset = self._scene.ruleset_of(pending.by)
        note = ruleset.display.attack_note(self._scene.fight.profiles[pending.by], pending.attack)
        return note if any(self._scene.ruleset_of(who) is not ruleset for who in targets) else ""

    def _preview_in_table(self, pending: _SingleAction, targets: Targets, known: Targets) -> list[LogLine]:
        """Highlight the targets' rows, and show the results of the `known` ones there. Return their log lines."""
        previews, lines = {who: self._table.rows.row(who) for who in targets}, []
        if known:
            tx = self._scene.preview(pending.to_command(self._scene, known))
            lines = tx.lines
            first_receipts = {line.who: line.receipt for line in reversed(lines)}
            previews |= {who: row_of(tx.fight, tx.rulesets, who, receipt=first_receipts.get(who, ())) for who in known}
        self._table.rows.set_previews(previews)
        return lines
