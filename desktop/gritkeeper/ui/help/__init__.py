"""The manual and the About dialog."""
