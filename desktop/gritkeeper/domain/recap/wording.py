"""Puts the chronicle of a fight, or those of a night, into the sentences and figures of a recap."""

from collections.abc import Iterator, Sequence

from gritkeeper.domain.names import base_name
from gritkeeper.domain.recap.aftermath import tell_aftermath
from gritkeeper.domain.recap.chronicle import CastMember, Chronicle, NotableHit, outcome_of
from gritkeeper.domain.recap.english import (
    counted,
    is_thing,
    listed,
    number_in_words,
    points_of,
    round_in_words,
    sentence,
)
from gritkeeper.domain.recap.model import Figure, Passage, Recap
from gritkeeper.domain.recap.naming import Namer
from gritkeeper.domain.recap.turning_points import tell_turning_points

MAX_FIGHTS = 12  # of a night; it tells the latest
NIGHT_TITLE = "The story so far"  # for the players, unless the GM lets them see the night's own
_POINTS_OF_A_FIGHT, _POINTS_OF_A_NIGHT, _MAX_POINTS_IN_A_NIGHTS_FIGHT, _MAX_ALIASES = 6, 12, 4, 2
_DAMAGED = "Part of this fight's log is damaged, so it cannot be told."


def word_fight(chronicle: Chronicle, for_players: bool) -> Recap:
    namer = Namer(chronicle.cast)
    title = _title(chronicle, namer)
    if not chronicle.cast:
        nothing = "There is nothing to tell yet." if for_players or not chronicle.has_ended else "Nobody took part."
        return Recap(title, for_players, (Passage("", (_DAMAGED if chronicle.is_damaged else nothing,)),))
    meeting, outcome = list(_tell_meeting(chronicle, namer, for_players)), list(_tell_outcome(chronicle, namer))
    points = tell_turning_points(chronicle, namer, _POINTS_OF_A_FIGHT)
    action = _paragraphs(
        meeting if points else meeting + outcome, points + outcome if points else [], list(_tell_hits([chronicle]))
    )
    story = tuple(map(namer.without_repeats, action)) + _paragraphs(
        tell_aftermath(chronicle.party, chronicle.has_ended),
        [] if for_players else list(_tell_secrets(chronicle, namer)),
    )
    return Recap(title, for_players, (Passage("", story),), tuple(_figures([chronicle])), chronicle.attackers)


def word_night(chronicles: Sequence[Chronicle], for_players: bool, title: str = "", notes: str = "") -> Recap:
    """The chronicles are in the order played. The notes are for the GM's version."""
    fights = [chronicle for chronicle in chronicles if chronicle.cast or chronicle.is_damaged]
    passages = [Passage("", (f"These are the last {MAX_FIGHTS} fights.",))] if len(fights) > MAX_FIGHTS else []
    fights = fights[-MAX_FIGHTS:]
    if len(fights) == 1 and fights[0].cast:
        whole = word_fight(fights[0], for_players)
        passages.append(Passage(whole.title, whole.passages[0].paragraphs))
    elif fights:
        limit = min(_MAX_POINTS_IN_A_NIGHTS_FIGHT, _POINTS_OF_A_NIGHT // len(fights))
        passages += [_fight_of_night(chronicle, for_players, limit) for chronicle in fights]
        last = next((chronicle for chronicle in reversed(fights) if chronicle.party), fights[-1])
        if closing := _paragraphs(list(_tell_hits(fights)), tell_aftermath(last.party, last.has_ended)):
            passages.append(Passage("At the end of the night", closing))
    else:
        passages.append(Passage("", ("There is no fight to tell of.",)))
    if notes.strip() and not for_players:
        passages.append(Passage("Notes", tuple(filter(None, map(str.strip, notes.split("\n\n"))))))
    played = [chronicle for chronicle in fights if chronicle.cast]
    return Recap(title or NIGHT_TITLE, for_players, tuple(passages), tuple(_figures(played)))


def _paragraphs(*sentences: Sequence[str]) -> tuple[str, ...]:
    return tuple(" ".join(each) for each in sentences if each)


def _fight_of_night(chronicle: Chronicle, for_players: bool, limit: int) -> Passage:
    namer = Namer(chronicle.cast)
    if chronicle.is_damaged:
        return Passage(_title(chronicle, namer), (_DAMAGED,))
    sentences = [
        *_tell_meeting(chronicle, namer, for_players),
        *(tell_turning_points(chronicle, namer, limit) if limit > 1 else ()),
        *_tell_outcome(chronicle, namer),
    ]
    secrets = () if for_players else _tell_secrets(chronicle, namer)
    return Passage(_title(chronicle, namer), _paragraphs([namer.without_repeats(" ".join(sentences)), *secrets]))


def _title(chronicle: Chronicle, namer: Namer) -> str:
    if chronicle.name or not (chief := chronicle.chief_enemy):
        return chronicle.name or "The fight"
    return f"The fight with {namer.with_namesakes(chief)}"


def _tell_meeting(chronicle: Chronicle, namer: Namer, for_players: bool) -> Iterator[str]:
    cast, is_over = chronicle.cast, chronicle.has_ended or chronicle.is_paused
    enemies = [member for member in cast if member.first_side.is_enemy]
    hazards = [member for member in cast if member.first_side.is_hazard]
    allies = [member for member in cast if member.first_side.is_friendly and not member.first_side.is_party]
    first = [member for member in enemies if not member.is_late] or enemies
    has_party = any(member.first_side.is_party for member in cast)
    who = "the party" if has_party else namer.introduced(allies)
    if not who:
        yield sentence(f"{namer.introduced([*enemies, *hazards])} took part")
        return
    if chronicle.resumed_in:
        against = f" with {namer.introduced(first or hazards)}" if first or hazards else ""
        text = f"in {round_in_words(chronicle.resumed_in)}, {who} resumed the fight{against}"
    elif enemies:
        text = f"{who} {'is fighting' if has_party and not is_over else 'fought'} {namer.introduced(first)}"
    else:
        text = f"{who} faced {namer.introduced(hazards)}" if hazards else f"{who} met no enemies"
    yield sentence(f"{text}, with {namer.introduced(allies)} on their side" if allies and has_party else text)
    if out := [member for member in enemies if member.was_out]:
        yield sentence(f"{namer.several(out)} {'was' if len(out) == 1 else 'were'} already out of it")
    if late := [member for member in enemies if member.is_late and first is not enemies]:
        yield sentence(f"{namer.introduced(late, first)} joined in later")
    if enemies and hazards:
        yield sentence(f"they also {'had' if is_over else 'have'} {namer.introduced(hazards)} to deal with")
    for alias, members in list(_by_alias(chronicle).items())[: _MAX_ALIASES if for_players else 0]:
        yield sentence(f"at first they knew {namer.several(members)} only as “{alias}”")


def _by_alias(chronicle: Chronicle) -> dict[str, list[CastMember]]:
    members: dict[str, list[CastMember]] = {}
    for member in chronicle.cast:
        if member.alias:
            members.setdefault(member.alias, []).append(member)
    return members


def _tell_outcome(chronicle: Chronicle, namer: Namer) -> Iterator[str]:
    cast = chronicle.cast
    enemies = [member for member in cast if member.side.is_enemy]
    party = [member for member in cast if member.side.is_party and member.fate != "gone"]
    standing = [member for member in enemies if member.fate == "standing"]
    left = f", with {_who_is_left(standing, len(enemies), namer)}" if enemies else ""
    rounds = counted(chronicle.rounds, "round") + (" in all" if chronicle.resumed_in > 1 else "")
    if not chronicle.has_ended:
        now = "the fight paused in" if chronicle.is_paused else "it is now"
        yield sentence(f"{now} {round_in_words(chronicle.rounds)}{left}")
    elif not chronicle.rounds:
        yield "It was over before the first round."
    elif party and all(member.has_fallen for member in party):
        yield sentence(f"after {rounds}, {party[0].name if len(party) == 1 else 'the whole party'} was down")
    elif party and all(member.fate != "standing" for member in party):
        how = "surrendered" if any(member.fate == "surrendered" for member in party) else "fled"
        yield sentence(f"after {rounds}, the party {how}")
    elif standing:
        yield sentence(f"it ended after {rounds}{left}")
    elif party and outcome_of(cast) == "Won":
        when = round_in_words(chronicle.rounds) if chronicle.resumed_in else rounds
        yield sentence(f"the party won in {'a single round' if chronicle.rounds == 1 else when}")
    else:
        yield sentence(f"it was over in {rounds}")
    if chronicle.rewards:
        yield sentence(f"the party earned {chronicle.rewards}")


def _who_is_left(standing: Sequence[CastMember], enemy_count: int, namer: Namer) -> str:
    things = [member for member in standing if is_thing(base_name(member.name))]
    creatures = [member for member in standing if not is_thing(base_name(member.name))]
    if len(creatures) == enemy_count > 1:
        return "every enemy still standing"
    groups = (creatures, "standing"), (things, "active")
    return listed([f"{namer.several(each)} still {how}" for each, how in groups if each]) or "no enemy still standing"


def _biggest(chronicles: Sequence[Chronicle], on_party: bool) -> tuple[NotableHit, Chronicle] | None:
    hits = ((each.hit_on_party if on_party else each.hit_on_enemy, each) for each in chronicles)
    return max(((hit, each) for hit, each in hits if hit), key=lambda pair: pair[0].size.rank, default=None)


def _tell_hits(chronicles: Sequence[Chronicle]) -> Iterator[str]:
    for on_party in (False, True):
        if not (biggest := _biggest(chronicles, on_party)):
            continue
        (size, who, by), namer = biggest[0], Namer(biggest[1].cast)
        target = namer.one(who)
        hit = "the party's biggest hit" if by and by.side.is_party else "the biggest hit on the enemy"
        if size.health_words:
            before, after = (word.lower() for word in size.health_words)
            hit = "the most telling blow"
            effect = f"took {target} from {before} to {after}" if after else f"felled {target}"
            effect += " outright" if before == "unhurt" and not after else ""
        elif size.losses:
            effect = f"cost {target} {_amount(biggest[0])}"
        else:
            effect = f"dealt {size.damage:,} damage to {target}"
        if on_party:
            source = f" came from {namer.one(by)}, and" if by else ""
            yield sentence(f"the worst hit on the party{source} {effect}")
        else:
            yield sentence(f"{namer.one(by)} landed {hit}, which {effect}" if by else f"{hit} {effect}")


def _amount(hit: NotableHit) -> str:
    return listed([points_of(*loss) for loss in hit.size.losses]) or f"{hit.size.damage:,}"


def _tell_secrets(chronicle: Chronicle, namer: Namer) -> Iterator[str]:
    """Remind the GM of what not to read aloud."""
    if unseen := [member for member in chronicle.cast if not member.was_seen]:
        yield sentence(f"the players {'never saw' if chronicle.has_ended else 'have not seen'} {namer.several(unseen)}")
    aliased = _by_alias(chronicle)
    for alias, members in list(aliased.items())[:_MAX_ALIASES]:
        yield sentence(f"{'they' if unseen else 'the players'} met {namer.several(members)} as “{alias}”")
    if len(aliased) > _MAX_ALIASES:
        yield sentence(f"there were {number_in_words(len(aliased))} aliases in all")


def _figures(chronicles: Sequence[Chronicle]) -> Iterator[Figure]:
    if len(chronicles) > 1:
        yield Figure("Fights", str(len(chronicles)))
    if rounds := sum(chronicle.rounds_played for chronicle in chronicles):
        yield Figure("Round" if rounds == 1 else "Rounds", f"{rounds:,}")
    cast = (member for chronicle in chronicles for member in chronicle.cast if not member.was_out)
    if enemies := [member for member in cast if member.side.is_enemy]:
        yield Figure("Enemies down", f"{sum(member.has_fallen for member in enemies):,} of {len(enemies):,}")
    if breakthroughs := sum(chronicle.breakthroughs for chronicle in chronicles):
        yield Figure("Breakthrough" if breakthroughs == 1 else "Breakthroughs", f"{breakthroughs:,}")
    for label, on_party in (("Biggest hit dealt", False), ("Biggest hit taken", True)):
        if (biggest := _biggest(chronicles, on_party)) and not biggest[0].size.health_words:
            yield Figure(label, _amount(biggest[0]).replace(" and ", ", "))
