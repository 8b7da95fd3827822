"""The part of the End dialog that hands out rewards. It is only a button until the GM uses it."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QVBoxLayout, QWidget

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.campaign.write_back.rewards import likely_companions, members_who_left
from gritkeeper.domain.characters.details import MAX_AMOUNT, MAX_BALANCES, balance_names, typed_amount
from gritkeeper.domain.characters.rewards import Recipient, Reward, Rewards, describe_shares
from gritkeeper.domain.names import join_names
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal, one_line
from gritkeeper.ui.forms.form import set_tab_order
from gritkeeper.ui.tasks.progress import paint_now_and_then
from gritkeeper.ui.widgets.controls import ComboBox, button, button_text
from gritkeeper.ui.widgets.labels import ElidedLabel, caption, label, shrinkable
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox
from gritkeeper.ui.widgets.theme import font

_COLUMNS = 2  # of the recipients


class _Row(QWidget):
    changed = Signal()

    def __init__(self, number: int, names: Sequence[str], name: str) -> None:
        super().__init__()
        self.amount, self.balance = QLineEdit(), ComboBox(f"Balance of reward {number}", names)
        self.how = ComboBox(f"Who gets reward {number}", ("to each", "split among them"))
        self.amount.setAccessibleName(f"Amount of reward {number}")
        self.amount.setPlaceholderText("Amount")
        self.amount.setMaxLength(MAX_NAME_LENGTH)
        self.amount.setFixedWidth(110)
        self.balance.setEditable(True)
        self.balance.setInsertPolicy(ComboBox.InsertPolicy.NoInsert)
        self.balance.setFixedWidth(190)
        self.balance.setCurrentText(name)
        if name_field := self.balance.lineEdit():
            name_field.setMaxLength(MAX_NAME_LENGTH)
            name_field.setPlaceholderText("XP, money…")
        for signal in (self.amount.textChanged, self.balance.currentTextChanged, self.how.currentIndexChanged):
            signal.connect(self.changed)
        self.setLayout(hbox(self.amount, self.balance, self.how, None))

    def reward(self) -> Reward | None:
        """Return None if no amount is typed, or 0."""
        amount, name = typed_amount(self.amount.text().strip() or "0", 0), one_line(self.balance.currentText())
        if not 0 <= amount <= MAX_AMOUNT:
            raise Refusal(f"A reward must be from 1 to {MAX_AMOUNT:,}.")
        if amount and not name:
            raise Refusal(f"Say what the reward of {amount:,} is, such as XP.")
        return Reward(balance=name, amount=amount, is_split=self.how.currentIndex() == 1) if amount else None


class _Candidate(NamedTuple):
    name: str
    key: int | None  # of their statblock; None for a guest, who has one only if End adds them to the party
    who: int | None  # None if they have left the fight
    box: QCheckBox
    share: QLabel


class RewardsPanel(QWidget):
    resized = Signal()

    def __init__(self, encounter: Encounter, members: Collection[int], guest_boxes: Mapping[int, QCheckBox]) -> None:
        """`guest_boxes` are the End dialog's, for those on the party's side who are not in the party."""
        super().__init__()
        self._encounter, self._members, self._guest_boxes = encounter, members, guest_boxes
        self.rows: list[_Row] = []
        self._candidates: list[_Candidate] = []
        self.opener = button("+ Hand out rewards", self.unfold, tip="XP, money or anything else that you count")
        self.setLayout(vbox(hbox(self.opener, None), gap=0))

    def restore(self, rewards: Rewards) -> None:
        """Fill in the rewards of an End that was undone."""
        self.unfold()
        for index, reward in enumerate(rewards.given):
            row = self.rows[index] if index < len(self.rows) else self._add_row()
            row.amount.setText(str(reward.amount))
            row.balance.setCurrentText(reward.balance)
            row.how.setCurrentIndex(reward.is_split)
        self._left_out_note.hide()
        keys, names = ({getattr(each, field) for each in rewards.recipients} for field in ("key", "name"))
        for candidate in self._candidates:
            candidate.box.setChecked(candidate.key in keys if candidate.key else candidate.name in names)

    def unfold(self) -> None:
        encounter, fight = self._encounter, self._encounter.fight
        party = encounter.campaign.statblocks.read((), and_party=True)
        self._names = balance_names(member.details for member in party.values())
        for who in (*self._members, *self._guest_boxes):
            key = fight.origins[who].key if who in self._members else None
            took_part = fight.is_character(who) and fight.has_arrived(who)
            self._add_candidate(fight.profiles[who].name, key, who, took_part)
        for key, member in members_who_left(encounter, paint_now_and_then()).items():
            self._add_candidate(member.profile.name, key, None, not member.profile.companion_of)
        unplayed = likely_companions(party)
        left_out = [each for each in self._candidates if each.key in unplayed and each.box.isChecked()]
        for candidate in left_out:
            candidate.box.setChecked(False)
        self._left_out_note = shrinkable(label("", "muted", font(12)))
        if left_out:
            names = join_names([each.name for each in left_out])
            self._left_out_note.setText(f"Unticked at first, for having no player and no balances: {names}.")
        grid, self._row_layout = QGridLayout(), vbox(gap=5)
        grid.setVerticalSpacing(5)
        for index, candidate in enumerate(self._candidates):
            grid.addLayout(hbox(candidate.box, Stretch(candidate.share)), *divmod(index, _COLUMNS))
            grid.setColumnStretch(index % _COLUMNS, 1)
        self._another = button("+ Another reward", lambda: self._add_row().amount.setFocus(), "small")
        note = label("The players see the amounts.", "muted", font(12))
        title = hbox(caption("Rewards"), note, None)
        body = container(vbox(title, self._row_layout, hbox(self._another, None), grid, self._left_out_note, gap=5))
        self._left_out_note.setVisible(bool(left_out))
        cast(QVBoxLayout, self.layout()).addWidget(body)
        body.show()
        self._add_row().amount.setFocus()
        self.opener.hide()

    def _add_candidate(self, name: str, key: int | None, who: int | None, is_checked: bool) -> None:
        box = QCheckBox(button_text(name, 150) + (" (left early)" if who is None else ""))
        box.setChecked(is_checked)
        box.toggled.connect(self._show_shares)
        if guest_box := self._guest_boxes.get(who or 0):
            box.setToolTip("Only someone who is added to the party can get a reward.")
            guest_box.toggled.connect(self._show_shares)
        self._candidates.append(_Candidate(name, key, who, box, ElidedLabel("health", 13)))

    def _add_row(self) -> _Row:
        used = {row.balance.currentText().casefold() for row in self.rows}
        unused = (name for name in self._names if name.casefold() not in used)
        row = _Row(len(self.rows) + 1, self._names, next(unused, ""))
        row.changed.connect(self._show_shares)
        self.rows.append(row)
        self._row_layout.addWidget(row)
        row.show()
        self._another.setVisible(len(self.rows) < MAX_BALANCES)
        fields = (field for each in self.rows for field in (each.amount, each.balance, each.how))
        set_tab_order([self.opener, *fields, self._another, *(each.box for each in self._candidates)])
        self._show_shares()
        self.resized.emit()
        return row

    def _recipients(self) -> list[_Candidate]:
        return [each for each in self._candidates if each.box.isChecked() and each.box.isEnabled()]

    def _given(self) -> tuple[Reward, ...]:
        return tuple(filter(None, (row.reward() for row in self.rows)))

    def _show_shares(self) -> None:
        for candidate in self._candidates:
            candidate.share.setText("")
            if guest_box := self._guest_boxes.get(candidate.who or 0):
                candidate.box.setEnabled(guest_box.isChecked())
        recipients = self._recipients()
        with suppress(Refusal):  # it is shown if the GM ends the fight like this
            given = self._given()
            for index, recipient in enumerate(recipients):
                recipient.share.setText(describe_shares(given, index, len(recipients)))

    def rewards(self, kept: Sequence[int]) -> Rewards | None:
        """Return None if there are none. `kept` are the combatants whom End stores, which decides a guest's key."""
        if not (given := self._given()):
            return None
        if not (chosen := self._recipients()):
            raise Refusal("Tick who gets the rewards, or clear their amounts.")
        plan = carry_over.plan_kept(self._encounter, kept)
        recipients = (Recipient(key=each.key or plan[each.who or 0][0], name=each.name) for each in chosen)
        return Rewards(given=given, recipients=tuple(recipients))
