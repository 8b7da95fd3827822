"""What a form offers from the open campaign: damage types, conditions and other choices. It queries unknown words."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Annotated, Any, Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from gritkeeper.campaign.scene import Scene
from gritkeeper.domain.damage.hit import ALL_TYPES, NONMAGICAL_PREFIX, TYPE_WORD_PATTERN, fold_case, without_wildcards
from gritkeeper.domain.damage.notation import TEMP_WORD, NotationError, parse_formula, types_and_tags_in
from gritkeeper.domain.effects.effect import NO_EFFECT, Effect
from gritkeeper.domain.effects.modifiers import EffectError, Resistance
from gritkeeper.domain.effects.text import parse_details, read_condition_text
from gritkeeper.domain.names import base_name
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import closest_type, unrecognized_words
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.ruleset.stats import fitted_modifier
from gritkeeper.domain.values import FormField, Refusal
from gritkeeper.storage.errors import StorageError
from gritkeeper.ui.widgets.controls import button, button_text
from gritkeeper.ui.widgets.dialogs import show_message_box
from gritkeeper.ui.widgets.labels import label
from gritkeeper.ui.widgets.layouts import Stretch, hbox
from gritkeeper.ui.widgets.theme import font

# The name of a Qt property that says what a line edit holds: "damage", "modifiers", or its `FormField.suggest`.
CONTENT_PROPERTY = "content"
_MAX_TYPES_LISTED = 14


class Vocabulary:
    def __init__(self, scene: Scene, *rulesets: AnyRuleset) -> None:
        self._scene, self._rulesets = scene, rulesets
        self.conditions = list(dict.fromkeys(kind.name for ruleset in rulesets for kind in ruleset.catalogue))
        self.has_type_wildcards = any(ruleset.stats_model.has_type_wildcards for ruleset in rulesets)

    def types(self) -> list[str]:
        return self._scene.damage_types(*self._rulesets)

    def types_and_wildcards(self) -> list[str]:
        types = [*self.types(), ALL_TYPES]
        return [*types, *(NONMAGICAL_PREFIX + type_ for type_ in types)]

    def unknown_types_in(self, line: QLineEdit) -> list[str]:
        words, known = damage_types_in(line), self.types()
        if words and line.property(CONTENT_PROPERTY) == "damage":
            return unrecognized_words(parse_formula(line.text()), known)
        return [word for word in (without_wildcards(words) if self.has_type_wildcards else words) if word not in known]

    @property
    def stat_labels(self) -> dict[str, str]:
        """The label of each stat that a modifier can change in the first game, by id."""
        return self._rulesets[0].stats_model.modifier_labels() if self._rulesets else {}

    def modifier_words(self) -> list[str]:
        """Return each way that a modifier can start, such as "DR" and "resist fire"."""
        verbs = ("resist", "vulnerable to", "immune to")
        stats = (label for ruleset in self._rulesets for label in ruleset.stats_model.modifier_labels().values())
        return [*stats, *verbs, *(f"{verb} {type_}" for type_ in self.types() for verb in verbs)]

    def add_type(self, word: str) -> None:
        self._scene.campaign.rulebook.add_damage_types(f"the type {word}", [word])

    def likely_condition(self, text: str) -> str | None:
        """Return the text respelled if it is close to a known condition, such as "Burning 3" for "Burnig 3"."""
        for ruleset in self._rulesets:
            kind, _amount, _tag = ruleset.catalogue.parse(text)
            if kind in ruleset.catalogue:
                return None
        head, details = read_condition_text(text)
        if details.effect.modifiers:  # a buff usually has a name of its own
            return None
        name = base_name(head)
        matches = get_close_matches(name.title(), self.conditions, n=1, cutoff=0.8)
        return matches[0] + text[len(name) :] if matches else None

    def modifiers_problem(self, text: str) -> str:
        """Return a sentence if the text cannot be read, or modifies something that none of the games has."""
        try:
            modifiers = parse_details(text).effect.modifiers
        except EffectError as error:
            return str(error)
        for modifier in modifiers:
            problems = []
            for ruleset in self._rulesets:
                try:
                    fitted_modifier(ruleset.stats_model, modifier)
                except EffectError as error:
                    problems.append(str(error))
            if problems and len(problems) == len(self._rulesets):
                return problems[0]
        return ""

    def is_bare_modifier(self, text: str) -> bool:
        """Return whether the text modifies a stat of the game and has no name before that, as "DR +2" does."""
        first_clause = text.partition(",")[0]
        return not (":" in text or self.modifiers_problem(first_clause)) and bool(_effect_in(first_clause).modifiers)

    def condition_problem(self, text: str) -> str:
        """Return a sentence if an attack could not inflict the condition as it is written. Otherwise return ""."""
        is_listed = text.lower() in map(str.lower, self.conditions)  # a name may have a colon in it
        if not is_listed and self.is_bare_modifier(text):
            return f"Put a name before the effect, as in Ward: {text}."
        for ruleset in self._rulesets:
            try:
                ruleset.check_condition_text("" if is_listed else text)
            except EffectError as error:
                return str(error)
            kind, amount, tag = ruleset.catalogue.parse(text)
            has_tick = read_condition_text(text).details.effect.damage
            if missing := kind.missing_input(0 if has_tick else amount, tag):
                return f"{kind.name} needs its {missing}, as in {kind.name} {'3' if missing == 'amount' else 'fire'}."
        return ""

    def _misspelled_condition(self, name: str) -> str:
        names = {each.lower(): each for each in self.conditions}
        close = [] if name.lower() in names else get_close_matches(name.lower(), names, n=1, cutoff=0.8)
        return f"“{name}” is not a condition. Did you mean {names[close[0]]}?" if close else ""

    def problem_in(self, line: QLineEdit, in_list: bool) -> str:
        """Return a sentence on a mistake in a field that its model cannot place, or "" if there is none."""
        content, text = line.property(CONTENT_PROPERTY), line.text().strip()
        if content == "modifiers":
            return self.modifiers_problem(text)
        if content == "conditions" and text and in_list:  # outside a list, the amount and tag have their own fields
            return self.condition_problem(text)
        if content == "condition names":
            return next(filter(None, map(self._misspelled_condition, split_words(text))), "")
        if content == "damage" and in_list and not text.startswith("+") and TEMP_WORD in text.lower().split():
            return f"Temporary health starts with a plus, as in +5 {TEMP_WORD}."
        return ""


def _effect_in(text: str) -> Effect:
    try:
        return parse_details(text).effect
    except EffectError:
        return NO_EFFECT


def _types_in_effect(effect: Effect) -> list[str]:
    resisted = [modifier.type for modifier in effect.modifiers if isinstance(modifier, Resistance)]
    return [*resisted, *(types_and_tags_in(parse_formula(effect.damage)) if effect.damage else ())]


def split_words(text: str) -> list[str]:
    return re.findall(r"[^,;\s]+", text)


def damage_types_in(line: QLineEdit) -> list[str]:
    """Return the damage types and tags typed in a field. A formula that cannot be parsed has none."""
    words: list[str | None] = []
    if line.property(CONTENT_PROPERTY) == "damage":
        with suppress(NotationError):
            words += types_and_tags_in(parse_formula(line.text()))
    elif line.property(CONTENT_PROPERTY) == "damage types":
        words += split_words(line.text())
    elif line.property(CONTENT_PROPERTY) == "type table":
        words += re.findall(TYPE_WORD_PATTERN, line.text())
    elif line.property(CONTENT_PROPERTY) == "conditions":
        words += _types_in_effect(read_condition_text(line.text()).details.effect)
    elif line.property(CONTENT_PROPERTY) == "modifiers":
        words += _types_in_effect(_effect_in(line.text()))
    return [fold_case(word) for word in words if word and word.lower() != TEMP_WORD]


def choice_annotation(labels_by_value: Mapping[Any, str], form_field: FormField) -> Any:
    """Return the annotation for a model's field whose choices are known only at run time."""
    untyped_literal: Any = Literal  # mypy allows only constants in a Literal
    form_field = replace(form_field, choices=tuple(labels_by_value.values()))
    return Annotated[untyped_literal[tuple(labels_by_value)], form_field]


def ruleset_field(rulesets: RulesetRegistry, label: str, width: int) -> Any:
    """Return the annotation for a choice of ruleset. This loads every ruleset, so do not call it at import time."""
    names = {id_: ruleset.full_name for id_, ruleset in rulesets.items()}
    return choice_annotation(names, FormField(label, width=width))


def choice_field(label: str, choices: Iterable[str]) -> Any:
    return choice_annotation({choice: choice for choice in choices}, FormField(label, width=6))


class UnknownWordPrompt(QWidget):
    """Asks whether to correct or keep an unknown word. Unnoticed, a mistyped damage type would bypass a resistance."""

    answered = Signal(str, str)  # with the word as it was typed, and the spelling that the GM chose

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self._word, self.suggestion, self._is_type = "", "", True
        self.message = label("", "guard", font(13), wrap=True)
        self.use_button = button("", lambda: self.answered.emit(self._word, self.suggestion))
        self.keep_button = button("", self._keep_word)
        self.use_button.setAutoDefault(True)
        self.keep_button.setAutoDefault(True)
        row = hbox(Stretch(self.message), self.use_button, self.keep_button)
        self.setLayout(row)

    def ask(self, word: str, is_a_name: bool = False) -> None:
        self._is_type = True
        types = self._vocabulary.types()
        suggestion, problem = closest_type(word, types) or "", "is not a known damage type"
        if is_a_name:
            problem += f". For a target, type @{word}"
        elif types and not suggestion:
            more = f" and {len(types) - _MAX_TYPES_LISTED} more" if len(types) > _MAX_TYPES_LISTED else ""
            problem += f". Known: {', '.join(types[:_MAX_TYPES_LISTED])}{more}"
        self._fill(word, suggestion, problem, "Add")

    def ask_about_condition(self, name: str, suggestion: str) -> None:
        self._is_type = False
        self._fill(name, suggestion, "is not in the catalogue", "Keep")

    def _fill(self, word: str, suggestion: str, problem: str, keep_text: str) -> None:
        self._word, self.suggestion = word, suggestion
        question = f" Did you mean {suggestion}?" if suggestion else ""
        self.message.setText(f"“{word}” {problem}.{question}")
        self.use_button.setText(button_text(f"Use {suggestion}", 120))
        self.use_button.setVisible(bool(suggestion))
        self.keep_button.setText(button_text(f"{keep_text} “{word}”", 150))
        self.setFocusProxy(self.use_button if suggestion else self.keep_button)

    def _keep_word(self) -> None:
        try:
            if self._is_type:
                self._vocabulary.add_type(self._word)
        except (Refusal, StorageError) as error:
            show_message_box(self, str(error))
        else:
            self.answered.emit(self._word, self._word)
