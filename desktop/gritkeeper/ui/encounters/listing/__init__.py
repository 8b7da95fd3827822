"""The list at the left of the Encounters screen, with its chapters, its order and its archive."""
