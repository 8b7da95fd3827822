"""The rewards that the end of a fight adds to the characters' balances."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from gritkeeper.domain.characters.details import MAX_AMOUNT, MAX_BALANCES, CharacterDetails
from gritkeeper.domain.damage.receipt import Receipt, ReceiptStep
from gritkeeper.domain.names import join_names
from gritkeeper.domain.values import Name, Value, omitted_while

SUMMARY_PREFIX = "Rewards: "


class Reward(Value):
    balance: Name
    amount: Annotated[int, Field(strict=True, ge=1, le=MAX_AMOUNT)]
    is_split: bool = omitted_while(False)  # otherwise each recipient gets the whole amount

    def share(self, index: int, count: int) -> int:
        """Return what the recipient at this index gets. What a split leaves over goes to the first ones, 1 each."""
        return self.amount // count + (index < self.amount % count) if self.is_split else self.amount

    def __str__(self) -> str:
        return f"{self.amount:,} {self.balance} {'to share' if self.is_split else 'each'}"


def describe_shares(given: Iterable[Reward], index: int, count: int) -> str:
    return ", ".join(f"+{reward.share(index, count):,} {reward.balance}" for reward in given)


class Recipient(Value):
    key: int  # of their statblock
    name: str


class Rewards(Value):
    given: Annotated[tuple[Reward, ...], Field(min_length=1, max_length=MAX_BALANCES)]
    recipients: Annotated[tuple[Recipient, ...], Field(min_length=1)]

    @property
    def summary(self) -> str:
        """The text of the log's line. The players see it, so it names nobody."""
        return f"{SUMMARY_PREFIX}{join_names([str(reward) for reward in self.given])}"

    @property
    def receipt(self) -> Receipt:
        count = len(self.recipients)
        named = enumerate(recipient.name for recipient in self.recipients)
        return tuple(ReceiptStep(name, describe_shares(self.given, index, count)) for index, name in named)

    def added_to(self, details: CharacterDetails, index: int) -> CharacterDetails:
        """Return the details of the recipient at this index, with their shares."""
        for reward in self.given:
            amount = (details.amount_of(reward.balance) or 0) + reward.share(index, len(self.recipients))
            details = details.with_amount(reward.balance, amount)
        return details
