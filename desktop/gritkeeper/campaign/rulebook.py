"""Changes the campaign's rules. A change applies from then on, and leaves every log as it was."""

from collections.abc import Iterable

from gritkeeper.campaign.history import History
from gritkeeper.domain.damage.hit import MAX_TYPES
from gritkeeper.domain.damage.words import is_reserved
from gritkeeper.domain.ruleset.campaign_rules import CampaignRules
from gritkeeper.domain.values import Refusal
from gritkeeper.storage.values import CampaignEdit


class Rulebook:
    def __init__(self, history: History) -> None:
        self._history = history

    @property
    def rules(self) -> CampaignRules:
        return self._history.rules

    def revise(self, label: str, **changed: object) -> None:
        rules = CampaignRules.model_validate({**dict(self.rules), **changed})
        if rules != self.rules:
            self._history.apply_edit(CampaignEdit(label, rules=rules.model_dump(mode="json")))

    def add_damage_types(self, description: str, names: Iterable[str]) -> None:
        """Add damage types. The description, such as "the type fire", goes into the undo label."""
        types = tuple(dict.fromkeys((*self.rules.damage_types, *names)))
        if reserved := [type_ for type_ in types if is_reserved(type_) and type_ not in self.rules.damage_types]:
            raise Refusal(f"“{reserved[0]}” cannot be a damage type: it would be misread after an amount.")
        if len(types) > MAX_TYPES:
            raise Refusal(f"A campaign has {MAX_TYPES} damage types at most.")
        self.revise(f"add {description}", damage_types=types)
