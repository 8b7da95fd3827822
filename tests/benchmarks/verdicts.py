"""Times the window while it works out the badges of many encounters, and as it shows the result of a large fight."""

from PySide6.QtWidgets import QApplication

from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.forecast.simulation import simulate
from tests.benchmarks.measuring import print_row, time_ms, time_with_longest_stall
from tests.driver import Gm
from tests.forecasts import final_result, make_request, one_attack
from tests.table import grit_profile

ENCOUNTERS, COMBATANTS = 500, 500


def party():
    return [grit_profile(name, hits=20, side="party", attacks=one_attack("2d6")) for name in "ABCD"]


def measure_badges(gm):
    """The floor is one repaint of the window, which no stall can be shorter than."""
    for number in range(ENCOUNTERS):
        profiles = [*party(), grit_profile(f"Ogre of room {number}", hits=10 + number % 20, attacks=one_attack("1d6"))]
        setup = [AddCombatants(profile=each, newcomers=(Newcomer(who=who),)) for who, each in enumerate(profiles, 1)]
        gm.campaign.new_encounter(f"Room {number}", setup, with_party=False)
    outlooks = gm.show_screen("encounters").outlooks
    duration, stall = time_with_longest_stall(lambda: gm.wait_until(lambda: not outlooks.is_busy, seconds=600))
    print_row(
        f"Badges of {ENCOUNTERS} encounters: longest stall", stall, time_ms(gm.window.repaint), "ms", "target 100"
    )
    print(f"They take {duration / 1000:.0f} s in all, in the background")


def measure_large_result(gm):
    rats = (grit_profile(f"Rat {number}", hits=2, attacks=one_attack("1")) for number in range(COMBATANTS - 4))
    result = final_result(simulate(make_request(*party(), *rats), 100))
    gm.show_screen("forecast")
    gm.wait_for_forecast()

    def show():
        gm.whole_fight_page.show_result(result)
        QApplication.processEvents()

    fastest = min(time_ms(show) for _ in range(5))
    print_row(f"Show the result for {COMBATANTS} combatants", fastest, time_ms(gm.window.repaint), "ms", "target 100")


def measure():
    gm = Gm()
    gm.app.show_campaign(unsaved_campaign("Badges"))
    measure_large_result(gm)
    measure_badges(gm)
    gm.leave()
