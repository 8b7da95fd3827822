"""Runs a ruleset's own actions, whether from their menu, from a button, or from an offer in the turn bar."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog

from gritkeeper.dice.rolling import roll_from_notation, roll_if_dice, roll_total
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.commands.abilities import UseAbility
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.weapons import ability_named
from gritkeeper.domain.ruleset.parts.display import QuickAction
from gritkeeper.domain.values import MAX_NUMBER, Inputs
from gritkeeper.pending.offers import REVEAL_OFFER
from gritkeeper.ui.board.hit.controller import HitController
from gritkeeper.ui.board.inspector.inspector import Inspector
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.board.turn_bar import TurnBar
from gritkeeper.ui.forms.editors import typed_number
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.widgets.controls import button_text, temporary_menu


class RulesetActions(QObject):
    def __init__(
        self, screen: Screen, table: CombatantTable, tray: Tray, bar: TurnBar, inspector: Inspector, hits: HitController
    ) -> None:
        super().__init__(screen)
        self._screen, self._scene, self._table, self._tray = screen, screen.scene, table, tray
        self._turn_bar, self._inspector, self._hit_controller = bar, inspector, hits
        bar.quick_action_clicked.connect(self._run_quick_action)
        bar.offer_taken.connect(self._take_offer)
        bar.total_entered.connect(self._enter_total)
        bar.ability_chosen.connect(self._use_ability)
        bar.focus_released.connect(table.setFocus)
        inspector.action_requested.connect(self._open_for_selected)
        inspector.details.quick_action_clicked.connect(lambda what: self._run_quick_action(inspector.inspected, what))

    def show_menu(self) -> None:
        who, fight, menu = self._inspector.inspected, self._scene.fight, temporary_menu(self._table)
        ruleset, target = self._scene.ruleset_of(who), fight.target(who)
        for action_id, kind in ruleset.actions.items():
            if kind.in_menu:
                menu.addAction(f"{button_text(kind.label)}…", partial(self._open_for_selected, action_id))
        menu.addSeparator()
        turn_actions = ruleset.display.turn_actions(target) if who == fight.active else ()
        items = [(action.label, action) for action in turn_actions]
        for section in ruleset.display.details_for(target, fight.has_begun):
            for fact in section.facts:
                if fact.action and all(fact.action.inputs != action.inputs for action in turn_actions):
                    items.append((f"{fact.action.label} {fact.name}", fact.action))
        for text, action in items:
            menu.addAction(button_text(text), partial(self._run_quick_action, who, action)).setEnabled(action.allowed)
        if menu.isEmpty():
            menu.addAction("This game has no more actions").setEnabled(False)
        menu.popup(self._table.viewport().mapToGlobal(self._table.row_rect(who).center()))

    def _open_for_selected(self, action_id: str) -> None:
        """Open the action's dialog on those of the selected combatants who have the inspected one's ruleset."""
        ruleset = self._scene.ruleset_of(self._inspector.inspected)
        targets = tuple(who for who in self._table.selected() if self._scene.ruleset_of(who) is ruleset)
        offers = (line.offer for line in self._turn_bar.offers if line.offer and (line.who,) == targets)
        offered = next((offer.inputs for offer in offers if offer.is_check and offer.action == action_id), None)
        self._open_dialog(action_id, targets, offered)

    def _open_dialog(self, action_id: str, targets: tuple[int, ...], initial: Inputs | None = None) -> QDialog:
        from gritkeeper.ui.board.dialogs.ruleset_action import ActionDialog  # late, for a quicker start

        dialog = ActionDialog(self._screen, self._scene, action_id, targets, initial)
        dialog.open()
        return dialog

    def _execute(self, command: Command) -> None:
        self._screen.attempt(partial(self._scene.execute, command))

    def _run_quick_action(self, who: int, quick_action: QuickAction) -> None:
        self._table.setFocus()  # the button that has the focus is about to be replaced
        self._execute(RunAction(action=quick_action.action, targets=(who,), inputs=quick_action.inputs))

    def _take_offer(self, line: LogLine, roll: bool) -> None:
        offer, tray, fight = line.offer, self._tray, self._scene.fight
        assert offer is not None
        assert line.who is not None
        if offer is REVEAL_OFFER:
            members = tuple(who for who in fight.group_of(line.who) if who in fight.profiles)
            self._execute(SetPlacement(targets=members, hidden=False))
        elif offer.is_check:
            result, faces = roll_from_notation(offer.dice)
            inputs = offer.inputs | {"roll": result}
            self._execute(RunAction(action=offer.action, targets=(line.who,), inputs=inputs, rolled=faces))
        elif offer.is_immediate:
            inputs = offer.inputs | {"roll": roll_total(offer.dice)} if offer.dice and roll else offer.inputs
            self._execute(RunAction(action=offer.action, targets=(line.who,), inputs=inputs))
        elif offer.ability:
            self._use_ability(line.who, offer.ability, offer.against)
        elif offer.action:
            dialog = self._open_dialog(offer.action, (line.who,), offer.inputs)
            dialog.accepted.connect(partial(self._turn_bar.remove_offer, line))
        else:  # the offer is an attack
            self._table.select([offer.against] if offer.against else self._table.selected())
            tray.marks.override("by", line.who)
            attacks = [attack for attack in tray.builder.attacks if attack.is_offensive and not attack.trigger]
            if len(attacks) == 1 and offer.against:
                pending = tray.builder.build_attack(line.who, attacks[0])
                self._hit_controller.submit(pending, (offer.against,), typed=True)
            elif attacks:
                tray.show_attacks_menu()
            else:
                tray.builder.amounts_are_attacks = True
                tray.refresh()
                tray.begin_typing("")

    def _enter_total(self, line: LogLine, text: str) -> None:
        assert line.offer is not None
        assert line.who is not None
        total, faces = roll_if_dice(text) or (typed_number(text), "")
        if isinstance(total, int) and abs(total) <= MAX_NUMBER:
            inputs = line.offer.inputs | {"total": total}
            self._execute(RunAction(action=line.offer.action, targets=(line.who,), inputs=inputs, rolled=faces))
        else:
            self._screen.notify("Type the total as a whole number, or press R to have it rolled.")

    def _use_ability(self, who: int, name: str, against: int | None = None) -> None:
        """Deal it to the target that the trigger gave. With none, put it in the tray for the GM to aim."""
        fight = self._scene.fight
        ability = ability_named(fight, who, name)
        if not isinstance(ability, Attack):
            self._execute(UseAbility(by=who, name=name))
        elif against in fight.profiles and against and not fight.profiles[against].side.is_hazard:
            self._hit_controller.submit(self._tray.builder.build_attack(who, ability), (against,), typed=True)
        else:
            self._tray.type_attack(who, ability)
