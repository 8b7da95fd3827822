"""One of a ruleset's own actions, with its receipt shown before it is done."""

from PySide6.QtWidgets import QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.commands.damage import RunAction
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.values import MAX_NUMBER, Refusal, Value
from gritkeeper.ui.board.hit.receipt_card import ReceiptCard, items_for, one_for_each
from gritkeeper.ui.forms.dialog import FormDialog
from gritkeeper.ui.forms.form import Form
from gritkeeper.ui.forms.vocabulary import Vocabulary
from gritkeeper.ui.widgets.basic import say


class ActionDialog(FormDialog[Value]):
    def __init__(
        self, parent: QWidget, scene: Scene, action: str, targets: tuple[int, ...], start: JsonObject | None = None
    ) -> None:
        self._scene, self._action, self._targets = scene, action, targets
        game = scene.ruleset_of(targets[0])
        kind = self._kind = game.actions[action]
        usual: JsonObject = {}
        for inputs in (game.forms.default_inputs(scene.fight.target(who), action) for who in targets):
            # Enough for whoever needs most.
            usual |= {
                key: min(value, MAX_NUMBER) if isinstance(value, int) else value
                for key, value in inputs.items()
                if key not in usual or (isinstance(value, int) and value > usual[key])
            }
        form = Form(kind.model, usual | (start or {}), Vocabulary(scene, game))
        self.card = ReceiptCard(None)
        title = f"{kind.label}: {scene.fight.label_for(targets)}"
        super().__init__(parent, title, form, self._execute, "Apply", 560, [self.card])
        if not kind.model.model_fields:
            self.body.hide()
        form.changed.connect(self._edited)
        self._preview()

    def _command(self, answer: Value) -> RunAction:
        self._kind.check_required_inputs(answer)
        return RunAction(action=self._action, targets=self._targets, inputs=answer.model_dump(mode="json"))

    def _execute(self, answer: Value) -> None:
        self._scene.execute(self._command(answer))

    def _edited(self) -> None:
        if self.form.as_it_stands() is None or self.form.first_message:
            self.form.validated(take_focus=False)  # to say why the receipt has gone
        self._preview()

    def _preview(self) -> None:
        answer, lines, refusal = self.form.as_it_stands(), [], ""
        try:
            lines = [] if answer is None else self._scene.preview(self._command(answer)).lines
        except Refusal as error:
            refusal = str(error)
        say(self.refusal, refusal)
        self.confirm.setEnabled(not refusal)
        self.card.setVisible(bool(lines))
        if lines:
            several = len(self._targets) > 1
            items = one_for_each(lines) if several else items_for(lines, self._targets, {})
            self.card.fill("For each" if several else lines[0].name, items)
            self.card.setFixedHeight(self.card.sizeHint().height())
