from unittest.mock import patch

from gritkeeper.domain.commands.encounter import RenameFight


def test_the_summaries_follow_every_kind_of_change_and_a_step_does_not_read_them_again(table):
    campaign, first = table.campaign, table.encounter.id

    def listed():
        return {id_: (name, turn.round) for id_, (name, turn) in campaign.encounter_summaries().items()}

    table.add("Ana")
    second = campaign.new_encounter("Second")
    assert listed() == {first: ("First encounter", 0), second: ("Second", 0)}
    with patch.object(campaign.file, "fight_records", side_effect=AssertionError):
        table.do(RenameFight(name="Ambush"))
        campaign.get_encounter(second).execute(RenameFight(name="Escape"))
        assert listed() == {first: ("Ambush", 0), second: ("Escape", 0)}
    table.encounter.undo()
    campaign.get_encounter(second).execute(RenameFight(name="Chase"))  # with no reading since the undo
    assert listed() == {first: ("First encounter", 0), second: ("Chase", 0)}
    table.begin()
    assert listed()[first] == ("First encounter", 1)
    campaign.delete_encounter(second)
    assert list(listed()) == [first]
    campaign.history.undo()
    assert list(listed()) == [first, second]


def test_only_the_summaries_that_changed_are_read_again(table):
    campaign = table.campaign
    campaign.encounter_summaries()
    second = campaign.new_encounter("Second")
    with patch.object(campaign.file, "fight_records", wraps=campaign.file.fight_records) as read:
        assert campaign.encounter_summaries()[second].name == "Second"
        campaign.encounter.switch_to(second)
        assert len(campaign.encounter_summaries()) == 2
    read.assert_called_once_with(campaign.history.done, {second})


def test_an_encounter_that_takes_the_id_of_an_undone_one_has_its_own_summary(table):
    campaign, first = table.campaign, table.encounter.id
    second = campaign.new_encounter("Second")
    campaign.reset_encounter(second)
    campaign.history.undo()
    copy = campaign.reset_encounter(first)
    assert campaign.encounter_summaries()[copy].name == "First encounter"
