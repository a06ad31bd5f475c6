"""What the enemy is opening with, from the little that has been seen of it."""
