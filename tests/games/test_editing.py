from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gritkeeper.campaign.games.shipped import SHIPPED_GAMES, shipped_definition
from gritkeeper.definitions.editing import piece_options, starters
from gritkeeper.definitions.editing.clauses import clauses_at, join_clauses, split_clauses
from gritkeeper.definitions.editing.draft import GameDraft
from gritkeeper.definitions.editing.pieces import PIECES, add_piece, blank_game, piece_at, remove_layer
from gritkeeper.definitions.editing.references import uses_of
from gritkeeper.definitions.expressions import parse_expression
from gritkeeper.definitions.names import expressions_of, names_at
from gritkeeper.definitions.reading import read_game
from gritkeeper.domain.values import Refusal


def new_draft(*pieces):
    draft = GameDraft(blank_game("Mine"), is_saved=False)
    for piece in pieces:
        with draft.edit():
            add_piece(draft, piece)
    return draft


def shipped_draft(id_, is_saved=True):
    return GameDraft(read_game(shipped_definition(id_)), is_saved)


def pieces_of(draft):
    return [piece_at(draft, index) for index in range(len(draft.data["layers"]))]


@pytest.mark.parametrize("piece", [piece for piece in PIECES if piece not in ("health", "wounds")])
def test_a_piece_is_valid_is_recognised_and_leaves_nothing_behind(piece):
    draft = new_draft(piece)
    assert (draft.problems, draft.advice) == ([], [])
    with draft.edit():
        remove_layer(draft, pieces_of(draft).index(piece))
    assert draft.game == blank_game("Mine")


@pytest.mark.parametrize("order", list(permutations(["shield", "ablating", "health"])))
def test_pieces_find_their_places_in_any_order(order):
    assert pieces_of(new_draft(*order)) == ["shield", "ablating", "health"]


def test_wounds_are_added_to_the_health_that_the_game_has():
    assert new_draft("wounds", "wounds").data["layers"] == [{"kind": "pool", "pool": "hp", "lives": "wounds"}]


def test_written_files_open_as_pieces():
    assert pieces_of(shipped_draft("hull-and-shield")) == ["resistance", "shield", "ablating", "health"]
    assert pieces_of(shipped_draft("flat-weaknesses")) == ["immunity", "weakness", "resistance", "armor", "health"]
    assert pieces_of(shipped_draft("hp-then-strength")) == ["armor", "health", "second"]
    assert pieces_of(shipped_draft("armor-slots")) == ["resistance", "bands", "custom", "health"]
    assert pieces_of(shipped_draft("structure")) == ["armor", "resistance", "wounds"]


def test_a_stat_that_a_rule_uses_outlives_its_card():
    draft = new_draft("armor")
    with draft.edit():
        draft.insert(("rules",), {"on": "hit", "remind": "Armor is {armor}"})
        remove_layer(draft, 0)
    assert list(draft.game.stats) == ["armor", "hp"]


def test_a_cards_own_condition_and_death_go_with_it():
    draft = new_draft("meter")
    with draft.edit():
        draft.put(("stats", "stamina", "at_zero"), "Winded")
        piece_options.set_fate(draft, "stamina", "dead")
    assert (draft.game.dead.text, draft.game.stats["stamina"].at_zero) == ("stamina <= 0", "Winded")
    with draft.edit():
        remove_layer(draft, 0)
    assert draft.game == blank_game("Mine")


@pytest.mark.parametrize("id_", SHIPPED_GAMES)
def test_renaming_everything_in_a_copy_keeps_it_valid_and_a_saved_game_keeps_its_ids(id_):
    saved, copy = shipped_draft(id_), shipped_draft(id_, is_saved=False)
    for draft in (saved, copy):
        with draft.edit():
            for table in ("stats", "inputs", "checks", "rests"):
                for index in range(len(draft.get((table,), ()))):
                    draft.relabel((table, index), f"My {table} {index}")
        assert draft.problems == []
    assert list(saved.game.stats) == list(saved.start.stats)
    assert list(copy.game.stats) == [f"my_stats_{index}" for index in range(len(copy.start.stats))]
    if old := copy.start.stat_meaning("resist"):
        assert copy.game.stat_meaning("resist") == f"my_stats_{list(copy.start.stats).index(old)}"


@pytest.mark.parametrize("id_", SHIPPED_GAMES)
def test_every_formula_counts_as_a_use(id_):
    draft = shipped_draft(id_)
    for path, expression in expressions_of(draft.game):
        for name in set(expression.names) & draft.game.stats.keys():
            assert path[:2] == ("stats", name) or path in uses_of(draft.data, "stats", name)


@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"]), min_size=1, max_size=100))
def test_any_label_gives_an_id_that_formulas_can_use(label):
    draft = new_draft("ablating")
    with draft.edit():
        draft.relabel(("stats", "armor"), label)
    assert draft.problems == [] or label.strip().casefold() == "hp"


@pytest.mark.parametrize(
    "label", ["Damage", "Temp", "min", "if", "HP max", "2nd skin", "Critical", "护甲", "½", "Items"]
)
def test_a_label_that_is_a_word_of_the_apps_is_allowed(label):
    draft = new_draft("ablating")
    with draft.edit():
        draft.relabel(("stats", "armor"), label)
    assert draft.problems == []
    assert pieces_of(draft) == ["ablating", "health"]


def test_labels_stay_unique():
    draft = new_draft("armor", "ablating")
    assert list(draft.labels("stats").values()) == ["Armor", "Armor 2", "HP"]
    with draft.edit():
        draft.relabel(("stats", 1), "armor")
    assert draft.game is None
    assert "twice" in draft.problems[0].text


@pytest.mark.parametrize(
    "change",
    [
        lambda draft: draft.put(("layers", 0, "when"), "not tick"),
        lambda draft: draft.put(("stats", "shield", "refill_by"), "3"),
        lambda draft: draft.relabel(("stats", "shield"), "Barrier"),
    ],
)
def test_own_wording_goes_when_what_it_describes_changes(change):
    draft = new_draft("shield")
    with draft.edit():
        draft.put(("layers", 0, "text"), "The shield regains 2.")
        draft.put(("layers", 1, "text"), "The rest hurts.")
    with draft.edit():
        change(draft)
    assert [layer.text for layer in draft.game.layers] == ["", "The rest hurts."]


def test_a_rules_sentence_follows_a_renamed_stat():
    draft = shipped_draft("hit-points")
    with draft.edit():
        draft.insert(("rules",), {"on": "hit", "set": {"hp": "1"}})
    assert "HP" in draft.describe_rule(draft.game.rules[0])
    with draft.edit():
        draft.relabel(("stats", "hp"), "Vigor")
    assert "Vigor" in draft.describe_rule(draft.game.rules[0])


def test_a_refused_edit_changes_nothing():
    draft = new_draft(*["armor"] * 19)
    with pytest.raises(Refusal, match="20 layers at most"), draft.edit():
        add_piece(draft, "shield")
    assert "shield" not in draft.data["stats"]


@pytest.mark.parametrize("table", starters.STARTERS)
def test_each_starter_is_valid_even_twice(table):
    draft = new_draft()
    for starter in starters.STARTERS[table] * 2:
        with draft.edit():
            index = starter.add(draft)
        assert draft.problems == []
        assert draft.get((table, index)) is not None


def test_a_name_that_is_0_outside_a_hit_gets_advice():
    draft = new_draft()
    with draft.edit():
        draft.put(("dead",), "damage >= hp_max")
    assert draft.game is not None
    assert [(each.path, "“damage” is 0" in each.text) for each in draft.advice] == [(("dead",), True)]


@given(st.sampled_from([None, 3]), st.sampled_from([None, "melee"]), st.booleans())
def test_armor_is_read_as_it_was_written(cap, mark, is_pierced):
    armor = piece_options.Armor("armor", cap, mark, is_pierced)
    assert piece_options.armor_of(new_draft("armor"), {"kind": "reduce", "by": armor.formula}) == armor


@pytest.mark.parametrize(
    "formula",
    ["a and b or c", "a and (b or c)", "(a or b) and (c)", "a if b else c or a", "not (a or b) and c", "(a) + (b)"],
)
def test_clauses_join_to_the_same_formula(formula):
    joined = parse_expression(join_clauses(*split_clauses(formula)))
    for bits in range(8):
        values = {name: bits >> place & 1 for place, name in enumerate("abc")}
        assert joined.exact(values) == parse_expression(formula).exact(values)


@pytest.mark.parametrize(
    ("path", "moment"),
    [
        (("layers", 0, "when"), ""),
        (("rules", 0, "if"), "hit"),
        (("rules", 0, "if"), "rest"),
        (("dead",), ""),
        (("attack", "advantage_if"), ""),
        (("checks", "death_save", "pass", 0, "if"), ""),
    ],
)
def test_every_offered_clause_is_valid_where_it_is_offered(path, moment):
    game = shipped_draft("5e").game
    used = {
        name
        for group in clauses_at(game, path, moment).values()
        for clause in group
        for name in parse_expression(clause).names
    }
    assert used
    assert used <= names_at(game, path).keys()
