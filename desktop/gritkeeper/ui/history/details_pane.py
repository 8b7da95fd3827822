"""The fields for a character's player, level and balances. Each is saved, as one undo step, when the GM leaves it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.character_level import level_of, level_stat, with_level
from gritkeeper.domain.characters.details import (
    USUAL_BALANCES,
    CharacterDetails,
    balance_names,
    format_amount,
    typed_amount,
)
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import MAX_NAME_LENGTH, Refusal, copy_with, one_line
from gritkeeper.ui.forms.dialog import ask_name
from gritkeeper.ui.forms.form import set_tab_order
from gritkeeper.ui.widgets.controls import MenuButton, button_text
from gritkeeper.ui.widgets.labels import ElidedLabel, caption, label, set_style_property, tooltip
from gritkeeper.ui.widgets.layouts import Stretch, clear_layout, container, hbox, vbox
from gritkeeper.ui.widgets.theme import font
from gritkeeper.ui.widgets.timers import call_soon

_MAX_SUGGESTED = 8
Attempt = Callable[[Callable[[], object]], bool]  # makes a change, or tells the GM why not and returns False


class SavingField(QLineEdit):
    """Saves its text on Enter, and when it loses the focus. Esc takes back what was typed."""

    def __init__(self, name: str, save: Callable[[str], object], attempt: Attempt) -> None:
        super().__init__()
        self._save, self._attempt, self._saved_text = save, attempt, ""
        self.setAccessibleName(name)
        self.setMaxLength(MAX_NAME_LENGTH)

    @property
    def has_unsaved_text(self) -> bool:
        return self.text() != self._saved_text

    def show_saved(self, text: str) -> None:
        """Take on the saved value. What the GM is typing stays, unless that value has changed."""
        if text != self._saved_text:
            self._saved_text = text
            self.revert()

    def revert(self) -> None:
        self.setText(self._saved_text)
        self.setCursorPosition(0)
        set_style_property(self, "wrong", False)
        if self.hasFocus():
            self.selectAll()

    def commit(self) -> bool:
        if not self.has_unsaved_text:
            return True
        typed = self.text()
        self.revert()  # a save may move the focus, which must not save "+50" a second time
        if self._attempt(partial(self._save, one_line(typed))):
            return True
        self.setText(typed)
        set_style_property(self, "wrong", True)
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_undo = event.matches(QKeySequence.StandardKey.Undo)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
        elif self.has_unsaved_text and (is_undo or event.key() == Qt.Key.Key_Escape):
            self.revert()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        # With nothing typed, Undo and Redo belong to the page.
        if event.type() == QEvent.Type.ShortcutOverride and not self.has_unsaved_text:
            return False
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:  # so that typing +50 replaces the text
            call_soon(self, self.selectAll)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self.commit()


class DetailsPane(QWidget):
    def __init__(self, campaign: Campaign, attempt: Attempt) -> None:
        super().__init__()
        self._campaign, self._attempt, self._key = campaign, attempt, 0
        self.player = SavingField("Player", self._save_player, attempt)
        self.level = SavingField("Level", self._save_level, attempt)
        self.player.setPlaceholderText("Their name")
        self.level.setFixedWidth(62)
        self.balances: dict[str, SavingField] = {}  # by name
        self._row_menus: dict[str, MenuButton] = {}
        # The usual ones stay while the page is open, or typing in the first would take the others away.
        is_unused = not any(member.details.balances for member in campaign.party.members.values())
        self._usual_names = USUAL_BALANCES if is_unused else ()
        self._rows = vbox(gap=5)
        hint = label("Type an amount, or +50 or -20.", "muted", font(12), wrap=True)
        self.add_button = MenuButton(self._fill_add_menu, "Keep count of XP, money or anything else")
        self.add_button.setText("+ Add a balance")
        player, level = vbox(caption("Player"), self.player, gap=4), vbox(caption("Level"), self.level, gap=4)
        balances = vbox(caption("Balances"), self._rows, hint, hbox(self.add_button, None), gap=6)
        self.setLayout(vbox(hbox(Stretch(player), level), balances, gap=16))

    @property
    def fields(self) -> list[SavingField]:
        return [self.player, self.level, *self.balances.values()]

    def commit(self) -> bool:
        """Save whatever has been typed. Return False if some of it is refused."""
        return all(field.commit() for field in self.fields)

    def fill(self, key: int, statblock: Statblock) -> None:
        self._key, details, level = key, statblock.details, level_of(statblock)
        self.player.show_saved(details.player)
        self.level.show_saved("" if level is None else format_amount(level))
        self.level.setToolTip("This is the game's own stat." if level_stat(statblock.profile) else "")
        names = self._names_to_show(details) if statblock.in_party else []
        if set(names) != self.balances.keys():
            self._build_rows(names)
        for name, field in self.balances.items():
            amount = details.amount_of(name)
            field.show_saved("" if amount is None else format_amount(amount))
            self._row_menus[name].setEnabled(amount is not None)

    def _names_to_show(self, details: CharacterDetails) -> list[str]:
        """Return the character's balances and the party's. One that they lack is added when an amount is typed."""
        in_use = balance_names(member.details for member in self._campaign.party.members.values())
        names = (*(*self._usual_names, *in_use)[:_MAX_SUGGESTED], *(balance.name for balance in details.balances))
        return list({name.casefold(): name for name in names}.values())

    def _build_rows(self, names: list[str]) -> None:
        for field in self.balances.values():
            field.revert()
        clear_layout(self._rows)
        self.balances, self._row_menus, in_tab_order = {}, {}, list[QWidget]([self.level])
        for name in names:
            field = self.balances[name] = SavingField(name, partial(self._save_amount, name), self._attempt)
            field.setAlignment(Qt.AlignmentFlag.AlignRight)
            field.setFixedWidth(110)
            field.setPlaceholderText("none")
            title = ElidedLabel("text", 14)
            title.setText(name)
            title.setToolTip(tooltip(name))
            more = MenuButton(partial(self._fill_row_menu, name), "Rename or remove", "link", has_arrow=False)
            self._row_menus[name] = more
            more.setText("⋯")
            more.setAccessibleName(f"Rename or remove {name}")
            self._rows.addWidget(row := container(hbox(Stretch(title), field, more, gap=4)))
            row.show()
            in_tab_order += [field, more]
        set_tab_order([*in_tab_order, self.add_button])

    def _fill_add_menu(self, menu: QMenu) -> None:
        shown = {name.casefold() for name in self.balances}
        in_use = balance_names(member.details for member in self._campaign.party.members.values())
        names = (name for name in (*in_use, *USUAL_BALANCES) if name.casefold() not in shown)
        for name in list({name.casefold(): name for name in names}.values())[:_MAX_SUGGESTED]:
            menu.addAction(button_text(name), partial(self._attempt, partial(self._add, name)))
        menu.addAction("Another…", lambda: ask_name(self, "Add a balance", "", self._add, "Add"))

    def _fill_row_menu(self, name: str, menu: QMenu) -> None:
        menu.addAction("Rename…", lambda: ask_name(self, f"Rename {name}", name, partial(self._rename, name), "Rename"))
        menu.addAction("Remove", lambda: call_soon(self, partial(self._attempt, partial(self._remove, name))))

    @property
    def _statblock(self) -> Statblock:
        return self._campaign.statblocks.get(self._key)

    def _save(self, verb: str, what: str, statblock: Statblock) -> None:
        if statblock != self._statblock:
            self._campaign.statblocks.write(f"{verb} {what} of {statblock.profile.name}", {self._key: statblock})

    def _save_details(self, verb: str, what: str, details: CharacterDetails) -> None:
        self._save(verb, what, self._statblock.with_details(details))

    def _save_player(self, text: str) -> None:
        self._save_details("change", "the player", copy_with(self._statblock.details, player=text))

    def _save_level(self, text: str) -> None:
        statblock = self._statblock
        level = typed_amount(text, level_of(statblock) or 0) if text else None
        self._save(
            "change", "the level", with_level(self._campaign.rulesets[statblock.profile.ruleset], statblock, level)
        )

    def _save_amount(self, name: str, text: str) -> None:
        details = self._statblock.details
        amount = typed_amount(text or "0", details.amount_of(name) or 0)
        self._save_details("change", f"the {name}", details.with_amount(name, amount))

    def _add(self, name: str) -> None:
        details = self._statblock.details
        if details.amount_of(name) is not None:
            raise Refusal(f"There is already a balance named {name}.", "name")
        self._save_details("add", f"the {name}", details.with_amount(name, 0))
        field = self.balances[name]
        call_soon(field, lambda: field.setFocus(Qt.FocusReason.TabFocusReason))

    def _rename(self, old: str, new: str) -> None:
        self._save_details("rename", f"the {old}", self._statblock.details.renamed(old, new))

    def _remove(self, name: str) -> None:
        self._save_details("remove", f"the {name}", self._statblock.details.without(name))
        self.add_button.setFocus()
