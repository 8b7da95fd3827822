"""Statblocks as notes for Obsidian, one to a file."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.open import free_path
from gritkeeper.domain.values import Refusal
from gritkeeper.domain.views.statblock_sheet import Sheet, sheet
from gritkeeper.exchange.writers.atomic import replacing
from gritkeeper.storage.paths import exists


def escaped(text: str) -> str:
    """So that Markdown shows it as it was typed."""
    text = re.sub(r"[\\`*_\[\]<>#|~$&^]|=(?==)|%(?=%)", r"\\\g<0>", text)
    lines = (re.sub(r"^(\d*)([-+=]|(?<=\d)[.)])", r"\1\\\2", line.strip()) for line in text.splitlines())
    return "  \n".join(lines)


def table(rows: Sequence[Sequence[object]]) -> list[str]:
    lines = ["| " + " | ".join(escaped(str(cell)) for cell in row) + " |" for row in rows]
    return [lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]


def _note(shown: Sheet, picture: str) -> str:
    profile = shown.profile
    # Obsidian's tags hold no spaces. JSON strings are YAML strings.
    front = {"aliases": [profile.name], "ruleset": shown.game, "tags": ["-".join(tag.split()) for tag in profile.tags]}
    lines = ["---", *(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in front.items()), "---"]
    lines += [f"# {escaped(profile.name)}", f"*{escaped(profile.standing)} · {escaped(shown.game)}*", ""]
    lines += [f"![Portrait](<{picture}>)", ""] * bool(picture)
    lines += table(
        [
            [each.label for each in shown.readings],
            [each.full + f" ({each.now})" * bool(each.now) for each in shown.readings],
        ]
    )
    for title, facts in shown.sections:
        lines += ["", f"## {escaped(title)}"]
        for fact in facts:
            lines += ["", f"**{escaped(fact.name)}** " * bool(fact.name) + escaped(fact.text)]
    return "\n".join(lines) + "\n"


def write_notes(campaign: Campaign, keys: Sequence[int], folder: Path) -> Iterator[int]:
    """Into a folder that is not there yet, so that no note of the GM's is overwritten."""
    if exists(folder):
        raise Refusal(f"{folder} is there already.")
    with replacing(folder) as draft:
        draft.mkdir()
        for done, statblock in enumerate(campaign.statblocks.each(keys), 1):
            profile, ruleset = statblock.profile, campaign.rulesets[statblock.profile.ruleset]
            path = free_path(draft, re.sub(r"[#^\[\]]", " ", profile.name), ".md")  # those would break Obsidian's links
            linked = ""
            if picture := campaign.statblocks.portrait(profile.portrait):
                linked = path.stem + (".png" if picture.startswith(b"\x89PNG") else ".jpg")
                (draft / linked).write_bytes(picture)
            path.write_text(_note(sheet(ruleset, profile, statblock.target(ruleset)), linked), "utf-8")
            yield done
