"""Whole games: two economies on one battlefield."""
