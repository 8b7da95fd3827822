"""The campaign file. Empty, so that `errors` can be imported without the cost of SQLModel."""
