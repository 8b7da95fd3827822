"""Reads the text of one action: its rolls, and what each of them does."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.actions.damage import Damage, Part, find_parts, gather, is_delayed
from gritkeeper.exchange.actions.inflicted import condition_on_failure, condition_on_hit
from gritkeeper.exchange.actions.tokens import Span, Tokens, rule

_MAX_ROLLS = 12  # of one action

_TO_HIT = rule(
    """(?: <bonus> | <dice> | (?<= <colon> ) <number> ) (?: <slash> <bonus> )* (?: <open> <dice> <close> )? <to_hit>
           (?! <word>{1,2} <spell> )                                    # +5 to hit, but not with spell attacks
     | (?: [<attack><melee><ranged>] <colon> | <to_hit> <colon>? | ^ <attack> ) <bonus> <to_hit>?   # Attack Roll: +5
     | [<melee><ranged>] [<extra><spell>]? <attack> <bonus> <to_hit>?
     | ^ <open>? <bonus> (?: <slash> <bonus> )*                                                     # +5 (1d6)
       (?= [<melee><ranged><word>]{0,2} (?: [<open><comma><semicolon><colon><close><damage><dice>] | $ ) )"""
)
_WHICH = "[<ability><save_name>] (?: [<or><slash>] [<ability><save_name>] )?"  # of `Strength or Dexterity`, the first
_DC = "<dc> <colon>? <number>"
_IS_A_CHECK = "[<word><capital>]? <check> | (?<= <ability> ) <open> (?! <half> ) | [<or><slash>] <ability>"
_SAVE = rule(
    f"""{_DC} <basic>? {_WHICH} (?: <save> | (?! {_IS_A_CHECK} ) )                          # DC 13 Dexterity save
      | <basic>? {_WHICH} <save> [<colon><comma><open><word><if><ability><of>]{{0,3}} {_DC} # Dexterity save: DC 13
      | <save> <of>? {_WHICH} [<colon><comma><open><word><ability><of>]{{0,2}} {_DC}        # JdS de Sagesse DD 13
      | <basic>? [<ability><save_name>] <colon>? {_DC} (?! <check> )                        # Reflex DC 13
      | {_DC} <save> <of>? {_WHICH}"""
)
_HIT_LABEL = rule("<hit> <colon> | <damage> <colon>? (?= [<dice><number>] )")
_END_OF_HIT = rule("<miss> <colon>")
_HALF = rule(
    """<half> (?: [^<stop><comma><unit>]{0,3} <damage> | [<word><if><target>]{0,4} <success>
                | [<close><comma><stop>] | $
                | [<word><of>]{0,3} <save> | <word> <stop> )
     | <damage> [^<stop><unit>]{0,4} <halved> | <comma> <halved>"""
)
_FAILS_BADLY = rule("<failure> [^<stop>]{0,4} <by> <number>")
_OPTION_HEADING = rule("(?: ^ | [<stop><colon>] ) (?P<heading> [^<stop><colon><comma><dc>]{1,6} ) <stop>")
_TIMES = re.compile(r"\((\d|two|three|four) attacks\b")
_EACH_CREATURE = re.compile(
    r"(?i)\b(each|all) (\S+ ){0,2}?(creature|enem|humanoid|target)|chaque créature|jede kreatur"
)
_LOOKS_LIKE_A_ROLL = rule(
    """[<bonus><dc>] .{0,40} <number> <open> <dice> <close> (?! <unit> )
     | (?: ^ | <bonus> [^<stop>]{0,6} ) <dice> (?! <unit> ) | <hit> <colon> ."""
)


class Roll(NamedTuple):
    span: Span
    to_hit: int | None = None
    save: str | None = None
    dc: int | None = None


@dataclass
class Action:
    """What a text says. Its attacks have no names."""

    attacks: list[NeutralAttack] = field(default_factory=list)  # the first, and then its other options
    follow_up: NeutralAttack | None = None  # a save that the target of a hit must make
    guesses: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # words that seem to be part of an attack, and were not used
    understood: list[str] = field(default_factory=list)
    starts_with_roll: bool = False  # it has a roll to hit, or its damage, in its first sentence


def read_action(text: str, own_types: Container[str] = ()) -> Action:
    return _ActionReader(Tokens(text, own_types)).action


def _find_rolls(tokens: Tokens) -> list[Roll]:
    rolls = []
    for match in tokens.find_all(_TO_HIT, tokens.all):
        written = tokens.first_value(match.span(), "bonus", "dice", "number").replace(" ", "")
        if bonus := re.fullmatch(r"(?:1?d20(?=[-+]))?([-+]?\d+)", written):
            rolls.append(Roll(Span(*match.span()), int(bonus[1])))
    for match in tokens.find_all(_SAVE, tokens.all):
        ability, dc = (
            tokens.first_value(match.span(), "ability", "save_name"),
            tokens.first_value(match.span(), "number"),
        )
        rolls.append(Roll(Span(*match.span()), None, ability, int(dc)))
    return sorted(rolls, key=lambda roll: roll.span)[:_MAX_ROLLS]


class _ActionReader:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens, self.action = tokens, Action()
        self._parts = find_parts(tokens, tokens.all)
        self._used: set[Part] = set()
        rolls = _find_rolls(tokens)
        options = self._options(rolls)
        for index, (start, option) in enumerate(options):
            self._read_option(
                option, Span(start, options[index + 1][0] if index + 1 < len(options) else tokens.all.end)
            )
        if not rolls and self._parts and self._parts[0].span.start <= (tokens.kind_at(0) in ("open", "damage")):
            self.action.starts_with_roll = True  # a game may have no roll to hit: `2d4 kinetic`
            self.action.attacks.append(self._attack(Roll(Span(0, 0)), gather(tokens, self._parts, False), ""))
        self._report_unused_damage()

    def _options(self, rolls: Sequence[Roll]) -> list[tuple[int, list[Roll]]]:
        """Group the rolls into the action's options, each with the index of its first token."""
        tokens, options = self._tokens, list[tuple[int, list[Roll]]]()
        for roll in rolls:
            between = Span(options[-1][1][-1].span.end if options else 0, roll.span.start)
            if not options:
                options.append((0, [roll]))
            elif (heading := self._heading_in(between)) is not None:
                options.append((heading, [roll]))
            elif roll.save:
                options[-1][1].append(roll)
            elif options[-1][1][0].save or self._parts_in(between):
                options.append((max(between.start, tokens.sentence_at(roll.span.start).start), [roll]))
        return options

    def _heading_in(self, span: Span) -> int | None:
        """Return where the last heading such as `Sleep Breath.` starts."""
        sentences = [each for each in self._tokens.sentences(span) if self._tokens.kind_at(each.end - 1) == "stop"]
        for sentence in reversed(sentences[1:]):
            if re.fullmatch(
                r"[A-Z][^\W\d]+(?:[ '-](?:[A-Z][^\W\d]*|of|the|s)){0,4}(?: \(.*\))?\.", self._tokens.words(sentence)
            ):
                return sentence.start
        return None

    def _parts_in(self, span: Span) -> list[Part]:
        return [part for part in self._parts if span.start <= part.span.start < span.end and part not in self._used]

    def _read_option(self, rolls: list[Roll], span: Span) -> None:
        first, *later = rolls
        if first.save:
            if (attack := self._read_save(first, span, later[0].span.start if later else span.end)) or (
                later and (attack := self._read_save(later[0], Span(first.span.end, span.end), span.end))
            ):
                self.action.attacks.append(attack)
            return
        self.action.attacks.append(self._read_hit(first, span, later[0].span.start if later else span.end))
        self.action.starts_with_roll |= first.span.start < self._tokens.sentence_at(0).end
        if later and self.action.follow_up is None:
            limit = later[1].span.start if len(later) > 1 else span.end
            self.action.follow_up = self._read_save(later[0], Span(first.span.end, span.end), limit, follows_hit=True)

    def _read_hit(self, roll: Roll, span: Span, limit: int) -> NeutralAttack:
        tokens = self._tokens
        miss = tokens.search(_END_OF_HIT, Span(roll.span.end, limit))
        outcome = Span(roll.span.end, miss.start() if miss else limit)
        label = tokens.search(_HIT_LABEL, outcome)
        earlier = self._parts_in(Span(outcome.start, label.start())) if label else []
        if label and not any(part.is_named for part in earlier):
            outcome = Span(label.end(), outcome.end)
        parts = self._parts_in(outcome)
        while parts and not self._is_damage_of_hit(parts[0], outcome):
            del parts[0]
        damage = gather(tokens, parts, is_for_save=False) if parts else Damage()
        attack = self._attack(roll, damage, condition_on_hit(tokens.words(outcome), tokens.words(span)))
        opening = Span(span.start, roll.span.end)
        attack.ranged = tokens.has(opening, "ranged") and not tokens.has(opening, "melee")
        if times := _TIMES.search(tokens.words(Span(roll.span.end, parts[0].span.start if parts else outcome.end))):
            attack.ruleset_fields["times"] = {"two": 2, "three": 3, "four": 4}.get(times[1]) or max(1, int(times[1]))
        if tokens.has(roll.span, "slash"):
            self.action.guesses.append(f"it attacks once, at the first bonus of {tokens.words(roll.span)}")
        return attack

    def _is_damage_of_hit(self, part: Part, outcome: Span) -> bool:
        tokens = self._tokens
        opening = Span(max(outcome.start, tokens.sentence_at(part.span.start).start), part.span.start)
        if opening.start == opening.end:
            return not tokens.has(part.tail, "later") or tokens.kind_at(part.tail.start) != "later"
        if is_delayed(tokens, part) or tokens.has(opening, "can") or tokens.has(part.tail, "failure"):
            return False
        is_limited = tokens.has(opening, "if", "each") or tokens.has(part.tail, "if", "each")
        return opening.start == outcome.start or (part.is_named and tokens.has(opening, "takes") and not is_limited)

    def _read_save(self, roll: Roll, span: Span, limit: int, follows_hit: bool = False) -> NeutralAttack | None:
        """Return the save as an attack, if failing it deals damage or inflicts a condition."""
        tokens = self._tokens
        results = self._results_of_failure(Span(roll.span.end, limit))
        parts = [part for sentence in results for part in self._parts_in(sentence) if not is_delayed(tokens, part)]
        own_sentence = Span(max(span.start, tokens.sentence_at(roll.span.start).start), results[0].end)
        is_half = tokens.has(roll.span, "basic") or self._says_half(Span(own_sentence.start, limit))
        if limit < span.end and not is_half and tokens.has(Span(limit, tokens.sentence_at(limit).end), "or"):
            is_half = self._says_half(Span(tokens.sentence_at(limit).end - 1, span.end))  # that save is all or nothing
        if not parts:
            before = Span(own_sentence.start, roll.span.start)
            if is_half and not follows_hit and not self._parts_in(before):
                before = Span(max(span.start, tokens.sentence_at(max(0, before.start - 1)).start), before.end)
            parts = [part for part in self._parts_in(before) if part.is_named and not tokens.has(part.tail, "later")]
            is_tied = is_half or any(tokens.has(part.tail, "failure", "if") for part in parts[:1])
            if parts and not is_tied and "negates" not in tokens.words(own_sentence):
                self.action.unread += [] if follows_hit else [f"{tokens.words(parts[0].span)}, whatever the save"]
                self._used.update(parts)
                parts = []
        damage = gather(tokens, parts, is_for_save=True) if parts else Damage()
        failure = [tokens.words(sentence) for sentence in results]
        condition = condition_on_failure(failure, tokens.words(span), f"DC {roll.dc} {roll.save}")
        if not (parts or condition):
            return None
        attack = self._attack(roll, damage, condition)
        attack.half_on_save = is_half and bool(damage.dealt)
        if not follows_hit and (tokens.has(span, "area") or _EACH_CREATURE.search(tokens.words(span))):
            attack.ruleset_fields["aim"] = "area"
        return attack

    def _results_of_failure(self, span: Span) -> list[Span]:
        """Return the rest of the save's sentence, and the later ones that say what failing it does."""
        tokens = self._tokens
        first, *later = [*tokens.sentences(span)] or [span]
        for index, sentence in enumerate(later[:3]):
            if tokens.search(_FAILS_BADLY, sentence):
                break
            says_nothing_yet = not (tokens.has(first, "or", "failure") and self._parts_in(first))
            if tokens.has(sentence, "failure") and says_nothing_yet and not tokens.has(sentence, "later", "can"):
                goes_on = [each for each in later[index + 1 : index + 2] if not tokens.has(each, "success", "if")]
                return [first, sentence, *goes_on]
            if index == 0 and tokens.has(sentence, "failure") and tokens.kind_at(sentence.start + 1) == "colon":
                return [first, sentence]
        is_open = not tokens.has(first, "or", "failure")
        return [first, *(each for each in later[:1] if is_open and not tokens.has(each, "if", "can"))]

    def _says_half(self, span: Span) -> bool:
        """Return whether a success halves the damage. `Half its speed` does not say so."""
        for index, sentence in enumerate(self._tokens.sentences(span)):
            is_about_the_save = index == 0 or self._tokens.has(sentence, "success", "failure", "save", "or", "others")
            for match in self._tokens.find_all(_HALF, sentence) if is_about_the_save else ():
                if not self._tokens.has(Span(max(sentence.start, match.start() - 5), match.start()), "equal"):
                    return True
        return False

    def _attack(self, roll: Roll, damage: Damage, condition: str) -> NeutralAttack:
        tokens, action, parts = self._tokens, self.action, (*damage.dealt, *damage.ongoing)
        self._used.update(parts)
        action.understood += [tokens.words(roll.span), *(tokens.words(part.span) for part in parts)]
        action.guesses += [part.guess for part in parts if part.guess]
        unread = list(damage.doubtful)
        for part in damage.ongoing:
            if condition or "splash" in tokens.words(part.span):
                unread.append(part)
            else:
                condition = f"Ongoing {part.type or 'damage'}: {part} each turn, save ends"
        action.unread += [tokens.words(part.span) for part in unread]
        fields = {"condition": condition} if condition else {}
        return NeutralAttack("", str(damage) or "0", roll.to_hit, roll.save, roll.dc, ruleset_fields=fields)

    def _report_unused_damage(self) -> None:
        """Report dice that look like damage, unless an attack has damage already, and so they are a rider."""
        tokens, action = self._tokens, self.action
        if any(attack.damage != "0" for attack in action.attacks) or action.unread:
            return
        unused = (part for part in self._parts if part not in self._used and part.is_named and part.has_dice)
        if part := next((part for part in unused if not part.is_extra and not is_delayed(tokens, part)), None):
            action.unread.append(tokens.words(part.span))
        elif not any(part.is_named or part in self._used for part in self._parts) and (
            match := tokens.search(_LOOKS_LIKE_A_ROLL, tokens.all)
        ):
            is_new = not action.attacks or tokens.has(Span(*match.span()), "dice")
            action.unread += [tokens.words(match.span())] if is_new else []
