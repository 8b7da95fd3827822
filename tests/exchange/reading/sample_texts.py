"""One creature of our own making, written out in the ways that GMs paste it."""

from textwrap import fill

TRAIT = "The heron has advantage on checks to hide among reeds, and on saves against being knocked prone."
BEAK = (
    "Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 7 (1d8 + 3) piercing damage "
    "plus 3 (1d6) cold damage."
)
GUST = (
    "Each creature in a 15-foot cone must make a DC 12 Strength saving throw, taking 7 (2d6) thunder damage on a "
    "failed save, or half as much damage on a successful one."
)
SCORES = dict(zip(("STR", "DEX", "CON", "INT", "WIS", "CHA"), (12, 16, 14, 4, 12, 7), strict=True))
CELLS = [f"{score} ({(score - 10) // 2:+})".replace("-", "−") for score in SCORES.values()]
HEAD = [
    "Marsh Heron",
    "Large beast, unaligned",
    "Armor Class 14 (feathers)",
    "Hit Points 30 (4d10 + 8)",
    "Speed 30 ft., fly 40 ft.",
]
DETAILS = [
    "Saving Throws Dex +5, Con +4, Wis +3",
    "Damage Resistances cold; bludgeoning, piercing, and slashing from nonmagical attacks",
    "Senses darkvision 60 ft., tremorsense 10 ft., passive Perception 13",
    "Languages —",
    "Challenge 2 (450 XP)",
]
ENTRIES = [f"Reed Cover. {TRAIT}", "Actions", f"Beak. {BEAK}", f"Wing Gust (Recharge 5–6). {GUST}"]
LINES = [*HEAD, " ".join(SCORES), " ".join(CELLS), *DETAILS, *ENTRIES]
LABELS = (
    "Armor Class",
    "Hit Points",
    "Speed",
    "Saving Throws",
    "Damage Resistances",
    "Senses",
    "Languages",
    "Challenge",
)


def wrapped(width):
    return "\n".join(line if line == " ".join(CELLS) else fill(line, width, break_on_hyphens=False) for line in LINES)


def _marked(line, field, entry):
    if label := next((label for label in LABELS if line.startswith(label)), None):
        return field.format(label, line.removeprefix(label).strip())
    return entry.format(*line.split(". ", 1))


def markdown(field="**{}** {}", prefix="", gap="\n\n"):
    table = f"|{'|'.join(SCORES)}|\n{prefix}|{':-:|' * 6}\n{prefix}|{'|'.join(CELLS)}|"
    trait, beak, gust, *fields = (
        _marked(line, field, "***{}.*** {}") for line in (ENTRIES[0], *ENTRIES[2:], *HEAD[2:], *DETAILS)
    )
    lines = [f"## {HEAD[0]}", f"*{HEAD[1]}*", "___", *fields[:3], "___", table, "___", *fields[3:], "___", trait]
    return gap.join(prefix + line for line in (*lines, "### Actions", beak, gust))


def html():
    def tagged(lines):
        return "".join(_marked(line, "<div><b>{}</b> {}</div>", "<p><i><b>{}.</b></i> {}</p>") for line in lines)

    table = f"<tr><th>{'</th><th>'.join(SCORES)}</th></tr><tr><td>{'</td><td>'.join(CELLS)}</td></tr>"
    body = (
        f"{tagged(HEAD[2:])}<table>{table}</table>{tagged((*DETAILS, ENTRIES[0]))}<h3>Actions</h3>{tagged(ENTRIES[2:])}"
    )
    return f"<html><head><style>p {{}}</style></head><body><h1>{HEAD[0]}</h1><p>{HEAD[1]}</p>{body}</body></html>"


def with_scores(*lines):
    return "\n".join((*HEAD, *lines, *DETAILS, *ENTRIES))


SAVES_2024 = {"DEX": 5, "CON": 4, "WIS": 3}
ROWS_2024 = [
    f"{name.title()} {score} {(score - 10) // 2:+} {SAVES_2024.get(name, (score - 10) // 2):+}"
    for name, score in SCORES.items()
]
LAYOUTS = {
    "lines": "\n".join(LINES),
    "paragraphs": "\n\n".join(LINES),
    "one line": " ".join(LINES),
    "colons": "\n".join(_marked(line, "{}: {}", "") if line.startswith(LABELS) else line for line in LINES),
    "values below": "\n".join(_marked(line, "{}\n{}", "") if line.startswith(LABELS) else line for line in LINES),
    "a score to a line": with_scores(*(line for pair in zip(SCORES, CELLS, strict=True) for line in pair)),
    "labels, then scores": with_scores(*SCORES, *CELLS),
    "tabs": with_scores("\t".join(SCORES), "\t".join(CELLS)),
    "scores in a list": with_scores(", ".join(f"{name} {score}" for name, score in SCORES.items())),
    "2024": "\n".join(
        (
            *HEAD[:2], "AC 14 Initiative +3 (13)", "HP 30 (4d10 + 8)", HEAD[4], "MOD SAVE MOD SAVE MOD SAVE",
            " ".join(ROWS_2024[:3]), " ".join(ROWS_2024[3:]), "Resistances Cold", "CR 2 (XP 450; PB +2)", "Traits",
            *ENTRIES,
        )
    ),
    "a page's footer": wrapped(50).replace("\nActions", "\nThe Book of Birds 41\nActions"),
    "hyphens and ligatures": wrapped(50).replace("piercing damage", "pierc-\ning damage").replace("fly", "ﬂy"),
    "markdown": markdown(),
    "a list in markdown": markdown("- **{}:** {}"),
    "gm binder": "___\n" + markdown("- **{}** {}", "> ", "\n>\n"),
    "homebrewery": "{{monster,frame\n" + markdown("**{}** :: {}", gap="\n") + "\n}}\n\\page",
    "an admonition": "```ad-statblock\n" + markdown().replace("## Marsh", "title: Marsh") + "\n```",
    "html": html(),
    **{f"wrapped at {width}": wrapped(width) for width in range(36, 80, 3)},
}  # fmt: skip
