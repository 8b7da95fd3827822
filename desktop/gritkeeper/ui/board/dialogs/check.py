"""The dialog for a combatant's check. The app rolls it by the game's rules, or the GM types what was rolled."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import roll_from_spec
from gritkeeper.domain.commands.log_only import RollDice
from gritkeeper.domain.damage.notation import NotationError, parse_points
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.parts.checks import Check
from gritkeeper.domain.values import MAX_NAME_LENGTH, MAX_NUMBER, Refusal
from gritkeeper.pending.log_entry import PlainRoll
from gritkeeper.ui.forms.dialog import ChangeDialog
from gritkeeper.ui.forms.editors import choice_editor, typed_number
from gritkeeper.ui.forms.form import set_tab_order
from gritkeeper.ui.widgets.labels import caption, label, set_text_or_hide
from gritkeeper.ui.widgets.layouts import hbox, vbox
from gritkeeper.ui.widgets.theme import font


class CheckDialog(ChangeDialog):
    def __init__(self, parent: QWidget, scene: Scene, who: int, on_rolled: Callable[[RollDice], None]) -> None:
        super().__init__(parent, f"A check for {scene.fight.profiles[who].name}", "Roll", 540)
        self._who, self._on_rolled = who, on_rolled
        self._checks, self._target = scene.ruleset_of(who).checks, scene.fight.target(who)
        skills, verdicts = self._checks.skills(self._target), self._checks.verdicts
        self._kind = choice_editor("Check", {check.name: check.name for check in self._checks.options(self._target)})
        self._skill = choice_editor("Skill", {"No skill": ""} | {name: name for name in skills})
        self._verdict = choice_editor("Outcome", {"Not given": ""} | {each.capitalize(): each for each in verdicts})
        self._result, self._difficulty = QLineEdit(), QLineEdit(placeholderText="none")
        self._result.setAccessibleName("Result")
        self._difficulty.setAccessibleName(self._checks.difficulty_label)
        self._shown, self._note = QCheckBox("Players see it"), label("", "muted", font(13), wrap=True)
        choices = [self._kind.widget, *([self._skill.widget] if skills else [])]
        numbers = [self._difficulty, self._result, *([self._verdict.widget] if verdicts else [])]
        rows = (
            hbox(*(vbox(caption(each.accessibleName()), each, gap=4) for each in row), gap=12)
            for row in (choices, numbers)
        )
        self.lay_out(vbox(next(rows), self._note, next(rows), self._shown, gap=10))
        for changed in (self._kind.changed, self._skill.changed, self._result.textChanged):
            changed.connect(self._show_check)
        self._show_check()
        set_tab_order([*choices, *numbers, self._shown, self.confirm])
        self._kind.widget.setFocus()

    @property
    def _check(self) -> Check:
        options = self._checks.options(self._target, self._skill.read())
        return next(check for check in options if check.name == self._kind.read())

    def _show_check(self) -> None:
        check = self._check
        set_text_or_hide(self._note, check.note)
        self._result.setPlaceholderText(f"roll {check.roll}" if check.roll else "a total, or dice")
        self.confirm.setText("Roll" if check.roll and not self._result.text() else "Log it")

    def _total_and_faces(self, check: Check) -> tuple[int, str]:
        text = self._result.text().strip()
        if not text and check.roll:
            return roll_from_spec(check.roll)
        if isinstance(number := typed_number(text), int) and abs(number) <= MAX_NUMBER:
            return number, ""
        try:
            parse_points(text)
        except NotationError as error:
            self._result.setFocus()
            raise Refusal(f"Result: {error}" if text else "Type the total, or the dice to roll.") from None
        rolled = PlainRoll(text[:MAX_NAME_LENGTH]).to_command()
        return rolled.total, f"{text}: {rolled.faces}"

    def submit(self) -> bool:
        check, difficulty, against = self._check, typed_number(self._difficulty.text()), self._checks.difficulty_label
        if isinstance(difficulty, str) or abs(difficulty or 0) > MAX_NUMBER:
            self._difficulty.setFocus()
            raise Refusal(f"{against} must be a whole number, within {MAX_NUMBER:,} of 0.")
        total, faces = self._total_and_faces(check)
        verdict = self._verdict.read()
        if difficulty is not None:
            verdict = verdict if self._checks.verdicts else self._checks.verdict(total, difficulty)
            verdict = join_nonempty(" ", verdict, f"against {against} {difficulty}")
        name = join_nonempty(" + ", check.name, self._skill.read())[:MAX_NAME_LENGTH]
        total, shown = max(-MAX_NUMBER, min(MAX_NUMBER, total)), self._shown.isChecked()
        self._on_rolled(RollDice(formula=name, total=total, faces=faces, who=self._who, verdict=verdict, shown=shown))
        return True
