"""The widget that edits one command: a form for its inputs, and a row for each of its targets."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.base import Command
from gritkeeper.ui.forms.editors import Editor
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.labels import caption
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox


class TargetRow(QWidget):
    changed = Signal()

    def __init__(self, scene: Scene, who: int) -> None:
        super().__init__()
        self._scene, self._lineup = scene, scene.fight.lineup
        self.choice = ComboBox("Target", (scene.fight.profiles[other].name for other in self._lineup))
        self.choice.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.setCurrentIndex(self._lineup.index(who))
        self.choice.currentIndexChanged.connect(self.retarget)
        self.remove_button = button("Remove", look="link")
        self._top_line = hbox(Stretch(self.choice), self.remove_button)
        self._page = vbox(self._top_line, gap=0)
        self.setLayout(self._page)

    @property
    def who(self) -> int:
        return self._lineup[self.choice.currentIndex()]

    def in_tab_order(self) -> list[QWidget]:
        return [self.choice, self.remove_button]

    def retarget(self) -> None:
        self.changed.emit()


_Build = Callable[[Any, Sequence[Any]], Command]  # is given the form's values and the rows; may raise a Refusal
_NewRow = Callable[[Sequence[Any]], TargetRow]  # returns the row to add, given the rows so far


class CommandEditor(QWidget):
    changed = Signal()

    def __init__(
        self,
        form: Form[Any] | None,
        build: _Build,
        targets: Sequence[TargetRow] = (),
        new_row: _NewRow | None = None,
        title: str = "On",
    ) -> None:
        """`title` is the caption above the targets."""
        super().__init__()
        self.form, self._build_command = form, build
        self.targets: list[TargetRow] = []
        self._rows = vbox(gap=6)
        self.add_button = button("Add a target", partial(self._add_new_row, new_row), "link") if new_row else None
        page = vbox(gap=4)
        self.setLayout(page)
        if form:
            page.addWidget(form)
            form.changed.connect(self.changed)
            form.spelling_chosen.connect(self.changed)
        heading = hbox(caption(title), None, self.add_button) if self.add_button else hbox(caption(title), None)
        self.targets_box = container(vbox(heading, self._rows, gap=4))
        page.addWidget(self.targets_box)
        self.targets_box.setVisible(bool(targets))
        for target in targets:
            self._add_row(target)

    def editor(self, *path: str) -> Editor:
        """Return the editor at this path, from the first form that has one. A target's row may have a form too."""
        return next(form.editor(*path) for form in self.findChildren(Form) if form.has(*path))

    def in_tab_order(self) -> list[QWidget]:
        widgets = self.form.in_tab_order() if self.form else []
        widgets += [widget for target in self.targets for widget in target.in_tab_order()]
        return [*widgets, self.add_button] if self.add_button else widgets

    def command(self, show_errors: bool = False) -> Command | None:
        """Return the command as edited, or None if a field is invalid. It may raise a Refusal."""
        if not all(form.validated() if show_errors else form.valid_values() for form in self.findChildren(Form)):
            return None
        return self._build_command(self.form and self.form.valid_values(), self.targets)

    def _add_new_row(self, new_row: _NewRow) -> None:
        target = new_row(self.targets)
        self._add_row(target)
        target.choice.setFocus()

    def _add_row(self, target: TargetRow) -> None:
        self.targets.append(target)
        self._rows.addWidget(target)
        target.show()
        target.changed.connect(self.changed)
        target.remove_button.clicked.connect(partial(self._remove_row, target))
        self._on_targets_changed()

    def _remove_row(self, target: TargetRow) -> None:
        self.targets.remove(target)
        target.setParent(None)  # at once, so that `command` no longer finds the row's form
        target.deleteLater()
        self._on_targets_changed()

    def _on_targets_changed(self) -> None:
        for target in self.targets:
            target.remove_button.setVisible(len(self.targets) > 1)
        self.changed.emit()


def with_one_target(
    scene: Scene, form: Form[Any] | None, who: int, build: Callable[[Any, int], Command], title: str = "Who"
) -> CommandEditor:
    return CommandEditor(form, lambda values, rows: build(values, rows[0].who), [TargetRow(scene, who)], title=title)


def with_targets(
    scene: Scene,
    form: Form[Any] | None,
    targets: Sequence[int],
    build: Callable[[Any, tuple[int, ...]], Command],
    title: str = "On",
) -> CommandEditor:
    def build_from_rows(values: Any, rows: Sequence[TargetRow]) -> Command:
        return build(values, tuple(dict.fromkeys(row.who for row in rows)))

    def new_row(chosen: Sequence[TargetRow]) -> TargetRow:
        return TargetRow(scene, next_target(scene, chosen))

    return CommandEditor(form, build_from_rows, [TargetRow(scene, who) for who in targets], new_row, title)


def next_target(scene: Scene, targets: Sequence[TargetRow]) -> int:
    """Return the first combatant after the last target who is not yet a target, or else the last target."""
    lineup, chosen = scene.fight.lineup, [target.who for target in targets]
    start = lineup.index(chosen[-1])
    others = (who for who in lineup[start:] + lineup if who not in chosen)
    return next((who for who in others if not scene.fight.profiles[who].side.is_hazard), chosen[-1])
