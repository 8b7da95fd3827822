"""All of the randomness."""
