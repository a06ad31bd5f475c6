"""Brood War replays, which hold what the players tried to do and not what came of it."""
