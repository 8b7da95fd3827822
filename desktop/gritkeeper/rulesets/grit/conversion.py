"""From the neutral creature. HITS are its health."""

from gritkeeper.domain.creature import Assault, Creature, Draft
from gritkeeper.rulesets.grit.models import AUTO_GRIT_CAP


def adopt(creature: Creature, stats: Draft) -> None:
    stats.give("hits", creature.health)
    stats.give("kind", "player" if creature.side == "party" else "creature")
    hits = stats.fields.get("hits")
    if stats.fields["kind"] == "creature" and "grit" not in stats.fields and isinstance(hits, int):
        stats.admit(f"Grit {min(AUTO_GRIT_CAP, hits // 4)}: a quarter of HITS, {AUTO_GRIT_CAP} at most")


def adopt_attack(creature: Creature, assault: Assault, attack: Draft) -> None:
    if creature.side != "party":
        attack.guess("defence", "AF", "players roll AF against its attacks")
