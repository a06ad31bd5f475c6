"""A match-up's model as a whole: choosing its games, learning it, saving it, asking it and scoring it."""
