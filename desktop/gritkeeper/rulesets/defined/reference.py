"""The sections of a defined game's printed reference, written from its definition."""

from gritkeeper.definitions.model import label_of
from gritkeeper.definitions.wording import Wording, capitalized, layer_label
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.parts.display import Fact, Section
from gritkeeper.rulesets.defined.program import Program


def reference_sections(program: Program) -> tuple[Section, ...]:
    game, wording = program.game, Wording(program.game)
    steps = [("Attack", wording.attack()), ("Or a save" if game.attack else "Save", wording.saves())]
    in_stack = [layer.pool or (layer.wear.pool if layer.wear else None) for layer in game.layers]
    for layer, pool in zip(game.layers, in_stack, strict=True):
        steps.append(
            (layer_label(game, layer), join_nonempty(" ", wording.layer(layer), wording.stat(pool) if pool else ""))
        )
    numbered = enumerate(((name, text) for name, text in steps if text), 1)
    facts_by_title = {
        f"A hit in {game.title}": [(f"{number}. {name}", text) for number, (name, text) in numbered],
        "Rolls against a combatant": [*wording.attack_cases(), *wording.failed_saves()],
        "Said with a hit": [(label_of(id_, each), wording.input(each)) for id_, each in game.inputs.items()],
        "Stats": [(game.stat_label(id_), wording.stat(id_)) for id_ in game.stats if id_ not in in_stack],
        "States": wording.states(),
        "Rules": [(capitalized(rule.label), wording.rule(rule)) for rule in game.rules],
        "Checks": [(label_of(id_, check), wording.check(check)) for id_, check in game.checks.items()],
        "Rests": [(label_of(id_, rest), wording.rest(rest)) for id_, rest in game.rests.items()],
    }
    sections = (
        Section(title, [Fact(name, text) for name, text in facts if text]) for title, facts in facts_by_title.items()
    )
    return tuple(section for section in sections if section.facts)
