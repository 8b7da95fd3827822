"""A statblock's abilities, which are its attacks and its traits, and the counters that pay for them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from gritkeeper.domain.damage.notation import DamageOrHealingText, gives_temp, parse_formula, pierce_of
from gritkeeper.domain.effects.modifiers import is_helpful
from gritkeeper.domain.effects.text import MAX_TEXT_LENGTH, read_condition_text
from gritkeeper.domain.values import FormField, Label, Name, Notes, Positive, Signed, Value, omitted_while, one_line

MAX_USES, MAX_TIMES, RECHARGE_DIE = 99, 20, 6
Period = Literal["fight", "turn", "round", "rest", "long_rest"]  # in a game with one kind of rest, each is long
Trigger = Literal[
    "turn_start", "turn_end", "other_turn_end", "round_start", "round_end",
    "hit", "after_hit", "failed_save", "breakthrough", "phase", "down",
]  # fmt: skip
Aim = Literal["target", "area", "friend", "self"]
TRIGGER_TEXTS: Mapping[Trigger, str] = {
    "turn_start": "as its turn starts",
    "turn_end": "as its turn ends",
    "other_turn_end": "as another's turn ends",
    "round_start": "as a round starts",
    "round_end": "as a round ends",
    "hit": "when it is hit",
    "after_hit": "after its attack hits",
    "failed_save": "when it fails a save",
    "breakthrough": "on a breakthrough",
    "phase": "as a phase begins",
    "down": "when it goes down",
}
InflictedText = Annotated[str, Field(max_length=MAX_TEXT_LENGTH), AfterValidator(one_line)]

_USES = FormField("Uses", placeholder="no limit", width=1, advanced=True)
_PER = FormField(
    "Per", "When its uses come back", choices=("Fight", "Turn", "Round", "Rest", "Long rest"), advanced=True
)
_RECHARGE_HELP = "As its first turn of a round starts, a d6 of this or more gives a use back: 5 means 5–6"
_RECHARGE = FormField("Recharge on", _RECHARGE_HELP, "never", width=1, advanced=True)
_COUNTER = FormField("Counter", "The name of the counter that pays for it", "none", advanced=True)
_COST = FormField("Cost", "Comes off the counter. A negative cost adds to it", "1", advanced=True)
_TRIGGER_CHOICES = tuple(text.capitalize() for text in TRIGGER_TEXTS.values())
_TRIGGER = FormField("Trigger", "You are reminded of it then", "None", choices=_TRIGGER_CHOICES, width=2, advanced=True)
_PHASE = FormField("From phase", "It has this ability from that phase on", "the start", advanced=True)
_ITEM = FormField("Item", "It is lost with this item, and goes to whoever is given it", "none", advanced=True)
_DAMAGE_HELP = (
    "A number or dice, and a type. A ! makes dice explode. End with ap 2 to pierce. "
    "Start with + to heal, as in +1d6, +25% or +5 temp"
)
_INFLICTS_HELP = "A condition that comes with the hit: Prone, Bleeding 3, or Hardlight: DR +2, 2 rounds"
_INFLICTS = FormField("Inflicts", _INFLICTS_HELP, "nothing", width=2, suggest="conditions")
_AIM_CHOICES = ("One target", "An area", "A friend, with no roll", "Itself")
_AIM = FormField("Aimed at", choices=_AIM_CHOICES, width=2, advanced=True)
_TIMES = FormField("Times", "How many attacks one action makes with it", "1", advanced=True)
_THEN_HELP = "Its other attacks in the same action, with commas between"
_THEN = FormField("Then also", _THEN_HELP, "nothing", width=3, advanced=True)


def hurts_its_user(aim: Aim, damage: str) -> bool:
    return aim == "self" and damage != "0" and not damage.startswith("+")


class AbilityCounter(Value):
    """A number that abilities spend or build up, such as ammunition, Heat or spell slots."""

    name: Annotated[Name, FormField("Name", placeholder="Heat, ammunition…", width=2)]
    maximum: Annotated[Positive, FormField("Maximum", width=1)]
    starts: Annotated[Literal["full", "empty"], FormField("Starts", choices=("Full", "Empty"), width=1)] = "full"
    resets: Annotated[
        Literal["fight", "turn", "round", "rest", "long_rest", "never"],
        FormField(
            "Resets", choices=("Each fight", "Each turn", "Each round", "On a rest", "On a long rest", "Never"), width=2
        ),
    ] = "fight"

    @property
    def initial(self) -> int:
        return self.maximum if self.starts == "full" else 0


class Ability(Value):
    """What attacks and traits share: a name, what limits their use, and when the GM is reminded of them."""

    name: Annotated[Name, FormField("Name", width=2)]
    uses: Annotated[Annotated[int, Field(strict=True, ge=1, le=MAX_USES)] | None, _USES] = omitted_while(None)
    per: Annotated[Period, _PER] = omitted_while("fight")
    recharge: Annotated[Annotated[int, Field(strict=True, ge=2, le=RECHARGE_DIE)] | None, _RECHARGE] = omitted_while(
        None
    )
    counter: Annotated[Label, _COUNTER] = omitted_while("")
    cost: Annotated[Signed, _COST] = omitted_while(1)
    trigger: Annotated[Trigger | None, _TRIGGER] = omitted_while(None)
    phase: Annotated[Label, _PHASE] = omitted_while("")
    item: Annotated[Label, _ITEM] = omitted_while("")

    @field_validator("recharge", mode="before")
    @classmethod
    def _recharge_is_one_number(cls, recharge: object) -> object:
        if isinstance(recharge, str) or (isinstance(recharge, int) and recharge < 0):  # a form reads 5-6 as a sum
            raise ValueError("must be the lowest roll that recharges it: type 5 for 5–6")
        return recharge

    @field_validator("cost")
    @classmethod
    def _cost_needs_a_counter(cls, cost: int, info: ValidationInfo) -> int:
        if cost != 1 and info.data.get("counter") == "":
            raise ValueError("needs the name of a counter")
        return cost

    @property
    def max_uses(self) -> int | None:
        """How many uses it has, or None for no limit. One that recharges has a single use, unless it says otherwise."""
        return self.uses or (1 if self.recharge else None)

    @property
    def uses_name(self) -> str:
        """Abilities that agree in this share their uses. "Breath: fire" and "Breath: sleep" recharge as one."""
        return (self.name.partition(": ")[0] or self.name) if self.recharge else self.name

    @property
    def is_limited(self) -> bool:
        return bool(self.max_uses or self.counter)


class Attack(Ability):
    """An ability that damages, heals or gives a condition. A ruleset may add fields, such as a bonus to hit."""

    damage: Annotated[DamageOrHealingText, FormField("Damage", _DAMAGE_HELP, "2d6! fire ap 1", width=2, is_damage=True)]
    condition: Annotated[InflictedText, _INFLICTS] = ""
    aim: Annotated[Aim, _AIM] = omitted_while("target")
    times: Annotated[int, Field(strict=True, ge=1, le=MAX_TIMES), _TIMES] = omitted_while(1)
    then: Annotated[tuple[Name, ...], Field(max_length=MAX_TIMES), _THEN] = omitted_while(())

    @model_validator(mode="before")
    @classmethod
    def _damage_is_optional_with_a_condition(cls, data: Any) -> Any:
        condition = data.get("condition") if isinstance(data, dict) else None
        return {"damage": "0"} | data if isinstance(condition, str) and condition.strip() else data

    @field_validator("aim")
    @classmethod
    def _does_not_trigger_itself(cls, aim: Aim, info: ValidationInfo) -> Aim:
        if info.data.get("trigger") == "hit" and hurts_its_user(aim, info.data.get("damage", "0")):
            raise ValueError(f"cannot be itself: “{info.data.get('name')}” would hit it, and so set itself off again")
        return aim

    @property
    def formula(self) -> str:
        """Everything that is rolled for the attack. A ruleset's subclass may add dice to the damage."""
        return self.damage

    @property
    def is_harmless(self) -> bool:
        return self.formula == "0"

    @property
    def heals(self) -> bool:
        """Whether it gives health, which may be temporary."""
        return self.damage.startswith("+")

    @property
    def gives_temp(self) -> bool:
        return self.heals and gives_temp(self.damage)

    @property
    def percent(self) -> int:
        """How much of each target's maximum health it heals, besides what it rolls."""
        return parse_formula(self.damage)[0].percent

    @property
    def pierce(self) -> int:
        return pierce_of(self.damage)

    @property
    def only_grants(self) -> bool:
        """Whether it only gives a condition, with no roll: it is aimed at a friend or itself, or its effect helps."""
        if self.damage != "0":
            return False
        effect = read_condition_text(self.condition).details.effect
        helps = is_helpful(effect.modifiers)
        return self.aim in ("friend", "self") or (
            not effect.damage and bool(effect.healing if helps is None else helps)
        )

    @property
    def is_offensive(self) -> bool:
        return not (self.heals or self.only_grants or self.aim in ("friend", "self"))


class Trait(Ability):
    """An ability that is only text. With a trigger it is a reminder, and with uses the app counts them."""

    text: Annotated[Notes, FormField("What it does", width=5, lines=2)] = ""
