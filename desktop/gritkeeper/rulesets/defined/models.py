"""Makes the models of a defined game's stats, attacks and action inputs."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Literal
from weakref import WeakValueDictionary

from pydantic import BeforeValidator, Field, SerializerFunctionWrapHandler, create_model, model_serializer

from gritkeeper.definitions.checking import FREED_ATTRIBUTES, VALUE_TYPES, value_adapter
from gritkeeper.definitions.field_types import OptionalDice
from gritkeeper.definitions.model import CRITICAL, Game, Input, Stat, label_of
from gritkeeper.definitions.names import RANGED, names_used_in
from gritkeeper.definitions.reading import game_from_text
from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.damage.receipt import CHECK_PREFIX
from gritkeeper.domain.damage.roll_spec import parse_roll
from gritkeeper.domain.effects.modifiers import TO_HIT
from gritkeeper.domain.profile import ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD, STATS_FORM_FIELD, Profile
from gritkeeper.domain.ruleset.actions import ActionKind, DamageAction, HealAction, Target
from gritkeeper.domain.ruleset.saves import SUCCESS_FORM_FIELD, Save, Success
from gritkeeper.domain.ruleset.stats import BasePools, BaseStats
from gritkeeper.domain.values import Flag, FormField, Label, Layer, NonNegative, Signed, Value, omitted_while

Verdict = Literal["critical", "hit", "miss"]
Edge = Literal["normal", "advantage", "disadvantage"]
_EMPTY_VALUES = {"number": 0, "switch": False, "types": (), "table": "", "pool": 0, "die": ""}
_MAX_UNFOLDED_STATS, _LETTERS_PER_COLUMN = 8, 13
_DICE_HELP = "Such as d8 or 2d6. d8! explodes, 5d6>=5 counts successes, and d8 or d6 keeps the higher"
_NEEDS = FormField("Hits on", "The roll to hit must be this or less", "ask")
_SAVE_HELP = "An area effect or a hazard: each target makes this save"


class _Generated(Value):
    """The base of the models that are made for a game and are stored."""

    game_text: ClassVar[str]
    model_role: ClassVar[str]  # the name of its attribute of `GameModels`

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle cannot find a generated class by its name, so the other process makes the class again."""
        return _blank_instance, (self.game_text, self.model_role), self.__getstate__()


def _blank_instance(text: str, role: str) -> object:
    return object.__new__(getattr(models_of(text), role))


class DefinedStats(BaseStats, _Generated):
    has_type_wildcards: ClassVar[bool] = True

    retired: str = omitted_while("")  # as JSON, the values of stats that the game once had; see `stored.py`

    @model_serializer(mode="wrap")
    def _only_what_was_given(self, handler: SerializerFunctionWrapHandler) -> Any:
        """Leave out the stats that a statblock does not give, so that they follow the game's defaults."""
        return {key: value for key, value in handler(self).items() if key in self.model_fields_set}


class _Absent:
    """Hides an inherited attribute. pydantic would otherwise warn of a field with its name."""

    def __get__(self, instance: object, owner: type) -> None:
        raise AttributeError


for _name in FREED_ATTRIBUTES:
    setattr(DefinedStats, _name, _Absent())


class DefinedAttack(Attack, _Generated):
    retired: str = omitted_while("")


class DefinedProfile(Profile, _Generated):
    pass


class Pools(BasePools):
    # The value of each pool that is not at its start, sorted by id. So a pool that is new to the game needs no entry.
    levels: tuple[tuple[str, int], ...] = omitted_while(())


DefinedTarget = Target[DefinedStats, Pools]


class DefinedDamage(DamageAction):
    """A hit. A game's subclass has a field for each of its inputs, and may make these three fields visible."""

    doubles_dice: ClassVar[bool] = False  # on a critical hit, in this game

    ranged: Flag = False
    critical_dice: Hit = ()  # the attack's dice, rolled a second time; only a critical hit adds them
    save: Save | None = None
    saving: Any = None  # the id of the stat that the target saves with
    pass_with: Label = omitted_while("")  # the target's trait that turns a failed save into a success


class AttackRoll(DefinedDamage):
    roll: Annotated[Signed, FormField("Attack total", width=2)]
    bonus: Signed | None = None  # the part of the total that is not dice, if it is known
    dice: OptionalDice = omitted_while("")  # those that were rolled, if they are not the game's
    needs: Signed | None = omitted_while(None)  # the attack's number, in a game that rolls under it
    verdict: Annotated[
        Verdict | None, FormField("Counts as", placeholder="As rolled", choices=("Critical", "Hit", "Miss"), width=2)
    ] = None
    edge: Edge | None = None


class MakeCheck(Value):
    check_id: ClassVar[str]

    roll: Signed | None = None
    total: Annotated[Signed | None, FormField("The total", "With the bonus added", width=2)] = None
    against: Annotated[Signed | None, FormField("Against", placeholder="as usual", width=2)] = None


class Rest(Value):
    kind: Any = None  # the id of one of the game's rests, if it has any


def input_field_name(game: Game, id_: str) -> str:
    """Return the key under which a hit holds an input. Games in one fight share the tray, so it names the game."""
    return f"{game.id.lstrip('_')}:{id_}"


def column_of(game: Game, id_: str) -> Layer | None:
    """Return the table's column for a stat. A number that gives none goes by where the game uses it."""
    stat = game.stats[id_]
    if id_ == game.health:
        return "health"
    if stat.column or stat.kind != "number":
        return stat.column
    if game.attack and id_ in game.attack.against.names:
        return "guard"
    protective = [(layer.by, layer.to, layer.bands) for layer in game.layers if layer.kind in ("reduce", "convert")]
    return "armor" if id_ in names_used_in(tuple(protective)) else None


def default_value(stat: Stat) -> Any:
    return _EMPTY_VALUES[stat.kind] if stat.default is None else value_adapter(stat.kind).validate_python(stat.default)


def given_stats(game: Game) -> dict[str, Stat]:
    """Return the stats that a statblock gives, which are all but the pools whose maximum is a formula."""
    return {id_: stat for id_, stat in game.stats.items() if not stat.max}


def health_stat_of(game: Game) -> str:
    """Return the stat that decides the maximum health, or "" if the game fixes that."""
    given, id_ = given_stats(game), game.health
    while id_ not in given:
        maximum = game.stats[id_].max
        names = (name.removesuffix("_max").removesuffix("_before") for name in (maximum.names if maximum else ()))
        id_ = next((name for name in names if name in game.stats and game.stats[name].kind != "switch"), "")
        if not id_:
            return ""
    return id_


def _form_groups(game: Game) -> dict[str, str]:
    """Return, by id, the group of each stat that a form folds away. A game with few stats shows them all."""
    given = given_stats(game)
    if len(given) <= _MAX_UNFOLDED_STATS:
        return {}
    saves, in_layers = game.saves.stats if game.saves else (), names_used_in(game.layers)
    others = [id_ for id_, stat in given.items() if not stat.is_pool and not column_of(game, id_)]
    groups = {id_: "Resistances" for id_ in others if given[id_].kind in ("types", "table") or id_ in in_layers}
    groups |= {id_: "Saves" for id_ in others if id_ in saves}
    rest = [id_ for id_ in others if id_ not in groups]
    groups |= dict.fromkeys(rest if len(rest) > _MAX_UNFOLDED_STATS else (), "Other stats")
    return {id_: group for id_, group in groups.items() if id_ != health_stat_of(game)}


def _width_for(label: str, least: int) -> int:
    return max(least, min(3, 1 + len(label) // _LETTERS_PER_COLUMN))


def _stat_field(game: Game, id_: str, stat: Stat, group: str) -> tuple[Any, Any]:
    label, default = label_of(id_, stat), default_value(stat)
    form = FormField(
        label, stat.help, width=_width_for(label, 2), advanced=bool(group), group=group, follows_default=True
    )
    form = replace(form, other_headings=stat.formerly)
    if stat.means == "condition_immune":
        help_ = stat.help or "With commas between"
        form = replace(form, help=help_, placeholder="" if default else "none", suggest="condition names")
    elif stat.kind == "types":
        help_ = stat.help or "Types, with commas between. You can also write all, or nonmagical-slashing"
        form = replace(form, help=help_, placeholder="" if default else "nothing", suggest="damage types")
    elif stat.kind == "table":
        help_ = stat.help or "A number for each type, such as fire 5, all 2"
        form = replace(form, help=help_, placeholder="" if default else "such as fire 5", suggest="type table")
    elif stat.kind == "die":
        placeholder = parse_roll(default).short_notation if default else "a die"
        form = replace(form, help=stat.help or _DICE_HELP, placeholder=placeholder, width=_width_for(label, 1))
    elif stat.kind != "switch":
        is_needed = id_ == health_stat_of(game) and not default
        form = replace(form, placeholder="" if is_needed else str(default), is_needed=is_needed)
        form = replace(form, layer=column_of(game, id_), width=_width_for(label, 1))
    return Annotated[VALUE_TYPES[stat.kind], form], default


def _input_field(id_: str, input_: Input, **options: Any) -> tuple[Any, Any]:
    label = label_of(id_, input_)
    if input_.kind == "switch":
        return Annotated[Flag, FormField(label, input_.help, width=2, **options)], omitted_while(False)
    if input_.kind == "choice":
        numbers: Any = Literal.__getitem__(tuple(input_.choices.values()))
        form = FormField(label, input_.help, "not given", choices=tuple(input_.choices), width=2, **options)
        by_label = BeforeValidator(lambda given: input_.choices.get(given, given) if isinstance(given, str) else given)
        return Annotated[numbers | None, by_label, form], omitted_while(None)
    form = FormField(label, input_.help, "0", dice=input_.dice or "", width=2, **options)
    return Annotated[Signed, form], omitted_while(0)


class GameModels:
    """Get one from `models_of`, so that equal definitions have the same classes, and so equal instances."""

    def __init__(self, text: str) -> None:
        self.text, self.game = text, game_from_text(text)

    def _stored_model(self, role: str, base: type[_Generated], fields: Mapping[str, Any], **attributes: object) -> Any:
        model = create_model(role.capitalize(), __base__=base, **fields)
        # The class keeps this object alive, so that `models_of` finds it for as long as an instance exists.
        for name, value in {"game_text": self.text, "model_role": role, "_models": self, **attributes}.items():
            setattr(model, name, value)
        return model

    @cached_property
    def stats(self) -> type[DefinedStats]:
        game, given = self.game, given_stats(self.game)
        groups = _form_groups(game)
        fields = {id_: _stat_field(game, id_, stat, groups.get(id_, "")) for id_, stat in given.items()}
        not_numbers = (id_ for id_, stat in game.stats.items() if stat.max or stat.kind in ("switch", "die"))
        others = {id_: game.stat_label(id_) for id_ in not_numbers}
        model: type[DefinedStats] = self._stored_model(
            "stats",
            DefinedStats,
            fields,
            other_modifiable=others | ({TO_HIT: "to hit"} if game.attack else {}),
            former_labels={label: id_ for id_, stat in game.stats.items() for label in stat.formerly},
        )
        return model

    def _save_stat(self, label: str, **options: Any) -> Any:
        """Return the type of a field that names a save, by its stat's id, its label or its label's first word."""
        assert self.game.saves is not None
        labels = {id_: self.game.stat_label(id_) for id_ in self.game.saves.stats}
        ids = {text.casefold(): id_ for id_, label in labels.items() for text in (label.split()[0], label, id_)}
        by_name = BeforeValidator(lambda given: ids.get(given.casefold(), given) if isinstance(given, str) else given)
        is_in_row = not options  # an attack's row has little room, and its heading says "save" already
        choices = tuple(text.removesuffix(" save") if is_in_row else text for text in labels.values())
        form = FormField(label, _SAVE_HELP, "None", choices=choices, **options)
        stat_ids: Any = Literal.__getitem__(tuple(labels))
        return Annotated[stat_ids | None, by_name, form]

    @cached_property
    def attack(self) -> type[DefinedAttack]:
        game, fields = self.game, dict[str, Any]()
        if rule := game.attack:
            usual = game.stat_label(rule.stat) if rule.stat else rule.dice
            if rule.own_dice:
                form = FormField("Dice to hit", _DICE_HELP, usual, width=2)
                fields["to_hit_dice"] = Annotated[OptionalDice, form], omitted_while("")
            if rule.under:
                fields["hits_on"] = Annotated[Signed | None, _NEEDS], omitted_while(None)
            else:
                help_ = f"Added to {'its dice' if rule.own_dice else usual}"
                fields["to_hit"] = Annotated[Signed, FormField("To hit", help_, "0")], 0
        if game.saves:
            fields["save"] = self._save_stat("Or a save"), omitted_while(None)
            fields["dc"] = Annotated[NonNegative | None, FormField("DC")], omitted_while(None)
            fields["success"] = Annotated[Success, replace(SUCCESS_FORM_FIELD, advanced=True)], omitted_while("half")
        if RANGED in names_used_in(game) and RANGED not in game.stats | game.inputs:
            fields["ranged"] = Annotated[Flag, FormField("Ranged", width=2, advanced=True)], omitted_while(False)
        for id_, input_ in game.inputs.items():
            if not input_.is_asked and not (id_ == CRITICAL and game.attack):
                fields[f"input_{id_}"] = _input_field(id_, input_, advanced=True)
        model: type[DefinedAttack] = self._stored_model("attack", DefinedAttack, fields)
        return model

    @cached_property
    def profile(self) -> type[DefinedProfile]:
        attacks = tuple.__class_getitem__((self.attack, ...))
        fields = {
            "stats": Annotated[self.stats, STATS_FORM_FIELD],
            "attacks": (Annotated[attacks, ATTACKS_CONSTRAINT, ATTACKS_FORM_FIELD], ()),
        }
        model: type[DefinedProfile] = self._stored_model("profile", DefinedProfile, fields)
        return model

    @cached_property
    def actions(self) -> dict[str, ActionKind]:
        game = self.game
        inputs = {
            input_field_name(game, id_): _input_field(id_, input_, in_tray=not input_.is_asked)
            for id_, input_ in game.inputs.items()
        }
        if "pierce" not in names_used_in(game):  # then the tray and the forms need not offer it
            inputs["pierce"] = NonNegative, 0
        saves: dict[str, Any] = {"save": (None, None), "saving": (None, None)}
        if game.saves:
            saves = {"save": (Annotated[Save | None, FormField("Save")], None)}
            saves["saving"] = self._save_stat("Save", in_tray=True, width=2), None
        actions = {
            "damage": ActionKind(_action_model(DefinedDamage, inputs | saves), "Damage"),
            "heal": ActionKind(HealAction, "Heal"),
            "rest": ActionKind(self._rest_model(), "Rest", in_menu=_has_rests(game), is_party_action=True),
        }
        if game.attack:
            own: dict[str, Any] = {"save": (None, None), "saving": (None, None)}
            if game.attack.under:
                own["needs"] = Annotated[Signed | None, replace(_NEEDS, placeholder="", width=2)], omitted_while(None)
            actions["attack"] = ActionKind(_action_model(AttackRoll, inputs | own), "Attack")
        for kind in actions.values():
            if issubclass(kind.model, DefinedDamage):
                kind.model.doubles_dice = bool(game.attack and game.attack.critical_doubles_dice)
        for id_, check in game.checks.items():
            model = check_model(id_, "" if check.stat or check.wild_die else check.dice)
            label = label_of(id_, check)
            actions[CHECK_PREFIX + id_] = ActionKind(model, label, in_menu=True, needs_one_of=("roll", "total"))
        return actions

    def _rest_model(self) -> Any:
        rests = self.game.rests
        if not rests:
            return _action_model(Rest, {"kind": (None, Field(None, exclude=True))})
        form = FormField("Rest", choices=tuple(label_of(id_, rest) for id_, rest in rests.items()), width=6)
        fields: dict[str, Any] = {"kind": (Annotated[Literal.__getitem__(tuple(rests)), form], next(iter(rests)))}
        for rest_id, rest in rests.items():
            for id_, input_ in rest.inputs.items():
                is_shared = sum(id_ in other.inputs for other in rests.values()) > 1
                only_if = None if is_shared else ("kind", rest_id)
                fields[input_field_name(self.game, id_)] = _input_field(id_, input_, only_if=only_if)
        return _action_model(Rest, fields)


@lru_cache(256)
def check_model(id_: str, dice: str) -> type[MakeCheck]:
    """Return the inputs of a check. Its form offers to roll the dice, if any are given."""
    roll = Annotated[Signed | None, FormField("The dice", "With no bonus", dice=dice, width=2)], None
    model: type[MakeCheck] = _action_model(MakeCheck, {"roll": roll})
    model.check_id = id_
    return model


def _has_rests(game: Game) -> bool:
    """Return whether a rest does anything by the game's own rules. In any game it gives back uses."""
    refills = any(stat.refill in ("rest", "long_rest") for stat in game.stats.values())
    return refills or bool(game.rests) or any(rule.on == "rest" for rule in game.rules)


def _action_model(base: type[Value], fields: Mapping[str, Any]) -> Any:
    return create_model(base.__name__, __base__=base, **fields)


_MODELS_BY_TEXT = WeakValueDictionary[str, GameModels]()


def models_of(text: str) -> GameModels:
    """Return the models of the game with this `game_text`."""
    return _MODELS_BY_TEXT.get(text) or _MODELS_BY_TEXT.setdefault(text, GameModels(text))
