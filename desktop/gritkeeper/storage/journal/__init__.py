"""Stores when each fight was played, and how the GM has arranged the nights and the list of encounters."""
