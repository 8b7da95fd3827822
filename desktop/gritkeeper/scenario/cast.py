"""A scenario's combatants: how each is read, and how steps refer to them by name."""

from collections.abc import Iterable, Mapping
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictStr, ValidationInfo

from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.effects.modifiers import EffectError
from gritkeeper.domain.effects.text import read_condition_text
from gritkeeper.domain.fight.initiative import Initiatives
from gritkeeper.domain.fight.records import JsonObject
from gritkeeper.domain.fight.state import ArrivalRound, Placement
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.ruleset.stats import fitted_modifier
from gritkeeper.domain.values import Flag, Inputs, Label, Name, Value
from gritkeeper.rulesets import RulesetMakers
from gritkeeper.scenario.reminders import OpenReminders

# No combatant may have one of these names. The list is closed: a combatant's name hides any newer key from `expect`.
RESERVED_NAMES = ("round", "active", "refused", "receipt", "combatants")


class InvalidField(ValueError):
    """A field of a step or of a combatant is wrong. The message starts with the field's name."""


class CastMember(NamedTuple):
    who: int
    ruleset: AnyRuleset
    profile: Profile  # as the file gives it, with the edits of the steps read so far


class _CombatantModel(Value):
    model_config = ConfigDict(extra="allow")  # the other fields are its profile

    ruleset: StrictStr
    initiative: Initiatives = None
    hidden: Flag = False
    alias: Label = ""
    arrives: ArrivalRound = 0
    group: Name | None = None
    note: StrictStr = ""


class Cast(dict[str, CastMember]):
    """The combatants that the file has named so far, by name."""

    def __init__(self, games: Mapping[str, JsonObject]) -> None:
        super().__init__()
        self.games = dict(games)  # the file's own, and each shipped one that it has named so far
        self._rulesets = RulesetRegistry(RulesetMakers(self.games))
        self.reminders = OpenReminders()
        self._last_id = 0
        self._first_of_group: dict[str, Newcomer] = {}

    @property
    def rulesets(self) -> Iterable[AnyRuleset]:
        return self._rulesets.values()

    def ruleset_with_id(self, id_: str) -> AnyRuleset:
        if id_ in SHIPPED_GAMES:
            self.games.setdefault(id_, shipped_definition(id_))
        if id_ not in self._rulesets:
            known = ", ".join(dict.fromkeys((*self._rulesets, *SHIPPED_GAMES)))
            raise InvalidField(f"ruleset “{id_}” is unknown (known: {known})")
        return self._rulesets[id_]

    def reserve_id(self) -> int:
        """Return an id that no earlier combatant or group can have, whichever steps are refused or undone."""
        self._last_id += 1
        return self._last_id

    def ids(self, names: tuple[str, ...]) -> tuple[int, ...]:
        return tuple(self[name].who for name in names)

    def enter(self, data: object) -> AddCombatants:
        """Read a combatant into the cast, and return the command that adds it to the fight."""
        combatant = _CombatantModel.model_validate(data)
        ruleset = self.ruleset_with_id(combatant.ruleset)
        profile = read_profile(ruleset, {"stats": {}, **(combatant.model_extra or {})})
        if profile.name in self:
            raise InvalidField("name is already another combatant's")
        if profile.name in RESERVED_NAMES:
            raise InvalidField(f"name cannot be any of {', '.join(RESERVED_NAMES)}")
        newcomer = Newcomer(who=self.reserve_id(), initiative=combatant.initiative)
        self[profile.name] = CastMember(newcomer.who, ruleset, profile)
        first = self._first_of_group.setdefault(combatant.group, newcomer) if combatant.group else newcomer
        if combatant.initiative not in (None, first.initiative):
            raise InvalidField("initiative is not that of the first of its group")
        if combatant.group and isinstance(combatant.initiative, tuple) and len(combatant.initiative) > 1:
            raise InvalidField("initiative is a list, but a group has one turn a round")
        placement = Placement(
            **combatant.model_dump(include={"hidden", "alias", "arrives"}), group=first.who if combatant.group else None
        )
        return AddCombatants(profile=profile, newcomers=(newcomer,), number_namesakes=False, placement=placement)


def with_own_inputs(ruleset: AnyRuleset, fields: Inputs) -> Inputs:
    """Return a step's fields with each of its `inputs` under the name that the ruleset's actions give it."""
    own = fields.get("inputs", {})
    if not isinstance(own, dict):
        raise InvalidField("inputs must be an object")
    others = {key: value for key, value in fields.items() if key != "inputs"}
    return others | {ruleset.input_field_name(id_): value for id_, value in own.items()}


def read_profile(ruleset: AnyRuleset, fields: JsonObject) -> Profile:
    profile = ruleset.profile_model.model_validate({**fields, "ruleset": ruleset.id})
    if profile.name != fields["name"]:
        raise InvalidField("name has stray spaces")
    if profile.portrait:
        raise InvalidField("portrait has no place in a scenario")
    for index, attack in enumerate(profile.attacks):
        try:  # a text that is no effect at all is a condition's name, which may have a colon in it
            for modifier in read_condition_text(attack.condition).details.effect.modifiers:
                fitted_modifier(ruleset.stats_model, modifier)
        except EffectError as error:
            raise InvalidField(f"attacks[{index}].condition: {error}") from None
    return profile


def _check_name(name: str, info: ValidationInfo) -> str:
    if name not in (info.context or {}):
        raise ValueError(f"names “{name}”, who is not among the combatants")
    return name


def _check_names(names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
    if len(set(names)) < len(names):
        raise ValueError("names a combatant twice")
    return tuple(_check_name(name, info) for name in names)


# Validate these with the cast as pydantic's context.
CombatantName = Annotated[StrictStr, AfterValidator(_check_name)]
CombatantNames = Annotated[
    tuple[StrictStr, ...],
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    AfterValidator(_check_names),
]
TargetNames = Annotated[CombatantNames, Field(min_length=1)]
