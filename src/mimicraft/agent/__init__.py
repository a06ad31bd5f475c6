"""A whole player: production, openings, scouting, tactics and micro. It needs NumPy alone."""
