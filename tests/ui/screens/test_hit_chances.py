import pytest
from PySide6.QtTest import QTest

from gritkeeper.campaign.bestiary.starters import starter_statblocks
from gritkeeper.forecast.hit_chance import TooSlowError, quick_steps
from gritkeeper.rulesets import built_in_rulesets
from tests.forecasts import make_request, one_attack
from tests.hit_chances import describe_hit_chances
from tests.table import grit_profile, make_profile


def shown(gm):
    """Return the first attack's chance in the tray, and in the inspector."""
    card = next(iter(gm.inspector.acting.lists.values())).chips[0]
    return gm.tray_attacks()[0].small_print.strip(), card.chance


def face_a_crate(gm, damage, hits):
    gm.add("Ana", side="party", attacks=one_attack(damage, erodes=True))
    gm.add("Crate", hits=hits, grit=0)
    gm.begin()
    gm.select("Crate")


def last_quick_step(attacker, target, index=0):
    request = make_request(attacker, target)
    hit = 1, request.fight.profiles[1].attacks[index], 2
    answers = [("", ""), *filter(None, quick_steps(request.fight, request.rulesets(), *hit))]
    return answers[-1], (request.fight, request.rules, *hit)


def test_the_usual_dice_start_no_process(gm):
    face_a_crate(gm, "2d6", 7)
    gm.wait_until(lambda: shown(gm) == ("drop 58%",) * 2, 10)
    assert gm.tray.hit_chances.task.worker is None


def test_large_dice_go_to_a_process_which_gives_no_stale_answer_and_ends_with_the_campaign(gm):
    face_a_crate(gm, "1d1000", 901)
    gm.wait_until(lambda: shown(gm) == ("…", "…"), 10)
    seen = set()
    gm.tray.hit_chances.changed.connect(lambda: seen.add(shown(gm)))
    gm.hit("Crate", 150)  # while the worker still has the question about 901 HITS
    assert shown(gm) == ("", "")
    gm.wait_until(lambda: shown(gm) == ("drop 25%",) * 2)
    assert seen == {("", ""), ("…", "…"), ("drop 25%",) * 2}
    pipe = gm.tray.hit_chances.task.worker.pipe
    gm.hit("Crate", 1)
    gm.app.close()
    QTest.qWait(300)
    assert (pipe.closed, gm.tray.hit_chances.task.worker) == (True, None)


def test_a_worker_that_dies_leaves_no_chance_and_no_dots(gm):
    face_a_crate(gm, "1d1000", 901)
    gm.wait_until(lambda: gm.tray.hit_chances.task.worker, 10)
    gm.tray.hit_chances.task.worker.process.kill()
    gm.wait_until(lambda: shown(gm) == ("", ""), 10)


@pytest.mark.parametrize(
    ("attacker", "target"),
    [
        (grit_profile("A", side="party", attacks=one_attack("1d200")), grit_profile("T")),
        (grit_profile("A", side="party", attacks=one_attack("1d40", times=6)), grit_profile("T", hits=900, grit=0)),
        (
            make_profile("stress-wounds", "A", "party", one_attack("4"), vitality=1, might=400),
            make_profile("stress-wounds", "T", vitality=400),
        ),
    ],
)
def test_large_dice_a_long_action_and_a_large_pool_are_too_slow_for_the_window(attacker, target):
    with pytest.raises(TooSlowError):
        last_quick_step(attacker, target)


@pytest.mark.parametrize("game", built_in_rulesets())
def test_a_starter_characters_attacks_are_quick_and_have_the_same_chances(game):
    starters = starter_statblocks(game)
    enemy = next(each.profile for each in starters if each.profile.side.is_enemy)
    for hero in (each.profile for each in starters if each.in_party and each.profile.attacks):
        texts, arguments = last_quick_step(hero, enemy)
        assert texts == describe_hit_chances(*arguments)
