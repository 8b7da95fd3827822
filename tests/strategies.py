"""Hypothesis strategies for each ruleset's combatants, house rules, hits and commands.

Making a strategy costs far more than drawing from one, so each here is made once, or cached by a few arguments.
"""

from functools import cache, lru_cache
from random import Random

from hypothesis import note
from hypothesis import strategies as st

from gritkeeper.domain.commands.abilities import GiveItem, UseAbility
from gritkeeper.domain.commands.clocks import AdvanceClock, SetClock
from gritkeeper.domain.commands.conditions import ApplyCondition, ChangeCondition, ClearCondition, ClearOneCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, FullRestore, RunAction, SetValues
from gritkeeper.domain.commands.encounter import RenameFight
from gritkeeper.domain.commands.interrupts import Interrupt, Ready, Resume
from gritkeeper.domain.commands.log_only import RollDice, WriteLogNote
from gritkeeper.domain.commands.placement import SetLeader, SetPlacement, Withdraw
from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant, Newcomer, RemoveCombatants
from gritkeeper.domain.commands.turn_order import (
    ActNow,
    Delay,
    MoveInTurnOrder,
    NextTurn,
    SetInitiative,
    SetRound,
    SetTurnOrder,
)
from gritkeeper.domain.damage.hit import DamagePart, merge_parts
from gritkeeper.domain.effects.text import parse_details
from gritkeeper.domain.fight.clocks import Clock
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import copy_with
from tests.games.data_games import data_games, ruleset_with_id
from tests.games.random_games import random_stats


def dict_of(**fields):
    """Return a strategy for a dict with all of these keys. It makes fewer draws than `st.fixed_dictionaries`."""
    return st.tuples(*fields.values()).map(lambda values: dict(zip(fields, values, strict=True)))


def partial_dict(required=None, **optional):
    """Return a strategy for a dict with all of the required keys, and any of the optional ones."""
    return st.fixed_dictionaries(required or {}, optional=optional)


@lru_cache(maxsize=None, typed=True)
def sampled(*values):
    return st.sampled_from(values)


few, small, signed, health = st.integers(0, 4), st.integers(0, 12), st.integers(-3, 4), st.integers(1, 40)
flags, small_or_none = st.booleans(), st.none() | small
damage_types = sampled("fire", "cold", "magical")
type_or_none, type_lists = st.none() | damage_types, st.lists(damage_types, max_size=2)
conditions = sampled("Burning", "Bleeding", "Poisoned", "Stunned", "Withered", "Marked")
condition_or_blank = st.just("") | conditions
plain_parts = dict_of(amount=st.integers(0, 25), type=type_or_none)
tagged_parts = dict_of(amount=st.integers(0, 25), type=st.just("fire"), tags=sampled(("magical",), ("blunt",)))
hits = st.lists((plain_parts | tagged_parts).map(DamagePart.model_validate), min_size=1, max_size=3).map(merge_parts)
sizes, ability_names = sampled("small", "medium", "large"), sampled("Ward", "Curse")
abilities = dict_of(
    name=ability_names,
    effect=sampled("resist", "vulnerable", "immune", "absorb"),
    type=damage_types,
    percent=st.none() | st.integers(0, 100),
)
riders = st.lists(dict_of(tier=sampled("partial", "success", "critical"), condition=conditions), max_size=2)

STATS = {
    "grit": dict_of(
        hits=health,
        grit=st.none() | small,
        kind=sampled("creature", "player"),
        dr=st.lists(dict_of(value=st.integers(0, 6), type=type_or_none), max_size=3),
        phases=st.lists(dict_of(below_percent=st.integers(1, 100), grit=small), max_size=2),
    ),
    "armor-thresholds": dict_of(
        hp=st.integers(1, 8),
        evasion=small,
        light=st.integers(1, 4),
        heavy=st.integers(4, 9),
        resist=type_lists,
        vulnerable=type_lists,
        immune=type_lists,
    ),
    "armor-points": dict_of(
        hp=health, ac=small, ap=small, shield_ap=few, dr=few, con=signed, resist=type_lists, size=sizes
    ),
    "stress-wounds": dict_of(
        vitality=st.integers(1, 4),
        presence=few,
        willpower=few,
        dr=few,
        strain=few,
        shield=flags,
        die=sampled(None, 8),
        skills=st.sampled_from([[], [{"name": "Swords", "dice": 2}]]),
    ),
    "typed-damage": dict_of(
        hp=health,
        deflection=st.integers(0, 100),
        ablative=st.lists(dict_of(value=small, recharges=flags, name=sampled("", "HP")), max_size=2),
        abilities=st.lists(abilities, max_size=3),
    ),
    "candles": dict_of(candles=st.integers(1, 8), shade=few),
}
HOUSES = dict_of(
    **{
        "armor-thresholds": dict_of(resistance=sampled("damage", "hp")),
        "stress-wounds": dict_of(
            partial=sampled("any", "one-short"),
            wounds=sampled("one", "scaled"),
            stress_multiplier=sampled(5, 2, 8),
            threshold_multiplier=sampled(3, 1, 6),
        ),
        "typed-damage": dict_of(cap=sampled(0, 75, 100), ablative_stops_all=flags, ticks_meet_armor=flags),
    }
)
# By ruleset and verb, the inputs of each action that is a hit. OTHER_INPUTS has the other actions.
HIT_INPUTS = {
    "grit": {
        "damage": partial_dict(
            explosions=few, defence=sampled("AF", "DF", "EF"), outcome=sampled("deflect", "solid", "clean", "punishing")
        )
    },
    "armor-thresholds": {
        "damage": partial_dict(lower_by=few, condition=conditions),
        "attack": partial_dict(lower_by=few, condition=conditions),
    },
    "armor-points": {
        "damage": partial_dict(to_ap=small, save=dict_of(total=small, dc=small, success=sampled("half", "none"))),
        "attack": partial_dict({"roll": small}, to_ap=small),
    },
    "stress-wounds": {
        "damage": partial_dict(),
        "attack": partial_dict(
            {"successes": few}, riders=riders, effect=sampled("disarm", "condition"), effect_condition=conditions
        ),
        "defend": dict_of(
            successes=few,
            tn=st.integers(1, 3),
            approach=sampled("dodge", "parry", "block", "tank"),
            riders=riders,
            skill=sampled("", "none", "Swords"),
            tag=type_or_none,
            extra_dice=signed,
        ),
    },
    "typed-damage": {"damage": partial_dict(), "attack": dict_of(d20=st.integers(1, 20), stat=signed)},
    "candles": {"damage": partial_dict()},
}
heal = dict_of(amount=small)
OTHER_INPUTS = {
    "grit": {"heal": heal, "rest": partial_dict(), "repair": partial_dict(amount=few, hits=few)},
    "armor-thresholds": {
        "heal": heal,
        "rest": heal,
        "check": partial_dict(total=small, passed=flags, fate=sampled("stable", "dead")),
    },
    "armor-points": {
        "heal": heal,
        "wound": dict_of(amount=signed),
        "death_save": partial_dict(roll=small, fate=sampled("stable", "dead")),
        "rest": dict_of(hours=few),
        "repair": dict_of(hours=few),
        "smith": partial_dict(),
        "tick_to_ap": partial_dict({"damage": st.integers(1, 6)}, lost=few, to_ap=few),
        "equip": dict_of(piece=sampled("armor", "shield"), size=sizes, ap=small),
    },
    "stress-wounds": {
        "heal": heal,
        "spend": dict_of(what=sampled("action", "maneuver", "reaction")),
        "strain": dict_of(use=sampled("maneuver", "seize", "technique"), cost=few),
        "rest": dict_of(stress=small, strain=few, long=flags),
        "treat": partial_dict(),
        "wound": dict_of(amount=signed),
    },
    "typed-damage": {
        "heal": heal | dict_of(percent=st.integers(0, 100)),
        "rest": dict_of(kind=sampled("short", "long")),
        "recharge": partial_dict(),
        "grant": partial_dict({"ability": abilities}, rounds=few, cleanse=flags),
        "revoke": dict_of(name=ability_names),
        "equip": dict_of(name=ability_names),
    },
    "candles": {"heal": heal},
}
SHARED_INPUTS = {
    "temp": dict_of(amount=small) | dict_of(amount=small, turns=st.integers(1, 2)) | dict_of(amount=small, rounds=few),
    "counter": dict_of(name=st.just("Heat"), change=signed),
    "recharge_ability": partial_dict({"name": st.just("Breath")}, roll=st.integers(1, 6)),
    "save": dict_of(name=conditions, passed=flags),
    "stop_concentrating": partial_dict(),
    "item": dict_of(name=st.just("Relic"), equipped=flags),
}
# A d1 is rolled and stored as any die is, but a preview of it equals the result.
OTHER_DETAILS = ("", "2d1 fire each turn", "heals 1d1 each turn", "save ends", "concentration", "until source falls")
BOSS_PARTS = {
    "counters": [{"name": "Heat", "maximum": 3, "starts": "empty"}, {"name": "Ammo", "maximum": 2, "resets": "rest"}],
    "attacks": [
        {"name": "Breath", "damage": "5 fire", "recharge": 5, "counter": "Heat", "cost": -1},
        {"name": "Lash", "damage": "3", "uses": 1, "per": "round", "trigger": "hit", "phase": "Rage"},
        {"name": "Ward", "condition": "Ward: resist fire, concentration", "counter": "Ammo", "item": "Relic"},
    ],
    "traits": [{"name": "Roar", "uses": 2, "per": "rest", "trigger": "turn_start"}],
}


def stats_of(ruleset_id):
    if ruleset_id in STATS:
        return STATS[ruleset_id]
    return st.integers(0, 2**32).map(lambda seed: random_stats(Random(seed), data_games()[ruleset_id]))


def _input_values(ruleset_id, inputs):
    """Return a strategy for each of these inputs of a defined game, by its field's name."""
    by_kind = {"switch": flags, "die": small, "number": signed}
    name = ruleset_with_id(ruleset_id).input_field_name
    return {
        name(id_): sampled(*each["choices"].values()) if "choices" in each else by_kind[each.get("kind", "number")]
        for id_, each in inputs.items()
    }


@cache
def hit_inputs(ruleset_id):
    """Return the inputs of each action that is a hit, by its verb."""
    if ruleset_id in HIT_INPUTS:
        return HIT_INPUTS[ruleset_id]
    game = data_games()[ruleset_id]
    own = _input_values(ruleset_id, game.get("inputs", {}))
    by_verb = {"damage": partial_dict(**own)}
    if "saves" in game:
        save = dict_of(total=small, dc=small, success=sampled("half", "none"))
        by_verb["damage"] |= partial_dict({"save": save, "saving": sampled(*game["saves"]["stats"])}, **own)
    if "attack" in game:
        dice = st.sampled_from([[{"amount": 3}], [{"amount": 2, "type": "fire"}]])
        rolled = {"roll": st.integers(1, 24), "bonus": few} | ({"needs": small} if game["attack"].get("under") else {})
        by_verb["attack"] = partial_dict(rolled, verdict=sampled("critical", "miss"), critical_dice=dice, **own)
    return by_verb


@cache
def other_inputs(ruleset_id):
    if ruleset_id in OTHER_INPUTS:
        return OTHER_INPUTS[ruleset_id]
    game = data_games()[ruleset_id]
    rests = [
        partial_dict({"kind": st.just(id_)}, **_input_values(ruleset_id, rest.get("inputs", {})))
        for id_, rest in game.get("rests", {}).items()
    ]
    roll = dict_of(roll=sampled(1, 4, 10, 17, 20)) | dict_of(total=small, against=small)
    checks = {f"check_{id_}": roll for id_ in game.get("checks", ())}
    return {"heal": heal, "rest": st.one_of(rests) if rests else partial_dict(), **checks}


@cache
def modifier_texts(ruleset_id):
    """Draw modifiers to any of the game's stats. Half of the stats drawn are its maximum health."""
    ruleset = ruleset_with_id(ruleset_id)
    ids = tuple(id_ for id_ in ruleset.stats_model.modifier_labels() if id_ != "heal")  # "heal +2" is healing
    stats = st.just(ruleset.health_stat if ruleset.health_stat in ids else ids[0]) | sampled(*ids)
    resistances = sampled("resist fire", "vulnerable to cold", "immune to fire")
    clauses = st.tuples(stats, st.integers(-6, 6)).map(lambda pair: f"{pair[0]} {pair[1]:+}")
    return st.lists(clauses | resistances, max_size=2).map(", ".join)


@cache
def boss_profiles(ruleset_id):
    """Draw a profile with a phase, abilities, counters, and perhaps an item and a second turn."""

    def as_boss(fields):
        plain = fields.pop("plain").model_dump(mode="json")
        rage = {"name": "Rage", "below_percent": fields.pop("percent"), "modifiers": fields.pop("phase")}
        item = fields.pop("item")
        plain["stats"]["phases"] = [*plain["stats"].get("phases", ()), rage]
        plain["stats"]["items"] = [] if item is None else [{"name": "Relic", "modifiers": item}]
        attacks = [attack for attack in BOSS_PARTS["attacks"] if item is not None or "item" not in attack]
        model = ruleset_with_id(ruleset_id).profile_model
        return model.model_validate(plain | BOSS_PARTS | fields | {"attacks": attacks})

    modifiers, percent, turns = modifier_texts(ruleset_id), sampled(50, 90), sampled(1, 2)
    fields = dict_of(
        plain=profiles(ruleset_id), percent=percent, phase=modifiers, item=st.none() | modifiers, turns=turns
    )
    return fields.map(as_boss)


@cache
def any_profiles(ruleset_id):
    return profiles(ruleset_id) | boss_profiles(ruleset_id)


@cache
def hazards(ruleset_id):
    return st.tuples(any_profiles(ruleset_id), sampled("start", "end", 5)).map(
        lambda pair: copy_with(pair[0], side=Side.HAZARD, acts_at=pair[1])
    )


@cache
def profiles(ruleset_id):
    def as_profile(fields):
        return ruleset_with_id(ruleset_id).profile_model.model_validate({"ruleset": ruleset_id, **fields})

    names, sides = sampled("Goblin", "Ogre", "Vex"), sampled("enemy", "party", "ally")
    return dict_of(name=names, side=sides, stats=stats_of(ruleset_id)).map(as_profile)


class CommandDrawer:
    """Draws commands that are about the combatant `who`, in a fight of the combatants that are `present`."""

    def __init__(self, draw, who, ruleset_id, present, value_ids=()):
        self.draw, self.who, self.ruleset_id, self.present = draw, who, ruleset_id, present
        self.value_ids = value_ids  # of its editable values

    def any_command(self):
        """Draw a hit, an action, a condition or the next turn more often than any other kind of command."""
        common = (self.damage, self.action, self.shared_action, self.condition, self.effect, NextTurn, NextTurn)
        return self.pick((*common, self.damage, *(self.rarer_command, self.boss_command) * 2))()

    def damage(self):
        by, weapon = self.pick((None, *self.present)), self.pick(("", "Breath", "Lash"))
        return DealDamage(targets=(self.damage_target(),), hit=self.draw(hits), by=by, weapon=weapon if by else "")

    def damage_target(self):
        action, inputs = self.action_from(hit_inputs)
        half, inflicts = self.draw(flags), self.draw(condition_or_blank)
        inputs = inputs | self.pick(({}, {"pierce": 2}))
        return DamageTarget(who=self.who, half=half, action=action, inputs=inputs, inflicts=inflicts)

    def action(self):
        action, inputs = self.action_from(other_inputs)
        return RunAction(action=action, targets=(self.who,), inputs=inputs)

    def condition(self):
        name, amount = self.draw(conditions), self.draw(small_or_none)
        return ApplyCondition(targets=self.targets(), name=name, amount=amount, duration=self.duration())

    def shared_action(self):
        action, inputs = self.pick([("temp", SHARED_INPUTS["temp"]), *SHARED_INPUTS.items()])
        return RunAction(action=action, targets=(self.who,), inputs=self.draw(inputs))

    def effect(self):
        details = parse_details(f"{self.draw(modifier_texts(self.ruleset_id))}, {self.pick(OTHER_DETAILS)}")
        name, by = self.draw(conditions), self.anyone_or_none()
        return ApplyCondition(targets=(self.who,), name=name, effect=details.effect, duration=self.duration(), by=by)

    def boss_command(self):
        draw, who = self.draw, self.who
        makers = (
            lambda: UseAbility(by=who, name=self.pick(("Ward", "Roar")), targets=self.targets()),
            lambda: GiveItem(who=who, to=self.pick(self.present), name="Relic"),
            lambda: SetInitiative(who=who, initiative=(draw(small), self.pick((3, 9, "end")))),
            lambda: SetRound(round=self.pick((1, 2, 5))),
            lambda: NextTurn(to_slot=who),
            lambda: NextTurn(initiatives=self.initiatives()),
            lambda: SetTurnOrder(by_side=True, enemies_first=draw(flags)),
            lambda: Ready(who=who, trigger=self.pick(("", "a door opens", None))),
            lambda: Interrupt(who=who),
            Resume,
            lambda: Withdraw(targets=self.targets(), how=self.pick(("fled", "surrendered", None))),
            lambda: SetLeader(targets=(who,), leader=self.anyone_or_none()),
            lambda: SetClock(clock=Clock(id=1, name="Doom", size=3, filled=draw(few), each_round=draw(flags))),
            lambda: AdvanceClock(id=1, steps=self.pick((1, -1))),
            lambda: RollDice(formula="1d20", total=draw(small), who=self.anyone_or_none()),
            lambda: WriteLogNote(text="The lights fail"),
        )
        return self.pick(makers)()

    def rarer_command(self):
        draw, who = self.draw, self.who
        makers = (
            Delay,
            lambda: ActNow(who=who),
            lambda: SetValues(who=who, values={self.pick(self.value_ids or ["HP"]): draw(few) for _ in self.up_to(2)}),
            lambda: ChangeCondition(
                who=who, name=draw(conditions), amount=draw(small_or_none), duration=self.duration()
            ),
            lambda: ClearCondition(who=who, name=draw(conditions)),
            lambda: ClearOneCondition(who=who, name=draw(conditions)),
            lambda: SetTurnOrder(initiatives=self.initiatives(), alternate=draw(flags), begin=draw(flags)),
            lambda: SetInitiative(who=who, initiative=draw(small_or_none)),
            lambda: MoveInTurnOrder(targets=self.targets(), before=self.anyone_or_none()),
            lambda: EditCombatant(who=who, profile=draw(any_profiles(self.ruleset_id))),
            lambda: RemoveCombatants(targets=self.targets()),
            lambda: RenameFight(name="Ambush"),
            lambda: SetPlacement(targets=self.targets(), grouped=draw(flags)),
            lambda: SetPlacement(
                targets=self.targets(), arrives=draw(few), hidden=draw(flags), side=self.pick((None, "enemy", "ally"))
            ),
            lambda: FullRestore(targets=self.targets()),
        )
        return self.pick(makers)()

    def action_from(self, inputs_of):
        action, inputs = self.pick(list(inputs_of(self.ruleset_id).items()))
        return action, self.draw(inputs)

    def duration(self):
        match self.pick((None, "turns", "rounds")):
            case "turns":
                return Duration(turns=self.pick((1, 2, 3)), anchor=self.anyone_or_none(), at_start=self.draw(flags))
            case "rounds":
                return Duration(rounds=self.pick((0, 1, 2)))
        return None

    def initiatives(self):
        return {who: self.draw(small) for who in self.present if self.draw(flags)}

    def targets(self):
        """Draw one combatant, or two different ones."""
        return tuple(dict.fromkeys((self.pick(self.present), self.pick(self.present))))

    def anyone_or_none(self):
        return self.pick(self.present) if self.draw(flags) else None

    def up_to(self, count):
        return range(self.pick(range(count + 1)))

    def pick(self, values):
        return values[self.draw(sampled(*range(len(values))))]


@cache
@st.composite
def damage_commands(draw, who, ruleset_id, present):
    """Draw a `DealDamage` on this one combatant."""
    return CommandDrawer(draw, who, ruleset_id, present).damage()


def draw_command(data, campaign, ruleset_ids):
    """Draw any command for the campaign's open encounter, which may well refuse it. A hit has 1 to 3 targets."""
    command = _draw_command(data.draw, campaign.encounter, ruleset_ids)
    note(command)
    return command


def _draw_command(draw, encounter, ruleset_ids):
    fight = encounter.fight
    present = tuple(sorted(fight.profiles))
    if not present or draw(sampled(*range(10))) == 9:
        newcomer = Newcomer(who=fight.order.last_id + 1, initiative=draw(small_or_none))
        kind = draw(sampled(profiles, boss_profiles, hazards))
        return AddCombatants(profile=draw(kind(draw(sampled(*ruleset_ids)))), newcomers=(newcomer,))

    def drawer_for_anyone():
        who = draw(sampled(*present))
        ruleset = encounter.ruleset_of(who)
        value_ids = [value.id for value in ruleset.editable_values(fight.target(who))]
        return CommandDrawer(draw, who, ruleset.id, present, value_ids)

    drawer = drawer_for_anyone()
    command = drawer.any_command()
    if isinstance(command, DealDamage):
        others = [drawer_for_anyone().damage_target() for _ in drawer.up_to(2)]
        return copy_with(command, targets=(*command.targets, *others))
    return command
