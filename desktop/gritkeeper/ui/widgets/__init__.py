"""General widgets, painting helpers and the theme. Nothing here imports a screen or any other feature."""
