"""Our simulator of the game, driven by its rules files."""
