"""What all scenes need of the games that are data: those that ship, who uses one, and reading under a version."""
