"""The dialog for one of a ruleset's own actions, such as a repair. It previews the receipt as the GM types."""

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.party_actions import default_inputs_for_all
from gritkeeper.domain.values import Refusal, Value
from gritkeeper.ui.board.hit.receipt_card import ReceiptCard, receipt_rows, rows_per_combatant
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.labels import set_text_or_hide


class ActionDialog(FormDialog[Value]):
    def __init__(
        self, parent: QWidget, scene: Scene, action: str, targets: tuple[int, ...], preset: JsonObject | None = None
    ) -> None:
        self._scene, self._action, self._targets = scene, action, targets
        ruleset = scene.ruleset_of(targets[0])
        kind = self._kind = ruleset.actions[action]
        defaults = default_inputs_for_all(ruleset, map(scene.fight.target, targets), action)
        model = ruleset.forms.form_model(list(map(scene.fight.target, targets)), action) or kind.model
        form = Form(model, defaults | (preset or {}), Vocabulary(scene, ruleset))
        self.card = ReceiptCard(None)
        title = f"{kind.label}: {scene.fight.label_for(targets)}"
        super().__init__(parent, title, form, self._execute, "Apply", 560, [self.card])
        if not form.in_tab_order():
            self.body.hide()
        form.changed.connect(self._on_edited)
        self._preview()

    def _command(self, values: Value) -> RunAction:
        self._kind.check_required_inputs(values)
        return RunAction(action=self._action, targets=self._targets, inputs=values.model_dump(mode="json"))

    def _execute(self, values: Value) -> None:
        self._scene.execute(self._command(values))

    def _on_edited(self) -> None:
        if self.form.valid_values() is None or self.form.first_message:
            self.form.validated(take_focus=False)  # to say why the receipt has gone
        self._preview()

    def _preview(self) -> None:
        values, lines, refusal = self.form.valid_values(), [], ""
        try:
            lines = [] if values is None else self._scene.preview(self._command(values)).lines
        except Refusal as error:
            refusal = str(error)
        set_text_or_hide(self.refusal, refusal)
        self.confirm.setEnabled(not refusal)
        self.card.setVisible(bool(lines))
        if lines:
            has_many_targets = len(self._targets) > 1
            items = rows_per_combatant(lines) if has_many_targets else receipt_rows(lines, self._targets, {})
            self.card.fill("For each" if has_many_targets else lines[0].name, items)
            self.card.setFixedHeight(self.card.sizeHint().height())
