"""What a hit asks of the table: which defence a player rolls, and the band that the roll lands in."""

from gritkeeper.domain.ruleset.prompts import Answer, IncomingHit, Plan
from gritkeeper.rulesets.grit.models import Defence, GritAttack, GritTarget, House

_USUAL_DEFENCE: Defence = "AF"


def plan(house: House, target: GritTarget, incoming: IncomingHit) -> Plan:
    attack, chosen = incoming.attack, incoming.inputs.get("defence")
    if not target.stats.is_player:
        return Plan(explosions="explosions" if isinstance(attack, GritAttack) and attack.erodes else "")
    if chosen and incoming.inputs.get("outcome"):
        return Plan()
    if not (chosen or incoming.from_enemy or incoming.is_attack):
        return Plan(skipped="no defence is rolled")
    rolls = _rolls(incoming)
    if chosen:
        defence = str(chosen)
    elif len(rolls) > 1:
        answers = {roll: Answer({"defence": each}, _weapons(incoming, each)) for each, roll in rolls.items()}
        return Plan(question="which defence?", answers=answers)
    else:
        defence = next(iter(rolls), _USUAL_DEFENCE)
    bands = {
        band.capitalize(): Answer({"defence": defence, "outcome": band}, chance=chance) for band, chance in house.odds
    }
    return Plan(question=f"roll {rolls.get(defence, defence)}", answers=bands, guess="the odds of the players' bands")


def _attacks(incoming: IncomingHit) -> list[GritAttack]:
    attacks = (incoming.attack,) if incoming.attack else incoming.weapons
    return [attack for attack in attacks if isinstance(attack, GritAttack)]


def _rolls(incoming: IncomingHit) -> dict[str, str]:
    """Return the roll in words for each defence that the hit may call for. The TL is named only if it is certain."""
    levels: dict[str, set[int | None]] = {}
    for attack in _attacks(incoming):
        levels.setdefault(attack.defence, set()).add(attack.tl)
    return {
        defence: defence if len(tls) > 1 or None in tls else f"{defence} against TL {tls.pop()}"
        for defence, tls in levels.items()
    }


def _weapons(incoming: IncomingHit, defence: str) -> str:
    return ", ".join(attack.name for attack in _attacks(incoming) if attack.defence == defence)
