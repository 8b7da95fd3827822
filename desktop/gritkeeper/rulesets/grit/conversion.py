"""Makes Grit stats from an imported creature, whose health becomes HITS."""

import re

from gritkeeper.domain.ruleset.creature import Creature, Draft, NeutralAttack
from gritkeeper.domain.ruleset.parts.conversion import Conversion
from gritkeeper.domain.values import Inputs
from gritkeeper.rulesets.grit.models import AUTO_GRIT_CAP, Stats

_ROLL = re.compile(r"[ ,(]{1,3}(?:(?:vs\.?|against) )?(?:(?P<defence>[ADE]F)|TL ?(?P<tl>\d{1,3}))\)?$", re.IGNORECASE)


class GritConversion(Conversion[Stats]):
    def from_creature(self, creature: Creature, stats: Draft) -> None:
        stats.set_default("hits", creature.health)
        stats.set_default("kind", "player" if creature.side.is_party else "creature")
        hits = stats.fields.get("hits")
        if stats.fields["kind"] == "creature" and "grit" not in stats.fields and isinstance(hits, int):
            stats.note_guess(f"Grit {min(AUTO_GRIT_CAP, hits // 4)}: a quarter of HITS, {AUTO_GRIT_CAP} at most")

    def split_attack(self, text: str) -> tuple[str, Inputs]:
        """Take the defence and the TL, in either order, off the end of a text such as `Bite 1d4 vs AF, TL 2`."""
        fields: Inputs = {}
        for _ in range(2):
            if match := _ROLL.search(text):
                fields |= {"tl": int(match["tl"])} if match["tl"] else {"defence": match["defence"].upper()}
                text = text[: match.start()]
        return text, fields

    def from_neutral_attack(self, creature: Creature, source: NeutralAttack, attack: Draft) -> None:
        if not creature.side.is_party:
            attack.set_guess("defence", "AF", "players roll AF against its attacks")
