"""One attack on one target in one fight, and what the target may choose to do about it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import JsonValue

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.formula import Dice, PartFormula, Term, format_formula
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.damage.notation import NotationError, parse_formula, with_pierce
from gritkeeper.domain.ruleset.prompts import IncomingHit, Plan, PromptField
from gritkeeper.domain.values import MAX_NUMBER, Inputs, Refusal, copy_with
from gritkeeper.forecast.attack.question import Question, attacks_of, possible_targets
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.rolls.attack_outcomes import DefenderChoice


@dataclass(frozen=True)
class Matchup:
    request: ForecastRequest
    attacker: int
    attack_index: int
    target: int
    defence: str = ""
    hits: int = 1  # how many times in a row the attack is made
    scale: int = 1  # each hit has the damage of this many

    @property
    def attack(self) -> Attack:
        attack: Attack = self.request.fight.profiles[self.attacker].attacks[self.attack_index]
        return attack if self.scale == 1 else _with_damage_of(self.scale, attack)

    @property
    def name(self) -> str:
        return f"{self.request.fight.profiles[self.attacker].name}'s {self.attack.name}"

    @property
    def always_hits(self) -> bool:
        return (self.attacker, self.attack.name) in self.request.always_hit

    def under(self, request: ForecastRequest) -> "Matchup | None":
        """Return the same matchup in another version of the fight, or None if that lacks a part of it."""
        profiles, own = request.fight.profiles, self.request.fight.profiles[self.attacker].attacks
        if self.attacker not in profiles or self.target not in profiles:
            return None
        names, name = [attack.name for attack in profiles[self.attacker].attacks], own[self.attack_index].name
        if name not in names:
            return None
        index = self.attack_index if names[self.attack_index :][:1] == [name] else names.index(name)
        return replace(self, request=request, attack_index=index)

    def plan(self, inputs: Inputs) -> Plan:
        """Return the target's plan. Where that depends on the damage, it is the plan for the largest hit."""
        fight = self.request.fight
        ruleset = self.request.rulesets()[fight.profiles[self.target].ruleset]
        hit = (DamagePart(amount=MAX_NUMBER),) if ruleset.forecast.plan_reads_damage else None
        incoming = IncomingHit(hit, inputs, self.attack, fight.target(self.attacker), direct=self.always_hits)
        return ruleset.plan(fight.target(self.target), incoming)

    def defences(self) -> dict[str, DefenderChoice | None]:
        """Return what the target may choose, by label. Its default is first, and is None, since it needs no choice.

        Answers of which none is the default are decided by dice, and so are no choice.
        """
        plan = self.plan({})
        if default := next((label for label, answer in plan.answers.items() if answer.is_default), None):
            others = (label for label, answer in plan.answers.items() if answer.allowed and label != default)
            return {default: None} | {label: DefenderChoice(label) for label in others}
        fields = [field for field in plan.fields if field.chosen_by_target and not field.roll]
        choices: dict[str, DefenderChoice | None] = {}
        if fields:
            choices["; ".join(f"{field.label}: {_describe_default(field)}" for field in fields)] = None
        for field in fields:
            for text, value in _other_values(field):
                choices[f"{field.label}: {text}"] = DefenderChoice("", field.path, value)
        return choices

    def dice(self, choice: DefenderChoice | None) -> str:
        """Return the dice that are rolled to hit, to save or to defend, with the name of any defence."""
        plan, suffix = self.plan({}), ""
        for label, answer in plan.answers.items():
            if label == choice.answer if choice else answer.is_default:
                plan, suffix = self.plan(answer.inputs), f" ({label})"
        return ", ".join(str(field.roll) for field in plan.fields if field.roll) + suffix


def swapped_for_defences(request: ForecastRequest, question: Question) -> Question | None:
    """Return the question about the target's attack on the attacker, if only the attacker has a choice of defence."""
    fight, by, who = request.fight, question.attacker, question.target
    with suppress(Refusal):  # the answer to the question as it is reports that
        if by in possible_targets(fight, who) and not Matchup(request, by, question.attack, who).defences():
            for index in attacks_of(fight, who):
                if Matchup(request, who, index, by).defences():
                    return replace(question, attacker=who, attack=index, target=by)
    return None


def _describe_default(field: PromptField) -> str:
    if field.kind == "checkbox":
        return "yes" if field.initial else "no"
    chosen = next((label for label, value in field.choices.items() if value == field.initial), None)
    return chosen or (field.if_empty if field.initial is None else str(field.initial))


def _other_values(field: PromptField) -> Iterator[tuple[str, JsonValue]]:
    """Yield what the field can be besides its default. A number is tried at 0, or at 1 if 0 is its default."""
    if field.kind == "checkbox":
        yield ("no", False) if field.initial else ("yes", True)
    elif field.kind == "choice":
        yield from ((label, value) for label, value in field.choices.items() if value != field.initial)
    elif field.kind == "number":
        yield ("1", 1) if _describe_default(field) == "0" else ("0", 0)


def _with_damage_of(count: int, attack: Attack) -> Attack:
    """Return the attack with the damage of `count` of them: 2d6+1 gives 6d6+3 for three."""

    def repeated(term: Term) -> list[Term]:
        if isinstance(term.value, int):
            return [Term(term.sign, term.value * count)]
        if isinstance(term.value, Dice) and not term.value.keep:
            return [Term(term.sign, replace(term.value, count=term.value.count * count))]
        return [term] * count

    def scaled_part(part: PartFormula) -> PartFormula:
        return replace(part, terms=tuple(each for term in part.terms for each in repeated(term)))

    text = format_formula(map(scaled_part, parse_formula(attack.damage)))
    try:
        scaled = copy_with(attack, damage=with_pierce(text, attack.pierce))
        parse_formula(scaled.formula)
    except NotationError as error:
        raise Refusal(f"{count} hits of {attack.name} are too large to join into one. {error.cause}") from None
    return scaled
