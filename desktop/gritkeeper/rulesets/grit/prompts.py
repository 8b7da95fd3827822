"""What the GM is asked before a hit lands: which defence a player rolls, and the band that the roll lands in."""

from gritkeeper.domain.ruleset.prompts import Answer, IncomingHit, Plan
from gritkeeper.rulesets.grit.models import Defence, GritAttack, GritTarget, House

_DEFAULT_DEFENCE: Defence = "AF"


def plan(house: House, target: GritTarget, incoming: IncomingHit) -> Plan:
    attack, chosen_defence = incoming.attack, incoming.inputs.get("defence")
    if not target.stats.is_player:
        return Plan(explosions_input="explosions" if isinstance(attack, GritAttack) and attack.erodes else "")
    if chosen_defence and incoming.inputs.get("outcome"):
        return Plan()
    if not (chosen_defence or incoming.from_enemy or incoming.is_attack):
        return Plan(skipped_defence="no defence is rolled")
    rolls = _roll_texts(incoming)
    if not chosen_defence and len(rolls) > 1:
        answers = {text: Answer({"defence": name}, _attack_names(incoming, name)) for name, text in rolls.items()}
        return Plan(question="which defence?", answers=answers)
    defence = str(chosen_defence or next(iter(rolls), _DEFAULT_DEFENCE))
    bands = {
        band.capitalize(): Answer({"defence": defence, "outcome": band}, weight=chance) for band, chance in house.odds
    }
    question = f"roll {rolls.get(defence, defence)}"
    return Plan(question=question, answers=bands, guessed_rule="the odds of the players' bands")


def _possible_attacks(incoming: IncomingHit) -> list[GritAttack]:
    attacks = (incoming.attack,) if incoming.attack else incoming.weapons
    return [attack for attack in attacks if isinstance(attack, GritAttack)]


def _roll_texts(incoming: IncomingHit) -> dict[str, str]:
    """Return the roll in words for each defence that the hit may call for. The TL is named only if it is certain."""
    tls_by_defence: dict[str, set[int | None]] = {}
    for attack in _possible_attacks(incoming):
        tls_by_defence.setdefault(attack.defence, set()).add(attack.tl)
    return {
        defence: defence if len(tls) > 1 or None in tls else f"{defence} against TL {tls.pop()}"
        for defence, tls in tls_by_defence.items()
    }


def _attack_names(incoming: IncomingHit, defence: str) -> str:
    return ", ".join(attack.name for attack in _possible_attacks(incoming) if attack.defence == defence)
