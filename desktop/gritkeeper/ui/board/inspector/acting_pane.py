"""The upper part of the inspector: whoever is acting, with its abilities. It stays while the GM selects targets."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import base_name, join_nonempty
from gritkeeper.domain.views.ability_text import describe_progress
from gritkeeper.ui.board.avatar import Avatar, PortraitReader, draw_avatar
from gritkeeper.ui.board.inspector.ability_list import AbilityList, has_abilities
from gritkeeper.ui.board.tray.tray import Tray
from gritkeeper.ui.widgets.labels import caption, label, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, hbox, vbox
from gritkeeper.ui.widgets.painting import ANTIALIASING, draw_text
from gritkeeper.ui.widgets.theme import BOLD, font, metrics

MAX_ACTORS = 6  # of those that share a turn; the GM selects any others
_MAX_TURN_WIDTH = 175


def _actors(scene: Scene, selected: int | None) -> list[list[int]]:
    """Return those who act now and have abilities, as a list for each kind. A list starts with the one to show."""
    fight, active = scene.fight, scene.fight.active
    if active is None or fight.turn.active_slot is None or not fight.is_running:
        return []
    slots = [active] if fight.turn.interrupting else fight.sharing_turn(fight.turn.active_slot)
    owners = (who for who in map(fight.owner_of, slots) if who is not None and fight.is_acting(who))
    standing = [who for who in owners if scene.is_standing(who)] or [active]
    kinds: dict[str, list[int]] = {}
    for who in sorted(standing, key=lambda who: fight.participants[who].leader is not None):
        if has_abilities(fight.profiles[who]):
            members = kinds.setdefault(base_name(fight.profiles[who].name), [])
            members.insert(0 if who == selected else len(members), who)
    return list(kinds.values())[:MAX_ACTORS]


def _turn_text(fight: Fight) -> str:
    """Return text such as "turn 1 of 2". It is empty for a combatant's only turn."""
    slot, owner = fight.turn.active_slot, fight.owner_of(fight.turn.active_slot or 0)
    if fight.turn.interrupting:
        return "interrupts" if owner is None else f"interrupts {fight.profiles[owner].name}"
    slots = [] if owner is None else fight.slots_of(owner)
    if len(slots) < 2 or slot not in slots:
        return ""
    return f"turn {sorted(slots, key=fight.order.slot_ids.index).index(slot) + 1} of {len(slots)}"


def _subtitle(fight: Fight, members: list[int]) -> str:
    who, profile = members[0], fight.profiles[members[0]]
    leader = fight.profiles.get(fight.participants[who].leader or 0)
    role = describe_progress(profile.stats, fight.pools[who].phase) or profile.role_or_side
    others = f"acts with {len(members) - 1} more" if len(members) > 1 else ""
    return join_nonempty(" · ", f"{leader.name}'s companion" if leader else role, others)


class _Heading(QWidget):
    """A combatant's avatar, name and subtitle."""

    def __init__(self, read_portrait: PortraitReader) -> None:
        super().__init__()
        self._read_portrait = read_portrait
        self._shown: tuple[Avatar, str, str] | None = None
        self.setFixedHeight(38)

    def fill(self, avatar: Avatar, name: str, subtitle: str) -> None:
        if (avatar, name, subtitle) != self._shown:
            self._shown = (avatar, name, subtitle)
            self.setAccessibleName(f"{name}: {subtitle}")
            self.setToolTip(tooltip(f"{name}\n{subtitle}"))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown:
            avatar, name, subtitle = self._shown
            with QPainter(self) as painter:
                painter.setRenderHint(ANTIALIASING)
                draw_avatar(painter, QRect(3, 4, 30, 30), avatar, self._read_portrait)
                draw_text(painter, 43, 11, self.width(), name, size=17, weight=BOLD)
                draw_text(painter, 43, 29, self.width(), subtitle, "muted", 12)


class ActingPane(QWidget):
    height_changed = Signal()

    def __init__(self, scene: Scene, tray: Tray, execute: Callable[[Command], bool]) -> None:
        super().__init__()
        self._scene, self._tray, self._execute = scene, tray, execute
        self.headings: list[_Heading] = []  # these two grow as needed, and hide those that are spare
        self._lists: list[AbilityList] = []
        self.lists: dict[int, AbilityList] = {}  # those that are showing, by combatant
        self.turn = label("", "muted", font(12))
        self.turn.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.turn.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._layout = vbox(hbox(caption("Acting now", "guard"), Stretch(self.turn)), gap=4, margins=(14, 9))
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def fill(self, selected: int | None) -> None:
        fight, actors = self._scene.fight, _actors(self._scene, selected)
        while len(self._lists) < len(actors):
            self.headings.append(_Heading(self._scene.campaign.statblocks.portrait))
            self._lists.append(AbilityList(self._scene, self._tray, self._execute, is_acting=True))
            self._layout.addWidget(self.headings[-1])
            self._layout.addWidget(self._lists[-1])
        self.lists = {members[0]: abilities for members, abilities in zip(actors, self._lists, strict=False)}
        for index, (heading, abilities) in enumerate(zip(self.headings, self._lists, strict=True)):
            members = actors[index] if index < len(actors) else []
            heading.setVisible(bool(members))
            abilities.fill(members[0] if members else None)
            if members:
                profile = fight.profiles[members[0]]
                heading.fill(Avatar.of(profile), profile.name, _subtitle(fight, members))
        turn = _turn_text(fight) if actors else ""
        self.turn.setText(metrics(12).elidedText(turn, Qt.TextElideMode.ElideRight, _MAX_TURN_WIDTH))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().height() != event.oldSize().height():
            self.height_changed.emit()
