"""A player's orders, bank and supply, worked out from commands or a log by the rules of the game."""
