"""Dialogs about the application as a whole."""
