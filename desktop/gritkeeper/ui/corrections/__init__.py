"""Looking back at a fight, and correcting it."""
