"""Two fights that differ only in secrets give the players equal views, banners, handouts, logs and recaps."""

from contextlib import closing, suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from gritkeeper.campaign.clocks import add_clock
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.campaign.players.feed import PlayerFeed, handout_view, player_log
from gritkeeper.campaign.players.visible_fight import is_secret_turn
from gritkeeper.campaign.recaps import fight_recap, night_recap
from gritkeeper.domain.abilities import AbilityCounter, Trait
from gritkeeper.domain.commands.abilities import UseAbility
from gritkeeper.domain.commands.conditions import ApplyCondition, ClearCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.encounter import EndFight, RenameFight, WriteNotes
from gritkeeper.domain.commands.interrupts import Interrupt, Ready, Resume
from gritkeeper.domain.commands.log_only import RollDice, WriteLogNote
from gritkeeper.domain.commands.placement import SetPlacement, Withdraw
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer, RemoveCombatants
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.hit import DamagePart
from gritkeeper.domain.effects.effect import Effect
from gritkeeper.domain.effects.modifiers import MAX_MODIFIERS, StatModifier
from gritkeeper.domain.fight.state import Placement
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.exchange.writers.recap import recap_markdown
from gritkeeper.printing.pages import page_size
from gritkeeper.printing.recap import recap_printout
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.ui.player_display.recap import pages_of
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
    st.tuples(st.just("hit"), indexes, indexes, st.integers(10, 300)),
    st.tuples(st.sampled_from(["reveal", "heal"]), indexes),
    st.tuples(st.just("hit_from_the_dark"), indexes, st.integers(1, 12)),
    st.tuples(st.just("remove"), indexes),
    st.tuples(st.sampled_from(["ready", "interrupt", "flee", "give_temp", "buff", "show_roll"]), indexes),
    st.tuples(st.sampled_from(["resume", "start_clock"])),
)
secret_steps = st.one_of(
    st.tuples(st.just("add_hidden"), any_profile, st.sampled_from(NAMES), initiatives, st.booleans()),
    st.tuples(st.just("curse"), indexes, secret_words),
    st.tuples(st.just("curse_from_the_catalogue"), indexes),
    st.tuples(st.just("ward"), indexes, secret_words),
    st.tuples(st.just("hit_hidden"), indexes, st.integers(1, 30)),
    st.tuples(st.just("remove_hidden"), indexes),
    st.tuples(st.just("write"), secret_words),
    st.tuples(st.just("add_hidden_boss"), initiatives, initiatives),
    st.tuples(st.just("add_hidden_hazard"), st.sampled_from(["start", "end", 12])),
    st.tuples(st.sampled_from(["boost_for_a_moment", "plot", "spend", "roll_in_secret"]), indexes, secret_words),
    st.tuples(st.sampled_from(["interrupt_unseen", "hidden_flees"]), indexes),
    st.tuples(st.just("start_secret_clock"), secret_words, st.integers(1, 3)),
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
        if side == "enemy":
            trait = Trait(name=self.secret, text=self.secret, uses=len(self.secret), trigger="hit", item=self.secret)
            secrets |= {"traits": (trait,), "counters": (AbilityCounter(name=self.secret, maximum=len(self.secret)),)}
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

    def hit_from_the_dark(self, target, amount):
        """The attacker is a hidden combatant if this fight happens to have one, and otherwise nobody."""
        by = next((who for who in self.hidden if who in self.fight.profiles), None)
        damage_target = DamageTarget(who=pick(self.public, target))
        self.do(DealDamage(targets=(damage_target,), hit=(DamagePart(amount=amount),), by=by))

    def heal(self, target):
        self.do(RunAction(action="heal", targets=(pick(self.public, target),), inputs={"amount": 3}))

    def afflict(self, target, name, turns):
        self.do(
            ApplyCondition(targets=(pick(self.public, target),), name=name, amount=2, duration=Duration(turns=turns))
        )

    def reveal(self, target):
        self.do(SetPlacement(targets=(pick(self.public, target),), hidden=False))

    def remove(self, target):
        who = pick(self.public[2:], target)
        self.do(RemoveCombatants(targets=(who,)))

    def ready(self, target):
        self.do(Ready(who=pick(self.public[:2], target), trigger=self.secret))

    def interrupt(self, target):
        self.do(Interrupt(who=pick(self.public, target)))

    def resume(self):
        self.do(Resume())

    def flee(self, target):
        self.do(Withdraw(targets=(pick(self.public[2:], target),), how="fled"))

    def give_temp(self, target):
        self.do(RunAction(action="temp", targets=(pick(self.public, target),), inputs={"amount": 3}))

    def buff(self, target):
        effect = Effect(modifiers=(StatModifier(stat="damage", amount=1),), save=self.secret)
        self.do(ApplyCondition(targets=(pick(self.public, target),), name="Bless", effect=effect, shown=True))

    def show_roll(self, target):
        self.do(RollDice(formula="1d20", total=target, who=pick(self.public, target), shown=True))

    def start_clock(self):
        self.do(add_clock(self.encounter, "Reactor", 2, each_round=True))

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

    def add_hidden_boss(self, *its_initiatives):
        boss = copy_with(grit_profile("Imp"), turns=2)
        self.hidden.append(self.add_one(boss, tuple(sorted(its_initiatives, reverse=True)), hidden=True))

    def add_hidden_hazard(self, initiative):
        self.hidden.append(self.add_one(grit_profile("Trap", side="hazard"), initiative, hidden=True))

    def boost_for_a_moment(self, target, secret):
        """Raise every stat, and end that again before it can change the result of a hit."""
        who, before = pick(self.public, target), self.shown()
        if who in self.fight.profiles:
            stats = self.fight.profiles[who].stats.modifier_labels()
            effect = Effect(modifiers=tuple(StatModifier(stat=stat, amount=2) for stat in list(stats)[:MAX_MODIFIERS]))
            self.do(ApplyCondition(targets=(who,), name=f"Gift of {secret}", effect=effect))
            assert self.shown() == before
            self.do(ClearCondition(who=who, name=f"Gift of {secret}"))

    def enemy(self, index):
        return pick([who for who, profile in self.fight.profiles.items() if profile.side.is_enemy], index)

    def plot(self, target, secret):
        self.do(Ready(who=self.enemy(target), trigger=secret))

    def spend(self, target, secret):
        who = self.enemy(target)
        self.do(UseAbility(by=who, name=self.secret))
        self.do(RunAction(action="counter", targets=(who,), inputs={"name": self.secret, "change": -1}))

    def roll_in_secret(self, target, secret):
        self.do(RollDice(formula=secret, total=target, who=pick(self.public, target)))
        self.do(WriteLogNote(text=secret))

    def interrupt_unseen(self, target):
        before = self.view
        self.do(Interrupt(who=pick(self.hidden, target)))
        assert self.view == before
        self.do(Resume())

    def hidden_flees(self, target):
        self.do(Withdraw(targets=(pick(self.hidden, target),), how="fled"))

    def start_secret_clock(self, secret, size):
        if len(self.fight.clocks.clocks) < 5:  # leave room for the open ones
            self.do(add_clock(self.encounter, secret, size, each_round=True, secret=True))

    def shown(self):
        return self.view, list(self.moments), handout_view(self.encounter, self.disclosure)

    def log(self):
        return [line for lines in player_log(self.encounter, self.disclosure) for line in lines]

    def recap(self):
        return fight_recap(self.campaign, self.encounter.id, True, self.disclosure)

    def recaps_in_every_form(self):
        """The night has a second fight, of hidden creatures, if the secret is Morvane."""
        ids = [self.encounter.id]
        if self.secret == "Morvane":
            lurker = AddCombatants(
                profile=grit_profile(self.secret), newcomers=(Newcomer(who=1),), placement=Placement(hidden=True)
            )
            ids.append(self.campaign.new_encounter(self.secret, [lurker, SetTurnOrder(begin=True)], with_party=False))
        night = night_recap(self.campaign, self.secret, ids, True, self.secret, self.disclosure)
        return [(str(each), recap_markdown(each), on_paper(each), pages_of(each)) for each in (self.recap(), night)]


def on_paper(recap):
    printout = recap_printout(recap)
    return printout.title, [text.document.toHtml() for page in printout.pages(page_size("A4")) for text in page.texts]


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
def test_two_fights_that_differ_only_in_secrets_look_the_same(themed_app, data, disclosure, joins, steps):
    one, other = FightWithSecrets(disclosure, "Morvane"), FightWithSecrets(disclosure, "魔王")
    with closing(one.campaign), closing(other.campaign):
        for step in (*joins, ("start",), *steps, ("end",)):
            if step == ("end",):
                assert one.recap() == other.recap()
            for fight in (one, other):
                for secret_step in data.draw(st.lists(secret_steps, max_size=2)):
                    fight.play(secret_step)
                fight.play(step)
            assert one.shown() == other.shown()
        assert one.log() == other.log() != []
        assert one.recaps_in_every_form() == other.recaps_in_every_form()
        assert one.recap().figures
