"""The state of a fight, the transaction that changes it, and how its turns pass."""
