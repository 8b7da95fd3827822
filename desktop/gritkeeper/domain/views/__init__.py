"""Read-only summaries of a fight or a statblock, for screens, paper and exports."""
