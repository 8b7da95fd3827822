"""The `gritkeeper` command."""
