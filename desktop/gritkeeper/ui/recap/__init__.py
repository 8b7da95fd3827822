"""Shows a recap of a fight or a night, with buttons to copy it, print it, and show it to the players."""
