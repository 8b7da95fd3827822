"""Random combatants, house rules, hits and commands, for each ruleset."""

from functools import cache

from hypothesis import strategies as st

from gritkeeper.domain.commands.conditions import ApplyCondition, ChangeCondition, ClearCondition, ClearOneCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, FullRestore, RunAction, SetValues
from gritkeeper.domain.commands.encounter import RenameFight
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant, Newcomer, RemoveCombatants
from gritkeeper.domain.commands.turn_order import ActNow, Delay, MoveInTurnOrder, NextTurn, SetInitiative, SetTurnOrder
from gritkeeper.domain.damage.hit import Part, merged
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.rulesets import built_in_rulesets


def some(required=None, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def every(**fields):
    return st.fixed_dictionaries(fields)


def one_of(*values):
    return st.sampled_from(values)


few, small, signed, health = st.integers(0, 4), st.integers(0, 12), st.integers(-3, 4), st.integers(1, 40)
type_words = one_of("fire", "cold", "magical")
types, type_lists = st.none() | type_words, st.lists(type_words, max_size=2)
conditions = one_of("Burning", "Bleeding", "Poisoned", "Stunned", "Withered", "Marked")
plain_parts = st.builds(Part, amount=st.integers(0, 25), type=types)
tagged_parts = st.builds(Part, amount=st.integers(0, 25), type=st.just("fire"), tags=one_of(("magical",), ("blunt",)))
hits = st.lists(plain_parts | tagged_parts, min_size=1, max_size=3).map(merged)
sizes, ability_names = one_of("small", "medium", "large"), one_of("Ward", "Curse")
abilities = every(
    name=ability_names,
    effect=one_of("resist", "vulnerable", "immune", "absorb"),
    type=type_words,
    percent=st.none() | st.integers(0, 100),
)
riders = st.lists(every(tier=one_of("partial", "success", "critical"), condition=conditions), max_size=2)

STATS = {
    "grit": every(
        hits=health,
        grit=st.none() | small,
        kind=one_of("creature", "player"),
        dr=st.lists(every(value=st.integers(0, 6), type=types), max_size=3),
        phases=st.lists(every(below_percent=st.integers(1, 100), grit=small), max_size=2),
    ),
    "armor-thresholds": every(
        hp=st.integers(1, 8),
        evasion=small,
        light=st.integers(1, 4),
        heavy=st.integers(4, 9),
        resist=type_lists,
        vulnerable=type_lists,
        immune=type_lists,
    ),
    "armor-points": every(
        hp=health, ac=small, ap=small, shield_ap=few, dr=few, con=signed, resist=type_lists, size=sizes
    ),
    "stress-wounds": every(
        vitality=st.integers(1, 4),
        presence=few,
        willpower=few,
        dr=few,
        strain=few,
        shield=st.booleans(),
        die=one_of(None, 8),
        skills=one_of([], [{"name": "Swords", "dice": 2}]),
    ),
    "typed-damage": every(
        hp=health,
        deflection=st.integers(0, 100),
        ablative=st.lists(every(value=small, recharges=st.booleans(), name=one_of("", "HP")), max_size=2),
        abilities=st.lists(abilities, max_size=3),
    ),
    "candles": every(candles=st.integers(1, 8), shade=few),
}
HOUSES = every(
    **{
        "armor-thresholds": every(resistance=one_of("damage", "hp")),
        "stress-wounds": every(partial=one_of("any", "one-short"), wounds=one_of("one", "scaled")),
        "typed-damage": every(cap=one_of(0, 75, 100), ablative_stops_all=st.booleans(), ticks_meet_armor=st.booleans()),
    }
)
# The inputs of each action that is a hit, and of each that is not.
HITS = {
    "grit": {
        "damage": some(
            explosions=few, defence=one_of("AF", "DF", "EF"), outcome=one_of("deflect", "solid", "clean", "punishing")
        )
    },
    "armor-thresholds": {
        "damage": some(lower_by=few, condition=conditions),
        "attack": some(lower_by=few, condition=conditions),
    },
    "armor-points": {
        "damage": some(to_ap=small, save=every(total=small, dc=small, success=one_of("half", "none"))),
        "attack": some({"roll": small}, to_ap=small),
    },
    "stress-wounds": {
        "damage": some(),
        "attack": some(
            {"successes": few}, riders=riders, effect=one_of("disarm", "condition"), effect_condition=conditions
        ),
        "defend": every(
            successes=few,
            tn=st.integers(1, 3),
            approach=one_of("dodge", "parry", "block", "tank"),
            riders=riders,
            skill=one_of("", "none", "Swords"),
            tag=types,
            extra_dice=signed,
        ),
    },
    "typed-damage": {"damage": some(), "attack": every(d20=st.integers(1, 20), stat=signed)},
    "candles": {"damage": some()},
}
heal = every(amount=small)
ACTS = {
    "grit": {"heal": heal, "repair": some(amount=few, hits=few)},
    "armor-thresholds": {
        "heal": heal,
        "rest": heal,
        "check": some(total=small, passed=st.booleans(), fate=one_of("stable", "dead")),
    },
    "armor-points": {
        "heal": heal,
        "wound": every(amount=signed),
        "death_save": some(roll=small, fate=one_of("stable", "dead")),
        "rest": every(hours=few),
        "repair": every(hours=few),
        "smith": some(),
        "tick_to_ap": some({"damage": st.integers(1, 6)}, lost=few, to_ap=few),
        "equip": every(piece=one_of("armor", "shield"), size=sizes, ap=small),
    },
    "stress-wounds": {
        "heal": heal,
        "spend": every(what=one_of("action", "maneuver", "reaction")),
        "strain": every(use=one_of("maneuver", "seize", "technique"), cost=few),
        "rest": every(stress=small, strain=few, long=st.booleans()),
        "treat": some(),
        "wound": every(amount=signed),
    },
    "typed-damage": {
        "heal": heal | every(percent=st.integers(0, 100)),
        "rest": every(kind=one_of("short", "long")),
        "recharge": some(),
        "grant": some({"ability": abilities}, rounds=few, cleanse=st.booleans()),
        "revoke": every(name=ability_names),
        "equip": every(name=ability_names),
    },
    "candles": {"heal": heal},
}


@cache
def profiles(ruleset):
    fields = every(name=one_of("Goblin", "Ogre", "Vex"), side=one_of("enemy", "party", "ally"), stats=STATS[ruleset])
    return fields.map(
        lambda drawn: built_in_rulesets()[ruleset].profile_model.model_validate({"ruleset": ruleset, **drawn})
    )


@cache
def strikes(who, ruleset, present):
    aims = st.one_of(
        st.builds(
            DamageTarget,
            who=st.just(who),
            half=st.booleans(),
            action=st.just(action),
            inputs=inputs,
            inflicts=st.just("") | conditions,
        )
        for action, inputs in HITS[ruleset].items()
    )
    return st.builds(DealDamage, targets=st.tuples(aims), hit=hits, by=one_of(None, *present))


@cache
def _on_one(who, ruleset, present, dials):
    it, anyone = st.just(who), one_of(*present)
    acts = st.one_of(
        st.builds(RunAction, action=st.just(action), targets=st.tuples(it), inputs=inputs)
        for action, inputs in ACTS[ruleset].items()
    )
    durations = st.one_of(
        st.none(),
        st.builds(Duration, turns=st.integers(1, 3), anchor=st.none() | anyone, at_start=st.booleans()),
        st.builds(Duration, rounds=st.integers(0, 2)),
    )
    several = st.lists(anyone, min_size=1, max_size=2, unique=True)
    seldom = st.one_of(
        st.just(Delay()),
        st.builds(ActNow, who=it),
        st.builds(SetValues, who=it, values=st.dictionaries(one_of(*dials), few, max_size=2)),
        st.builds(ChangeCondition, who=it, name=conditions, amount=st.none() | small, duration=durations),
        st.builds(ClearCondition, who=it, name=conditions),
        st.builds(ClearOneCondition, who=it, name=conditions),
        st.builds(
            SetTurnOrder, initiatives=st.dictionaries(anyone, small), alternate=st.booleans(), begin=st.booleans()
        ),
        st.builds(SetInitiative, who=it, initiative=st.none() | small),
        st.builds(MoveInTurnOrder, targets=several, before=st.none() | anyone),
        st.builds(EditCombatant, who=it, profile=profiles(ruleset)),
        st.builds(RemoveCombatants, targets=several),
        st.just(RenameFight(name="Ambush")),
        st.builds(SetPlacement, targets=several, grouped=st.booleans()),
        st.builds(
            SetPlacement, targets=several, arrives=few, hidden=st.booleans(), side=st.none() | one_of("enemy", "ally")
        ),
        st.builds(FullRestore, targets=several),
    )
    afflicts = st.builds(ApplyCondition, targets=several, name=conditions, amount=st.none() | small, duration=durations)
    # A list, so that each kind is as likely as the next: one_of would flatten them.
    return [strikes(who, ruleset, present), acts, afflicts, st.just(NextTurn()), seldom, seldom]


def draw_command(data, campaign, rulesets):
    fight = campaign.encounter.fight
    present = tuple(sorted(fight.profiles))
    if not present or data.draw(st.integers(0, 9)) == 9:
        newcomer = Newcomer(who=fight.order.last_id + 1, initiative=data.draw(st.none() | small))
        return AddCombatants(profile=data.draw(profiles(data.draw(one_of(*rulesets)))), newcomers=(newcomer,))
    who = data.draw(one_of(*present))
    ruleset = campaign.encounter.ruleset_of(who)
    dials = tuple(dial.label for dial in ruleset.editable_values(fight.target(who)))
    command = data.draw(data.draw(one_of(*_on_one(who, ruleset.id, present, dials))))
    if isinstance(command, DealDamage):
        others = data.draw(st.lists(one_of(*present), max_size=2))
        more = [data.draw(strikes(other, fight.profiles[other].ruleset, present)).targets[0] for other in others]
        return command.model_copy(update={"aims": (*command.targets, *more)})
    return command
