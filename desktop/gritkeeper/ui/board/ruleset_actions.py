"""The ways to a game's own actions: its menu, its one-click deeds, and what its rules offer."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QMenu

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.ruleset.display import QuickAction
from gritkeeper.domain.values import Inputs
from gritkeeper.ui.board.hit.controller import HitController
from gritkeeper.ui.board.inspector.inspector import Inspector
from gritkeeper.ui.board.table.view import CombatantTable
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.board.turn_bar import REVEAL, TurnBar
from gritkeeper.ui.screen import Screen
from gritkeeper.ui.widgets.basic import literal, passing_menu


class RulesetActions(QObject):
    def __init__(
        self,
        screen: Screen,
        table: CombatantTable,
        tray: Tray,
        turn_bar: TurnBar,
        inspector: Inspector,
        hits: HitController,
    ) -> None:
        super().__init__(screen)
        self._screen, self._scene, self._table, self._tray = screen, screen.scene, table, tray
        self._turn_bar, self._inspector, self._hits = turn_bar, inspector, hits
        turn_bar.deed_asked.connect(self._do)
        turn_bar.offer_taken.connect(self._take_offer)
        inspector.action_asked.connect(self._ask_for_selected)
        inspector.details.deed_asked.connect(lambda deed: self._do(inspector.subject, deed))

    def pop_up(self) -> None:
        menu = passing_menu(self._table)
        self._list(menu)
        menu.popup(self._table.viewport().mapToGlobal(self._table.row_rect(self._inspector.subject).center()))

    def _list(self, menu: QMenu) -> None:
        who, scene = self._inspector.subject, self._scene
        ruleset, target = scene.ruleset_of(who), scene.fight.target(who)
        for id_, kind in ruleset.actions.items():
            if kind.in_menu:
                menu.addAction(f"{literal(kind.label)}…", partial(self._ask_for_selected, id_))
        menu.addSeparator()
        facts = (
            fact for section in ruleset.display.details_for(target, scene.fight.has_begun) for fact in section.facts
        )
        deeds = [(deed.label, deed) for deed in ruleset.display.turn_actions(target) if who == scene.fight.active]
        known = [deed.inputs for _, deed in deeds]
        deeds += [(f"{f.action.label} {f.name}", f.action) for f in facts if f.action and f.action.inputs not in known]
        for text, deed in deeds:
            menu.addAction(literal(text), partial(self._do, who, deed)).setEnabled(deed.allowed)
        if menu.isEmpty():
            menu.addAction("This game has no more actions").setEnabled(False)

    def _ask_for_selected(self, action: str) -> None:
        """Open the action's dialog on those of the selected combatants who have the inspected one's ruleset."""
        ruleset = self._scene.ruleset_of(self._inspector.subject)
        targets = tuple(who for who in self._table.selected() if self._scene.ruleset_of(who) is ruleset)
        self._open_dialog(action, targets)

    def _open_dialog(self, action: str, targets: tuple[int, ...], start: Inputs | None = None) -> QDialog:
        from gritkeeper.ui.board.dialogs.ruleset_action import ActionDialog

        dialog = ActionDialog(self._screen, self._scene, action, targets, start)
        dialog.open()
        return dialog

    def _execute(self, command: Command) -> None:
        self._screen.attempt(partial(self._scene.execute, command))

    def _do(self, who: int, deed: QuickAction) -> None:
        self._table.setFocus()  # the button is about to be replaced
        self._execute(RunAction(action=deed.action, targets=(who,), inputs=deed.inputs))

    def _take_offer(self, line: LogLine) -> None:
        offer, tray, fight = line.offer, self._tray, self._scene.fight
        assert offer is not None
        assert line.who is not None
        if offer is REVEAL:
            members = tuple(who for who in fight.group_of(line.who) if who in fight.profiles)
            self._execute(SetPlacement(targets=members, hidden=False))
        elif offer.action:
            dialog = self._open_dialog(offer.action, (line.who,), offer.inputs)
            dialog.accepted.connect(partial(self._turn_bar.withdraw, line))
        else:
            self._table.select([offer.against] if offer.against else self._table.selected())
            tray.marks.choose("by", line.who)
            attacks = [attack for attack in tray.hand.attacks if not attack.heals]
            if len(attacks) == 1 and offer.against:
                self._hits.deal(tray.hand.build_attack(line.who, attacks[0]), (offer.against,), typed=True)
            elif attacks:
                tray.offer_attacks()
            else:
                tray.hand.amounts_are_attacks = True
                tray.refresh()
                tray.begin_typing("")
