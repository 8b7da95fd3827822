"""Two fights that differ only in secrets give the players equal views, banners, handouts and logs."""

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
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.fight.state import Placement
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.rulesets import built_in_rulesets
from tests.strategies import profiles
from tests.table import Table, grit_profile, make_profile

NAMES = ("Goblin", "Imp")
secret_words = st.sampled_from(["Morvane", "Xu", "K-9", "Ra'zi", "魔王", "Morvanes Fluch", "Goblin"])
indexes = st.integers(0, 20)
initiatives = st.integers(1, 20)
any_profile = st.sampled_from(list(built_in_rulesets())).flatmap(profiles)

join_steps = st.tuples(
    st.just("join"),
    any_profile,
    st.sampled_from(NAMES),
    st.sampled_from(["enemy", "enemy", "ally", "party"]),
    initiatives,
    st.sampled_from([{}, {}, {"alias": "Old Man"}, {"hidden": True}, {"arrives": 2}]),
)
public_steps = st.one_of(
    join_steps,
    st.tuples(st.just("next_turn")),
    st.tuples(st.just("next_turn")),
    st.tuples(st.just("hit"), indexes, indexes, st.integers(0, 12)),
    st.tuples(st.just("afflict"), indexes, st.sampled_from(["Burning", "Bleeding", "Slowed"]), st.integers(1, 2)),
    st.tuples(st.just("reveal"), indexes),
    st.tuples(st.just("remove"), indexes),
)
secret_steps = st.one_of(
    st.tuples(st.just("add_hidden"), any_profile, st.sampled_from(NAMES), initiatives, st.booleans()),
    st.tuples(st.just("curse"), indexes, secret_words),
    st.tuples(st.just("curse_from_the_catalogue"), indexes),
    st.tuples(st.just("ward"), indexes, secret_words),
    st.tuples(st.just("hit_hidden"), indexes, st.integers(1, 30)),
    st.tuples(st.just("remove_hidden"), indexes),
    st.tuples(st.just("write"), secret_words),
)


def pick(combatants, index):
    if not combatants:
        raise Refusal("There is nobody.")
    return combatants[index % len(combatants)]


class FightWithSecrets(Table):
    """Plays one of the two fights. A step is the name of a method, and then its arguments.

    Public steps name combatants by the order in which they joined, as the ids differ between the fights.
    """

    def __init__(self, disclosure, secret):
        super().__init__(unsaved_campaign(secret, encounter=secret))
        self.disclosure, self.secret, self.public, self.hidden = disclosure, secret, [], []
        self.feed, self.moments = PlayerFeed(self.campaign, self.show_frame), []
        self.public.append(self.add_one(grit_profile("Ana", side="party", hits=1000), 10))
        ward = make_profile("typed-damage", "Bo", "party", hp=900, ablative=[{"value": 3, "name": secret}])
        self.public.append(self.add_one(ward, 5))

    def show_frame(self, update):
        self.view, moment, _ = self.feed.frame(self.disclosure, update)
        if moment:
            self.moments.append(moment)

    def add_one(self, profile, initiative, **placement):
        newcomer = Newcomer(who=self.fight.order.last_id + 1, initiative=initiative)
        self.do(AddCombatants(profile=profile, newcomers=(newcomer,), placement=Placement(**placement)))
        return newcomer.who

    def play(self, step):
        method, *arguments = step
        with suppress(Refusal):
            getattr(self, method)(*arguments)
        while is_secret_turn(self.fight, self.campaign.rulesets):
            self.next_turn()

    def start(self):
        self.do(SetTurnOrder(begin=True))

    def join(self, profile, name, side, initiative, placement):
        secrets = {"role": self.secret, "notes": self.secret, "name": name, "side": Side(side)}
        if "alias" in placement:
            secrets |= {"name": f"Lord {self.secret}", "portrait": self.secret}
        if side == "party" and not placement.get("alias"):
            secrets["name"] = f"Hero {'I' * len(self.public)}"
        self.public.append(self.add_one(copy_with(profile, **secrets), initiative, **placement))

    def next_turn(self):
        before = self.view
        self.do(NextTurn())
        if is_secret_turn(self.fight, self.campaign.rulesets):
            assert self.view == before

    def hit(self, target, by, amount):
        damage_target = DamageTarget(who=pick(self.public, target))
        self.do(
            DealDamage(
                targets=(damage_target,), hit=(DamagePart(amount=amount),), by=pick(self.public, by), weapon=self.secret
            )
        )

    def afflict(self, target, name, turns):
        self.do(
            ApplyCondition(targets=(pick(self.public, target),), name=name, amount=2, duration=Duration(turns=turns))
        )

    def reveal(self, target):
        self.do(SetPlacement(targets=(pick(self.public, target),), hidden=False))

    def remove(self, target):
        who = pick(self.public[2:], target)
        self.do(RemoveCombatants(targets=(who,)))

    def end(self):
        self.do(EndFight())

    def add_hidden(self, profile, name, initiative, is_late):
        placement = {"arrives": 99} if is_late else {"hidden": True}
        self.hidden.append(self.add_one(copy_with(profile, name=name, side=Side.ENEMY), initiative, **placement))

    def curse(self, target, secret):
        self.do(ApplyCondition(targets=(pick(self.public, target),), name=f"Cursed by {secret}"))

    def curse_from_the_catalogue(self, target):
        self.do(ApplyCondition(targets=(pick(self.public, target),), name="Prone", shown=False))

    def ward(self, target, secret):
        ability = {"name": secret, "effect": "resist", "type": "cold", "percent": 50}
        self.do(RunAction(action="grant", targets=(pick(self.public, target),), inputs={"ability": ability}))

    def hit_hidden(self, target, amount):
        self.do(
            DealDamage(targets=(DamageTarget(who=pick(self.hidden, target)),), hit=(DamagePart(amount=amount),), by=1)
        )

    def remove_hidden(self, target):
        self.do(RemoveCombatants(targets=(pick(self.hidden, target),)))

    def write(self, secret):
        self.do(WriteNotes(notes=secret))
        self.do(RenameFight(name=secret))

    def shown(self):
        return self.view, self.moments, handout_view(self.encounter, self.disclosure)

    def log(self):
        return [line for lines in player_log(self.encounter, self.disclosure) for line in lines]


disclosures = st.builds(
    Disclosure, st.sampled_from(["words", "numbers", "nothing"]), st.sampled_from(["usual", "all", "nothing"])
)


@settings(max_examples=40)
@given(
    st.data(),
    disclosures,
    st.lists(join_steps, min_size=1, max_size=4),
    st.lists(public_steps, min_size=6, max_size=14),
)
def test_two_fights_that_differ_only_in_secrets_look_the_same(data, disclosure, joins, steps):
    one, other = FightWithSecrets(disclosure, "Morvane"), FightWithSecrets(disclosure, "魔王")
    with closing(one.campaign), closing(other.campaign):
        for step in (*joins, ("start",), *steps, ("end",)):
            for fight in (one, other):
                for secret_step in data.draw(st.lists(secret_steps, max_size=2)):
                    fight.play(secret_step)
                fight.play(step)
            assert one.shown() == other.shown()
        assert one.log() == other.log() != []
