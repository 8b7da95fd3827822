"""Reads the text of one action into attacks, and says what in it was used and what was not."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.actions.damage import gather
from gritkeeper.exchange.actions.inflicted import condition_in_brief
from gritkeeper.exchange.actions.outcomes import Outcome, read_hit, read_save
from gritkeeper.exchange.actions.parts import Part, find_parts, is_delayed
from gritkeeper.exchange.actions.rolls import Option, Roll, find_options
from gritkeeper.exchange.actions.tokens import Span, Tokens, rule
from gritkeeper.exchange.parsing.text import quoted

_TIMES = re.compile(r"\(([2-9]|two|three|four) attacks\b")
_COUNT_WORDS = {"two": 2, "three": 3, "four": 4}
_EACH_CREATURE = re.compile(
    r"(?i)\b(each|all) (\S+ ){0,2}?(creature|enem|humanoid|target)|(?:^|\. )(?:creatures|enemies) (?:within|in) "
    r"|chaque créa|jede kreatur"
)
_LOOKS_LIKE_AN_ATTACK = rule(
    """[<bonus><dc>] .{0,40} <number> <open> <dice> <close> (?! <unit> )    # in a language that is not known
     | (?: ^ <open>? | <bonus> [^<stop>]{0,6} ) <dice> (?! <unit> ) (?: <ability> <damage> )? <close>?
     | <dice> <close>? <ability> <damage>"""
)
_SECOND_ATTACK = rule("[<melee><ranged>] [<extra><spell>]? <attack> <colon> <bonus> <to_hit>?")
_DAMAGE_TO_AN_ABILITY = rule("(?: <number> <open> <dice> <close> | <dice> | <number> ) <ability> <damage>")


@dataclass
class Action:
    """What a text says. An attack has a name only if it is one of several options."""

    attacks: list[NeutralAttack] = field(default_factory=list)  # one for each of its options
    follow_up: NeutralAttack | None = None  # a save that the target of a hit must make
    guesses: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # words that seem to be part of an attack, and were not used
    understood: list[str] = field(default_factory=list)
    starts_with_roll: bool = False  # it has a roll to hit in its first sentence, or starts with its damage
    mentions_damage: bool = False


def read_action(text: str, own_types: Container[str] = ()) -> Action:
    """`own_types` are the campaign's damage types."""
    has_number = any(digit in text for digit in "0123456789")
    return _ActionReader(Tokens(text, own_types)).action if has_number else Action()


class _ActionReader:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens, self._unused = tokens, find_parts(tokens)
        self.action = action = Action(mentions_damage=any(part.is_named for part in self._unused))
        self._hits: list[tuple[NeutralAttack, str]] = []  # each option that rolls to hit, with its text
        options = find_options(tokens, self._unused)
        for option in options:
            (self._read_save_option if option.rolls[0].save else self._read_hit_option)(option)
        if not options and self._unused and self._unused[0].span.start <= (tokens.kind_at(0) in ("open", "damage")):
            action.starts_with_roll = True  # a game may have no roll to hit: `2d4 kinetic`
            condition = condition_in_brief(tokens.text)
            outcome = Outcome(gather(tokens, self._unused, is_for_save=False), condition)
            action.attacks.append(self._attack(Roll(Span(0, 0)), outcome))
        if not action.unread and all(attack.damage == "0" for attack in action.attacks):
            self._report_missed_attack()
        elif match := tokens.search(_DAMAGE_TO_AN_ABILITY, tokens.all):
            action.unread.append(tokens.words(match.span()))
        elif not action.follow_up:  # one of several options may have been missed
            action.unread += (
                words
                for attack, words in self._hits
                if attack.damage == "0" and "condition" not in attack.ruleset_fields and len(options) > 1
            )

    def _read_hit_option(self, option: Option) -> None:
        tokens, (roll, *saves), action = self._tokens, option.rolls, self.action
        scope = Span(roll.span.end, saves[0].span.start if saves else option.span.end)
        attack = self._attack(roll, read_hit(tokens, self._unused, option.span, scope))
        opening = Span(option.span.start, roll.span.end + 1)
        attack.ranged = tokens.has(opening, "ranged") and not tokens.has(opening, "melee")
        if times := _TIMES.search(tokens.words(scope)[:60]):
            attack.ruleset_fields["times"] = _COUNT_WORDS.get(times[1]) or int(times[1])
        if tokens.has(roll.span, "slash"):
            action.guesses.append(f"it attacks once, at the first bonus of {tokens.words(roll.span)}")
        elif tokens.kind_at(roll.span.end) == "plus":
            action.guesses.append(
                f"{quoted(tokens.words((roll.span.start, min(tokens.all.end, roll.span.end + 2))))} is "
                f"{attack.to_hit:+}"
            )
        elif second := tokens.search(_SECOND_ATTACK, scope):
            action.unread.append(tokens.words(second.span()))
        attack.name = option.heading
        action.attacks.append(attack)
        self._hits.append((attack, tokens.words(option.span)))
        action.starts_with_roll |= roll.span.start < tokens.sentence_at(0).end
        if saves and action.follow_up is None:
            action.follow_up = self._save_attack(Option(Span(roll.span.end, option.span.end), saves), follows_hit=True)

    def _read_save_option(self, option: Option) -> None:
        """If failing the first save has no effect that can be played, the second may be the one that counts."""
        first, *later = option.rolls
        attack = self._save_attack(option)
        if attack is None and later:
            attack = self._save_attack(Option(Span(first.span.end, option.span.end), later))
        if attack:
            attack.name = option.heading
            if self._tokens.has(option.span, "area") or _EACH_CREATURE.search(self._tokens.words(option.span)):
                attack.ruleset_fields["aim"] = "area"
            self.action.attacks.append(attack)

    def _save_attack(self, option: Option, follows_hit: bool = False) -> NeutralAttack | None:
        roll, *later = option.rolls
        outcome = read_save(
            self._tokens, self._unused, roll, option.span, later[0].span.start if later else option.span.end
        )
        if outcome.unavoidable and not follows_hit:
            self.action.unread.append(f"{self._words(outcome.unavoidable[0])}, whatever the save")
        self.action.unread += filter(None, [outcome.other_success])
        if not (outcome.damage.dealt or outcome.damage.ongoing or outcome.condition):
            return None
        attack = self._attack(roll, outcome)
        attack.half_on_save = outcome.is_half
        return attack

    def _words(self, part: Part) -> str:
        return self._tokens.words(part.span)

    def _attack(self, roll: Roll, outcome: Outcome) -> NeutralAttack:
        """An attack has one condition. So ongoing damage becomes one only if the attack has no other."""
        action, damage, condition = self.action, outcome.damage, outcome.condition
        used, unread = [*damage.dealt], [*damage.doubtful]
        for part in damage.ongoing:
            if condition or "splash" in self._words(part):
                unread.append(part)
            else:
                used.append(part)
                condition = f"Ongoing {part.type or 'damage'}: {part} each turn, save ends"
        self._unused = [part for part in self._unused if all(part.span != each.span for each in (*used, *unread))]
        action.understood += [self._tokens.words(roll.span), *map(self._words, used)]
        action.guesses += [part.guess for part in used if part.guess]
        action.unread += map(self._words, unread)
        fields = {"condition": condition} if condition else {}
        return NeutralAttack("", str(damage) or "0", roll.to_hit, roll.save, roll.dc, ruleset_fields=fields)

    def _report_missed_attack(self) -> None:
        """Report dice that look like damage, in a text from which no damage was read."""
        tokens, action = self._tokens, self.action
        plain = (part for part in self._unused if part.is_named and part.has_dice and not part.is_extra)
        if part := next((part for part in plain if not is_delayed(tokens, part)), None):
            action.unread.append(self._words(part))
        elif not action.mentions_damage and (match := tokens.search(_LOOKS_LIKE_AN_ATTACK, tokens.all)):
            action.unread.append(tokens.words(match.span()))
        elif (
            action.attacks
            and not action.follow_up
            and not any("condition" in each.ruleset_fields for each in action.attacks)
        ):
            action.unread.append(tokens.text.partition("Hit")[2].lstrip(": ") or tokens.text)  # a hit must do something
