"""A typed condition that lacks its amount or its tag opens the condition's form."""

from gritkeeper.domain.effects.text import parse_details
from gritkeeper.pending.pending_action import PendingCondition


def test_the_form_keeps_the_effect_the_duration_and_the_secrecy_that_were_typed(gm):
    gm.add("Ogre", dr=3)
    pending = PendingCondition("Burning", None, None, details=parse_details("DR -1, 2 rounds, secret"))
    gm.screen.dialogs.complete_condition(pending, (gm.who("Ogre"),))
    gm.enter("3")
    (condition,) = gm.target("Ogre").conditions
    assert (condition.tick.amount, len(condition.effect.modifiers)) == (3, 1)
    assert (condition.shown, condition.is_timed) == (False, True)
