"""The Encounters screen, and the dialogs about an encounter as a whole."""
