"""Finds the encounter that `--encounter` names."""

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.domain.names import join_names
from gritkeeper.domain.values import Refusal
from gritkeeper.printing.pack.candidates import candidates_of, describe


def find_encounter(campaign: Campaign, text: str, newest_of_a_name: bool = False) -> int:
    """Return the id of the encounter that has this name, or else this number ("#3"), or else this text in its name.

    Several are refused, unless they have just this name and `newest_of_a_name` is true.
    """
    candidates, wanted = candidates_of(campaign), text.casefold()
    named = [each for each in candidates if each.name.casefold() == wanted]
    if named and newest_of_a_name:
        return max(each.id for each in named)
    found = (
        named
        or [each for each in candidates if wanted == f"#{each.id}"]
        or [each for each in candidates if wanted.strip() and wanted in each.name.casefold()]
    )
    if not found:
        raise Refusal(f"{campaign.name} has no encounter named {text}.")
    if len(found) > 1:
        choices = join_names([f"#{each.id} {each.name} ({describe(each)})" for each in found])
        example = f'--encounter "#{found[0].id}"'
        raise Refusal(f"{text} fits {len(found)} encounters: {choices}. Give the number of one, as in {example}.")
    return found[0].id
