"""Two fights that differ only in secrets give the players equal views, call-outs, handouts and logs."""

from contextlib import closing, suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.campaign.players.feed import PlayerFeed, handout_view, player_log
from gritkeeper.campaign.players.visible_fight import is_secret_turn
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.encounter import EndFight, RenameFight, WriteNotes
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer, RemoveCombatants
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.hit import Part
from gritkeeper.domain.fight.state import Placement
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.rulesets import built_in_rulesets
from tests.strategies import profiles
from tests.table import Table, profile, profile_of

NAMES = ("Goblin", "Imp")
words = st.sampled_from(["Morvane", "Xu", "K-9", "Ra'zi", "魔王", "Morvanes Fluch", "Goblin"])
index = st.integers(0, 20)
initiatives = st.integers(1, 20)
any_profile = st.sampled_from(list(built_in_rulesets())).flatmap(profiles)

joining = st.tuples(
    st.just("join"),
    any_profile,
    st.sampled_from(NAMES),
    st.sampled_from(["enemy", "enemy", "ally", "party"]),
    initiatives,
    st.sampled_from([{}, {}, {"alias": "Old Man"}, {"hidden": True}, {"arrives": 2}]),
)
public_steps = st.one_of(
    joining,
    st.tuples(st.just("next_turn")),
    st.tuples(st.just("next_turn")),
    st.tuples(st.just("hit"), index, index, st.integers(0, 12)),
    st.tuples(st.just("afflict"), index, st.sampled_from(["Burning", "Bleeding", "Slowed"]), st.integers(1, 2)),
    st.tuples(st.just("reveal"), index),
    st.tuples(st.just("remove"), index),
)
secret_steps = st.one_of(
    st.tuples(st.just("lurk"), any_profile, st.sampled_from(NAMES), initiatives, st.booleans()),
    st.tuples(st.just("curse"), index, words),
    st.tuples(st.just("curse_from_the_catalogue"), index),
    st.tuples(st.just("ward"), index, words),
    st.tuples(st.just("hit_a_lurker"), index, st.integers(1, 30)),
    st.tuples(st.just("dismiss_a_lurker"), index),
    st.tuples(st.just("write"), words),
)


class Version(Table):
    """One of the two fights. Public steps name combatants by the order in which they joined, as the ids differ."""

    def __init__(self, disclosure, word):
        super().__init__(unsaved_campaign(word, encounter=word))
        self.disclosure, self.word, self.public, self.lurkers = disclosure, word, [], []
        self.feed, self.moments = PlayerFeed(self.campaign, self.project), []
        self.public.append(self.seat(profile("Ana", side="party", hits=1000), 10))
        ward = profile_of("typed-damage", "Bo", "party", hp=900, ablative=[{"value": 3, "name": word}])
        self.public.append(self.seat(ward, 5))

    def project(self, update):
        self.view, moment, _ = self.feed.frame(self.disclosure, update)
        if moment:
            self.moments.append(moment)

    def seat(self, profile, initiative, **placing):
        newcomer = Newcomer(who=self.fight.order.last_id + 1, initiative=initiative)
        self.do(AddCombatants(profile=profile, newcomers=(newcomer,), placement=Placement(**placing)))
        return newcomer.who

    def take(self, step):
        with suppress(Refusal):
            getattr(self, step[0])(*step[1:])
        while is_secret_turn(self.fight, self.campaign.rulesets):
            self.next_turn()

    def one_of(self, several, at):
        if not several:
            raise Refusal("There is nobody.")
        return several[at % len(several)]

    def start(self):
        self.do(SetTurnOrder(begin=True))

    def join(self, profile, name, side, initiative, placing):
        secrets = {"role": self.word, "notes": self.word, "name": name, "side": side}
        if "alias" in placing:
            secrets |= {"name": f"Lord {self.word}", "portrait": self.word}
        if side == "party" and not placing.get("alias"):
            secrets["name"] = f"Hero {'I' * len(self.public)}"
        self.public.append(self.seat(copy_with(profile, **secrets), initiative, **placing))

    def next_turn(self):
        before = self.view
        self.do(NextTurn())
        if is_secret_turn(self.fight, self.campaign.rulesets):
            assert self.view == before

    def hit(self, target, by, amount):
        aim = DamageTarget(who=self.one_of(self.public, target))
        self.do(
            DealDamage(targets=(aim,), hit=(Part(amount=amount),), by=self.one_of(self.public, by), weapon=self.word)
        )

    def afflict(self, target, name, turns):
        self.do(
            ApplyCondition(
                targets=(self.one_of(self.public, target),), name=name, amount=2, duration=Duration(turns=turns)
            )
        )

    def reveal(self, target):
        self.do(SetPlacement(targets=(self.one_of(self.public, target),), hidden=False))

    def remove(self, target):
        who = self.one_of(self.public[2:], target)
        self.do(RemoveCombatants(targets=(who,)))

    def end(self):
        self.do(EndFight())

    def lurk(self, profile, name, initiative, is_late):
        placing = {"arrives": 99} if is_late else {"hidden": True}
        self.lurkers.append(self.seat(copy_with(profile, name=name, side="enemy"), initiative, **placing))

    def curse(self, target, word):
        self.do(ApplyCondition(targets=(self.one_of(self.public, target),), name=f"Cursed by {word}"))

    def curse_from_the_catalogue(self, target):
        self.do(ApplyCondition(targets=(self.one_of(self.public, target),), name="Prone", shown=False))

    def ward(self, target, word):
        ability = {"name": word, "effect": "resist", "type": "cold", "percent": 50}
        self.do(RunAction(action="grant", targets=(self.one_of(self.public, target),), inputs={"ability": ability}))

    def hit_a_lurker(self, target, amount):
        self.do(
            DealDamage(targets=(DamageTarget(who=self.one_of(self.lurkers, target)),), hit=(Part(amount=amount),), by=1)
        )

    def dismiss_a_lurker(self, target):
        self.do(RemoveCombatants(targets=(self.one_of(self.lurkers, target),)))

    def write(self, word):
        self.do(WriteNotes(notes=word))
        self.do(RenameFight(name=word))

    def shown(self):
        return self.view, self.moments, handout_view(self.encounter, self.disclosure)

    def log(self):
        return [line for lines in player_log(self.encounter, self.disclosure) for line in lines]


disclosures = st.builds(
    Disclosure, st.sampled_from(["words", "numbers", "nothing"]), st.sampled_from(["usual", "all", "nothing"])
)


@settings(max_examples=40)
@given(
    st.data(), disclosures, st.lists(joining, min_size=1, max_size=4), st.lists(public_steps, min_size=6, max_size=14)
)
def test_two_fights_that_differ_only_in_secrets_look_the_same(data, disclosure, joins, steps):
    one, other = Version(disclosure, "Morvane"), Version(disclosure, "魔王")
    with closing(one.campaign), closing(other.campaign):
        for step in (*joins, ("start",), *steps, ("end",)):
            for version in (one, other):
                for secret in data.draw(st.lists(secret_steps, max_size=2)):
                    version.take(secret)
                version.take(step)
            assert one.shown() == other.shown()
        assert one.log() == other.log() != []
