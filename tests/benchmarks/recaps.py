"""Times the recap of a very long fight, and the longest that it keeps the window waiting."""

from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.files.open import save_new_in, unsaved_campaign
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage
from gritkeeper.domain.commands.encounter import EndFight
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.hit import DamagePart
from tests.benchmarks.measuring import print_row, time_ms, time_with_longest_stall
from tests.driver import Gm
from tests.table import grit_profile


def long_fight(entries, goblins):
    """Return a campaign in which four heroes and the goblins trade blows. Every other entry passes the turn."""

    def add(profile, first, count):
        return AddCombatants(profile=profile, newcomers=tuple(Newcomer(who=first + n) for n in range(count)))

    setup = [
        add(grit_profile(name, side="party", hits=9000), who, 1) for who, name in enumerate(("A", "B", "C", "D"), 1)
    ]
    setup += [
        add(grit_profile("Goblin", hits=2 * entries // goblins, grit=3, dr=2), 5, goblins),
        SetTurnOrder(begin=True),
    ]
    campaign = unsaved_campaign("Horde", setup=setup)
    for number in range(entries // 2):
        hero, goblin = 1 + number % 4, 5 + number % goblins
        by, target = (hero, goblin) if number % 3 else (goblin, hero)
        hit = (DamagePart(amount=3 + number % 9),)
        campaign.encounter.execute(DealDamage(targets=(DamageTarget(who=target),), hit=hit, by=by))
        campaign.encounter.execute(NextTurn())
    campaign.encounter.execute(EndFight())
    return campaign


def measure(folder, entries=5000, goblins=200):
    gm = Gm()
    gm.app.show_campaign(save_new_in(folder, long_fight(entries, goblins), "Horde"))
    gm.settle()

    def floor():
        """Only read the entries."""
        for _ in gm.encounter.log.each_entry(1):
            pass

    def until_written(start):
        start()
        while not gm.dialog.view.recap:
            QApplication.processEvents()

    starts = {"GM's": lambda: gm.menu("recap"), "players'": lambda: gm.click_button("For the players")}
    for version, start in starts.items():
        ours, stall = time_with_longest_stall(lambda start=start: until_written(start))
        words = len(str(gm.dialog.view.recap._replace(attackers=())).split())
        what = f"The {version} recap of {entries:,} entries, {goblins} enemies"
        print_row(what, ours, time_ms(floor), "ms", f"longest stall {stall:.0f} ms (target 100); {words} words")
    gm.leave()
