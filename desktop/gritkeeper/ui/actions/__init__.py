"""How menu actions are declared, and how they become Qt actions with keys. Each feature declares its own."""
