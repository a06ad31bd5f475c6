"""The Bayesian unit: how to move and whom to shoot. Using it needs NumPy alone."""
