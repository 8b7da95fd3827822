"""Random Grit combatants, hits and commands."""

from functools import cache

from hypothesis import strategies as st

from gritkeeper.domain.commands.afflictions import Afflict, ChangeCondition, Clear
from gritkeeper.domain.commands.order import ActNow, Delay, LineUp, Move, NextTurn, SetInitiative
from gritkeeper.domain.commands.pools import Act, Aim, SetDials, Strike
from gritkeeper.domain.commands.roster import Add, Edit, Newcomer, Remove, RenameFight
from gritkeeper.domain.conditions import Duration
from gritkeeper.domain.hit import Part, merged
from tests.table import profile

small = st.integers(0, 12)
types = st.sampled_from([None, "fire", "cold"])
conditions = st.sampled_from(["Burning", "Bleeding", "Stunned", "Marked"])
hits = st.lists(st.builds(Part, amount=st.integers(0, 25), type=types), min_size=1, max_size=3).map(merged)
profiles = st.builds(
    profile,
    name=st.sampled_from(["Goblin", "Ogre", "Vex"]),
    hits=st.integers(1, 40),
    grit=st.none() | small,
    dr=st.lists(st.fixed_dictionaries({"value": st.integers(0, 6), "type": types}), max_size=3),
    phases=st.lists(st.fixed_dictionaries({"below_percent": st.integers(1, 100), "grit": small}), max_size=2),
    side=st.sampled_from(["enemy", "party", "ally"]),
)
hit_inputs = st.fixed_dictionaries(
    {},
    optional={
        "explosions": st.integers(0, 4),
        "defence": st.sampled_from(["AF", "DF", "EF"]),
        "outcome": st.sampled_from(["deflect", "solid", "clean", "punishing"]),
    },
)


@cache
def strikes(present):
    anyone = st.sampled_from(present)
    aims = st.lists(st.builds(Aim, who=anyone, half=st.booleans(), inputs=hit_inputs), min_size=1, max_size=3)
    return st.builds(Strike, aims=aims, hit=hits, by=st.none() | anyone, inflicts=st.just("") | conditions)


def commands(fight):
    return _commands(tuple(sorted(fight.profiles)), fight.order.last_id + 1)


@cache
def _commands(present, next_id):
    newcomer = st.builds(Newcomer, who=st.just(next_id), initiative=st.none() | small)
    adding = st.builds(Add, profile=profiles, newcomers=st.tuples(newcomer))
    if not present:
        return adding
    anyone = st.sampled_from(present)
    several = st.lists(anyone, min_size=1, max_size=2, unique=True)
    durations = st.one_of(
        st.none(),
        st.builds(Duration, turns=st.integers(1, 3), anchor=st.none() | anyone, at_start=st.booleans()),
        st.builds(Duration, rounds=st.integers(0, 2)),
    )
    dials = st.dictionaries(st.sampled_from(["HITS", "DR", "Grit filled", "Grit ceiling"]), small, max_size=2)
    return st.one_of(
        adding,
        strikes(present),
        st.just(NextTurn()),
        st.just(Delay()),
        st.builds(ActNow, who=anyone),
        st.builds(Act, action=st.sampled_from(["heal", "repair"]), targets=several, inputs=st.just({"amount": 2})),
        st.builds(SetDials, who=anyone, dials=dials),
        st.builds(Afflict, targets=several, name=conditions, amount=st.none() | small, duration=durations),
        st.builds(ChangeCondition, who=anyone, place=st.just(0), duration=durations),
        st.builds(Clear, who=anyone, name=conditions),
        st.builds(LineUp, initiatives=st.dictionaries(anyone, small), alternate=st.booleans(), begin=st.booleans()),
        st.builds(SetInitiative, who=anyone, initiative=st.none() | small),
        st.builds(Move, targets=several, before=st.none() | anyone),
        st.builds(Edit, who=anyone, profile=profiles),
        st.builds(Remove, targets=several),
        st.just(RenameFight(name="Ambush")),
    )
