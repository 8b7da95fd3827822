"""The widget that edits one command: a form for its inputs, and a row for each of its targets.

A row is slow to build. So if there are many targets, all but the first are only listed until the GM opens them.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.base import Command
from gritkeeper.ui.corrections.closed_targets import ClosedTargets
from gritkeeper.ui.forms.editors import Editor
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.tasks.progress import let_window_paint
from gritkeeper.ui.widgets.controls import ComboBox, button
from gritkeeper.ui.widgets.labels import caption
from gritkeeper.ui.widgets.layouts import Stretch, container, hbox, vbox

MAX_OPEN_AT_FIRST = 6


class EditedTarget:
    """One target of the command, as the GM has left it so far."""

    def __init__(self, scene: Scene, who: int) -> None:
        self.scene, self.who = scene, who

    @property
    def caption(self) -> str:
        return self.scene.fight.profiles[self.who].name

    def make_row(self) -> "TargetRow":
        return TargetRow(self)


class TargetRow(QWidget):
    changed = Signal()

    def __init__(self, target: EditedTarget) -> None:
        super().__init__()
        fight = target.scene.fight
        self._target, self._lineup = target, fight.lineup
        self.choice = ComboBox("Target", (fight.profiles[other].name for other in self._lineup))
        self.choice.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.setCurrentIndex(self._lineup.index(target.who))
        self.choice.currentIndexChanged.connect(self._on_target_chosen)
        self.remove_button = button("Remove", look="link")
        self._top_line = hbox(Stretch(self.choice), self.remove_button)
        self._page = vbox(self._top_line, gap=0)
        self.setLayout(self._page)

    def in_tab_order(self) -> list[QWidget]:
        return [self.choice, self.remove_button]

    def _on_target_chosen(self, index: int) -> None:
        self._target.who = self._lineup[index]
        self.retarget()

    def retarget(self) -> None:
        self.changed.emit()


_Build = Callable[[Any, Sequence[Any]], Command]  # is given the form's values and the targets; may raise a Refusal
_NewTarget = Callable[[Sequence[Any]], EditedTarget]  # returns the target to add, given those so far


class CommandEditor(QWidget):
    changed = Signal()

    def __init__(
        self,
        form: Form[Any] | None,
        build: _Build,
        targets: Sequence[EditedTarget] = (),
        new_target: _NewTarget | None = None,
        title: str = "On",
    ) -> None:
        """`title` is the caption above the targets."""
        super().__init__()
        self.form, self._build_command = form, build
        self.targets = list(targets)
        self._rows: dict[EditedTarget, TargetRow] = {}  # of the targets that are open, from the top down
        self._row_layout = vbox(gap=6)
        self.add_button = button("Add a target", partial(self._add, new_target), "link") if new_target else None
        page = vbox(gap=4)
        self.setLayout(page)
        if form:
            page.addWidget(form)
            form.changed.connect(self.changed)
            form.spelling_chosen.connect(self.changed)
        heading = hbox(caption(title), None, self.add_button) if self.add_button else hbox(caption(title), None)
        box_layout = vbox(heading, self._row_layout, gap=4)
        self.targets_box = container(box_layout)
        page.addWidget(self.targets_box)
        self.targets_box.setVisible(bool(targets))
        self._closed: ClosedTargets[EditedTarget] | None = None
        if len(targets) > MAX_OPEN_AT_FIRST:
            self._closed = ClosedTargets({target: target.caption for target in targets[1:]}, self._open_and_focus)
            box_layout.insertWidget(1, self._closed)
        for target in targets[:1] if self._closed else targets:
            self._open(target)
            if len(targets) > 1:
                let_window_paint()

    def editor(self, *path: str) -> Editor:
        """Return the editor at this path, from the first form that has one. A target's row may have a form too."""
        return next(form.editor(*path) for form in self.findChildren(Form) if form.has(*path))

    def in_tab_order(self) -> list[QWidget]:
        widgets = self.form.in_tab_order() if self.form else []
        widgets += [self._closed.list] if self._closed else []
        widgets += [widget for row in self._rows.values() for widget in row.in_tab_order()]
        return [*widgets, self.add_button] if self.add_button else widgets

    def command(self, show_errors: bool = False) -> Command | None:
        """Return the command as edited, or None if a field is invalid. It may raise a Refusal."""
        if not all(form.validated() if show_errors else form.valid_values() for form in self.findChildren(Form)):
            return None
        return self._build_command(self.form and self.form.valid_values(), self.targets)

    def _add(self, new_target: _NewTarget) -> None:
        self.targets.append(new_target(self.targets))
        self._open_and_focus(self.targets[-1])

    def _open_and_focus(self, target: EditedTarget) -> None:
        self._open(target)
        self._rows[target].choice.setFocus()

    def _open(self, target: EditedTarget) -> None:
        """Give the target a row. If there is a list, the row goes right under it, where the GM is looking."""
        row = target.make_row()
        self._rows = {target: row} | self._rows if self._closed else self._rows | {target: row}
        self._row_layout.insertWidget(0 if self._closed else -1, row)
        row.show()
        row.changed.connect(self.changed)
        row.remove_button.clicked.connect(partial(self._remove, target))
        self._on_targets_changed()

    def _remove(self, target: EditedTarget) -> None:
        self.targets.remove(target)
        row = self._rows.pop(target)
        row.setParent(None)  # at once, so that `command` no longer finds the row's form
        row.deleteLater()
        self._on_targets_changed()

    def _on_targets_changed(self) -> None:
        for row in self._rows.values():
            row.remove_button.setVisible(len(self.targets) > 1)
        self.changed.emit()


def with_one_target(
    scene: Scene, form: Form[Any] | None, who: int, build: Callable[[Any, int], Command], title: str = "Who"
) -> CommandEditor:
    target = EditedTarget(scene, who)
    return CommandEditor(form, lambda values, _: build(values, target.who), [target], title=title)


def with_targets(
    scene: Scene,
    form: Form[Any] | None,
    targets: Sequence[int],
    build: Callable[[Any, tuple[int, ...]], Command],
    title: str = "On",
) -> CommandEditor:
    def build_on(values: Any, chosen: Sequence[EditedTarget]) -> Command:
        return build(values, tuple(dict.fromkeys(target.who for target in chosen)))

    def new_target(chosen: Sequence[EditedTarget]) -> EditedTarget:
        return EditedTarget(scene, next_target(scene, chosen))

    return CommandEditor(form, build_on, [EditedTarget(scene, who) for who in targets], new_target, title)


def next_target(scene: Scene, targets: Sequence[EditedTarget]) -> int:
    """Return the first combatant after the last target who is not yet a target, or else the last target."""
    lineup, chosen = scene.fight.lineup, [target.who for target in targets]
    start = lineup.index(chosen[-1])
    others = (who for who in lineup[start:] + lineup if who not in chosen)
    return next((who for who in others if not scene.fight.profiles[who].side.is_hazard), chosen[-1])
