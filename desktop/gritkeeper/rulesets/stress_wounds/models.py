"""Stress & Wounds' stats, pools, house rules and action inputs."""

from operator import not_
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field, field_validator

from gritkeeper.domain.abilities import Attack, InflictedText
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.effects.modifiers import TO_HIT
from gritkeeper.domain.profile import ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD, STATS_FORM_FIELD, Profile
from gritkeeper.domain.ruleset.actions import DamageAction, Target
from gritkeeper.domain.ruleset.stats import BasePools, BaseStats
from gritkeeper.domain.values import Flag, FormField, Label, Name, NonNegative, Positive, Signed, Value, not_empty
from gritkeeper.rulesets.stress_wounds.condition_ids import STUNNED

Stat = Literal["might", "agility", "vitality", "presence", "willpower"]
Tier = Literal["failure", "partial", "success", "critical"]  # the result of a roll, the worst first
Approach = Literal["dodge", "parry", "block", "tank"]  # the way in which a player defends

TN, STRAIN, DR, STRESS, WOUNDS = "TN", "Strain", "DR", "Stress", "Wounds"  # the ids of the gauges, which are stored
STATS: tuple[Stat, ...] = get_args(Stat)
TIERS: tuple[Tier, ...] = get_args(Tier)
APPROACHES: tuple[Approach, ...] = get_args(Approach)
_STAT_NAMES = tuple(stat.capitalize() for stat in STATS)
_ENEMY = ("side", "enemy")  # for `only_if`

GAME_TAGS = ("blunt", "penetrating", "fire")  # the damage tags that the game's text names
NO_SKILL = "none"
PUBLISHED_STRESS_MULTIPLIER = 5
MAX_STAT_DICE = 400  # so that a stat and a skill together stay within `MAX_DICE`

Dice = Annotated[int, Field(strict=True, ge=0, le=MAX_STAT_DICE)]
Multiplier = Annotated[int, Field(strict=True, ge=1, le=100)]


class Skill(Value):
    name: Annotated[
        Name, FormField("Name", "Any skill can be chosen to Dodge, Parry or Block", "Swords, Acrobatics…", width=3)
    ]
    dice: Annotated[Dice, FormField("Dice")]


class Stats(BaseStats):
    other_modifiable = {TO_HIT: "to hit"}  # in dice

    vitality: Annotated[
        Positive, FormField("Vitality", "Sets Stress, the Wound Threshold and the number of Wounds", layer="health")
    ]
    might: Annotated[Dice, FormField("Might", placeholder="0")] = 0
    agility: Annotated[Dice, FormField("Agility", placeholder="0")] = 0
    presence: Annotated[Dice, FormField("Presence", placeholder="0")] = 0
    willpower: Annotated[Dice, FormField("Willpower", placeholder="0")] = 0
    strain: Annotated[NonNegative, FormField("Strain", placeholder="0", layer="guard", is_tunable=False)] = 0
    dr: Annotated[NonNegative, FormField("DR", placeholder="0", layer="armor")] = 0
    armor: Annotated[Dice | None, FormField("Armor dice", "Rolled to Tank", "as DR", "armor", is_tunable=False)] = None
    threat: Annotated[
        NonNegative | None,
        FormField(
            "Threat", "Sets the Defense TN, by the table in Rules", "none", "guard", only_if=_ENEMY, is_tunable=False
        ),
    ] = None
    defense_tn: Annotated[
        Positive | None, FormField("Defense TN", "Overrides the Threat's", "by Threat", "guard", only_if=_ENEMY)
    ] = None
    die: Annotated[
        Literal[6, 8, 10, 12] | None,
        FormField(
            "Die",
            "The size of their own dice. The Rules screen has the default size",
            "Default",
            choices=("d6", "d8", "d10", "d12"),
        ),
    ] = None
    tier: Annotated[Label, FormField("Tier", "A label only", width=1)] = ""  # a rank, and not a roll's Tier
    shield: Annotated[Flag, FormField("Shield", "Needed to Block", width=1)] = False
    skills: Annotated[tuple[Skill, ...], Field(max_length=100), FormField("Skills", row_name="skill", width=3)] = ()

    @field_validator("tier", mode="before")
    @classmethod
    def _number_as_label(cls, tier: object) -> object:
        return str(tier) if type(tier) is int else tier

    def skill_named(self, name: str) -> Skill | None:
        return next((skill for skill in self.skills if skill.name.lower() == name.lower()), None)

    @property
    def approaches(self) -> list[Approach]:
        return [approach for approach in APPROACHES if approach != "block" or self.shield]

    @property
    def max_wounds(self) -> int:
        return self.vitality + 1


class StressAttack(Attack):
    stat: Annotated[Stat, FormField("Stat", "Players and allies roll this, plus the skill", choices=_STAT_NAMES)] = (
        "might"
    )
    skill: Annotated[Label, FormField("Skill", placeholder="none")] = ""
    tn: Annotated[Positive | None, FormField("TN", "What the defence is rolled against", only_if=_ENEMY)] = None
    on_success: Annotated[InflictedText, FormField("On Success", placeholder="nothing", suggest="conditions")] = ""
    on_critical: Annotated[InflictedText, FormField("On Critical", placeholder="nothing", suggest="conditions")] = ""


class StressProfile(Profile):
    stats: Annotated[Stats, STATS_FORM_FIELD]
    attacks: Annotated[tuple[StressAttack, ...], ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD] = ()


class Pools(BasePools):
    stress: int  # what would be left with the published multiplier; read and write it only through `stress.py`
    strain: int  # what is left to spend
    wounds: int = 0
    down: bool = False
    edge: bool = False  # a critical Dodge has earned an extra die for the next attack
    seized: bool = False  # it has Seized Initiative in this encounter
    rests: int = 0  # how many it has had since it was Withered
    # These three are what it has not spent since its turn started. A condition may still block them.
    actions: int = 1
    maneuvers: int = 1
    reactions: int = 1
    # The skill last chosen for each approach, where it is not the one of that name. "" is no skill.
    defence_skills: tuple[tuple[Approach, str], ...] = Field((), exclude_if=not_)


StressTarget = Target[Stats, Pools]


class Threat(Value):
    threat: Annotated[NonNegative, FormField("Threat level")]
    tn: Annotated[Positive, FormField("Defense TN")]


class Rider(Value):
    """A condition that comes with a hit of this tier, or a better one."""

    tier: Annotated[
        Literal["partial", "success", "critical"], FormField("From", choices=("Partial", "Success", "Critical"))
    ]
    condition: Annotated[InflictedText, AfterValidator(not_empty), FormField("Condition", suggest="conditions")]


class _Tagged(Value):
    tag: Annotated[DamageType, FormField("Tag", suggest="damage types")]


class TagRider(Rider, _Tagged):
    """A rider for every hit that has this tag. `_Tagged` is a base class so that forms ask for the tag first."""


# The game publishes neither of these tables, so every row is a guess of ours.
GUESSED_THREATS = tuple(Threat(threat=level, tn=level) for level in range(1, 6))
GUESSED_TAGS = (
    TagRider(tag="blunt", tier="critical", condition=STUNNED),
    TagRider(tag="penetrating", tier="success", condition="Bleeding"),
    TagRider(tag="fire", tier="success", condition="Burning"),
)


class House(Value):
    die: Annotated[
        int, Field(strict=True, ge=5, le=100), FormField("Sides of a die", "Each 5 or more is a success", width=2)
    ] = 6
    partial: Annotated[
        Literal["any", "one-short"],
        FormField("Partial", choices=("Any successes under the TN", "Only one short of the TN"), width=2),
    ] = "any"
    wounds: Annotated[
        Literal["one", "scaled"],
        FormField("Wounds from one hit", choices=("One", "One for each Wound Threshold"), width=2),
    ] = "one"
    stress_multiplier: Annotated[
        Multiplier, FormField("Stress per Vitality", "Whoever has lost Stress keeps that loss", width=2)
    ] = PUBLISHED_STRESS_MULTIPLIER
    threshold_multiplier: Annotated[
        Multiplier, FormField("Wound Threshold per Vitality", "A hit for more than the threshold is a Wound", width=2)
    ] = 3
    threats: Annotated[
        tuple[Threat, ...], Field(max_length=100), FormField("Threat table", row_name="level", width=2)
    ] = GUESSED_THREATS
    tags: Annotated[
        tuple[TagRider, ...],
        Field(max_length=100),
        FormField("Conditions that come with a tag", row_name="tag", width=4),
    ] = ()
    # These two are false only for replaying format 1 logs.
    nearest_threat: Flag = True  # a Threat that the table lacks takes the TN of the nearest level below it
    attack_before_tag: Flag = True  # an attack's own Bleeding 2 is not replaced by its tag's Bleeding

    @field_validator("threats")
    @classmethod
    def _each_level_once(cls, threats: tuple[Threat, ...]) -> tuple[Threat, ...]:
        if len({row.threat for row in threats}) < len(threats):
            raise ValueError("has a level twice")
        return threats

    def full_stress(self, stats: Stats) -> int:
        return self.stress_multiplier * stats.vitality

    def wound_threshold(self, stats: Stats) -> int:
        return self.threshold_multiplier * stats.vitality

    def threat_row(self, threat: int | None) -> Threat | None:
        if threat is None:
            return None
        rows = (row for row in self.threats if row.threat == threat or (self.nearest_threat and row.threat < threat))
        return max(rows, key=lambda row: row.threat, default=None)

    def defense_tn(self, target: StressTarget) -> int:
        """Return the successes that an attack on an enemy needs: its own TN, or else its Threat's, or else 1."""
        if target.stats.defense_tn:
            return target.effective("defense_tn")
        row = self.threat_row(target.effective_stats.threat)
        return target.effective("defense_tn", row.tn if row else 1)

    def tier(self, successes: int, tn: int) -> Tier:
        if successes >= tn:
            return "critical" if successes >= tn + 2 else "success"
        return "partial" if successes and (self.partial == "any" or successes == tn - 1) else "failure"


class Contest(DamageAction):
    """The inputs that a player's attack roll and defence roll share."""

    successes: Annotated[NonNegative, FormField("Successes")]
    riders: tuple[Rider, ...] = ()  # the attack's own
    apply: dict[str, Flag] = {}  # by condition; false if the GM has unticked it
    tag: Annotated[
        DamageType | None,
        FormField("Tag", "It takes the place of the hit's first tag", "as written", suggest="damage types"),
    ] = None
    extra_dice: Annotated[Signed, FormField("Dice + or −", "For the log. The successes already include them", "0")] = 0


class AttackRoll(Contest):
    effect: Annotated[
        Literal["knock back", "disarm", "advantage", "condition"] | None,
        FormField(
            "On a critical",
            placeholder="No effect",
            choices=("Knock back", "Disarm", "An advantage", "A condition"),
            width=2,
        ),
    ] = None
    effect_condition: Annotated[Label, FormField("Which", only_if=("effect", "condition"), suggest="conditions")] = ""


class Defend(Contest):
    approach: Annotated[Approach, FormField("Approach", choices=("Dodge", "Parry", "Block", "Tank"))]
    tn: Annotated[Positive, FormField("TN")]
    skill: Annotated[
        Label, FormField("Skill", f"It is remembered for this approach. Type {NO_SKILL} for no skill", "not recorded")
    ] = ""


class Strain(Value):
    use: Annotated[
        Literal["maneuver", "seize", "technique"],
        FormField("For", choices=("An extra Maneuver (2)", "Seize Initiative (2)", "A technique"), width=4),
    ]
    cost: Annotated[NonNegative, FormField("Cost", only_if=("use", "technique"), layer="guard", width=2)] = 0


class Spend(Value):
    what: Literal["action", "maneuver", "reaction"]


class Wound(Value):
    amount: Annotated[Signed, FormField("Wounds to add", width=3)] = 1


class Treat(Value):
    wounds: Annotated[Positive, FormField("Wounds treated", layer="health", width=3)] = 1


class Rest(Value):
    stress: Annotated[NonNegative, FormField("Stress regained", layer="health", width=3)]
    strain: Annotated[NonNegative, FormField("Strain regained", layer="guard", width=3)] = 0
    long: Annotated[Flag, FormField("A longer rest: it ends Withered at once")] = False
