"""Writes statblocks as Markdown notes for Obsidian, one to a file, beside the files of their games."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.files.open import free_path
from gritkeeper.domain.values import Refusal
from gritkeeper.domain.views.emphasis import Run, emphasised_runs
from gritkeeper.domain.views.statblock_sheet import StatblockSheet, make_sheet
from gritkeeper.exchange.writers.atomic import atomic_write
from gritkeeper.storage.paths import exists

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&^]|=(?==)|%(?=%)")  # `*` and the like, and Obsidian's `==` and `%%`
_LINE_MARKER = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")  # what would start a list or underline a title: `-`, `1.`, `=`


def _escape_run(run: Run) -> str:
    """Markdown allows no space just inside a mark."""
    text, mark = _MARKUP.sub(r"\\\g<0>", run.text), ("**" if run.bold else "") + ("*" if run.italic else "")
    words = text.strip()
    return text.replace(words, f"{mark}{words}{mark}", 1) if words else text


def escape_markdown(text: str, keeps_emphasis: bool = False) -> str:
    lines = "".join(map(_escape_run, emphasised_runs(text) if keeps_emphasis else [Run(text)])).splitlines()
    return "  \n".join(_LINE_MARKER.sub(r"\1\\\2", line.strip()) for line in lines)  # two spaces keep a line break


def markdown_table(rows: Sequence[Sequence[object]]) -> list[str]:
    header, *body = ("| " + " | ".join(escape_markdown(str(cell)) for cell in row) + " |" for row in rows)
    return [header, "|---" * len(rows[0]) + "|", *body]


def _note_text(statblock_sheet: StatblockSheet, portrait_file: str) -> str:
    profile, ruleset_name, readings = statblock_sheet.profile, statblock_sheet.ruleset_name, statblock_sheet.gauges
    tags = ["-".join(tag.split()) for tag in profile.tags]  # Obsidian's tags hold no spaces
    front_matter = {"aliases": [profile.name], "ruleset": ruleset_name, "tags": tags}  # JSON is valid YAML
    lines = ["---", *(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in front_matter.items()), "---"]
    subtitle = f"{escape_markdown(profile.role_or_side)} · {escape_markdown(ruleset_name)}"
    lines += [f"# {escape_markdown(profile.name)}", f"*{subtitle}*", ""]
    if portrait_file:
        lines += [f"![Portrait](<{portrait_file}>)", ""]
    values = [f"{reading.full} ({reading.now})" if reading.now else reading.full for reading in readings]
    if readings:  # a hazard has none
        lines += markdown_table([[reading.label for reading in readings], values])
    for title, facts in statblock_sheet.sections:
        lines += ["", f"## {escape_markdown(title)}"]
        for fact in facts:
            bold_name = f"**{escape_markdown(fact.name)}** " if fact.name else ""
            lines += ["", bold_name + escape_markdown(fact.text, fact.has_emphasis)]
    return "\n".join(lines) + "\n"


def write_notes(campaign: Campaign, keys: Sequence[int], folder: Path) -> Iterator[int]:
    """Make the folder and fill it. It must not exist yet, so that none of the GM's own notes is overwritten."""
    if exists(folder):
        raise Refusal(f"{folder} is there already.")
    with atomic_write(folder) as temporary:
        temporary.mkdir()
        for game in campaign.games.used_by(keys):
            from gritkeeper.exchange.writers.game_file import write_game

            write_game(game, free_path(temporary, game.title, ".toml"))
        for done, statblock in enumerate(campaign.statblocks.iterate(keys), 1):
            profile, ruleset = statblock.profile, campaign.rulesets[statblock.profile.ruleset]
            path = free_path(temporary, re.sub(r"[#^\[\]]", " ", profile.name), ".md")  # these break Obsidian's links
            portrait_file = ""
            if picture := campaign.statblocks.portrait(profile.portrait):
                portrait_file = path.stem + (".png" if picture.startswith(b"\x89PNG") else ".jpg")
                (temporary / portrait_file).write_bytes(picture)
            path.write_text(_note_text(make_sheet(ruleset, profile, statblock.target(ruleset)), portrait_file), "utf-8")
            yield done
