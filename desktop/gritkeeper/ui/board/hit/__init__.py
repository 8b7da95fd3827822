"""Previews a pending action, asks for its rolls, and applies it."""
