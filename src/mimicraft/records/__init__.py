"""Game records, the state vector and the Parquet store."""

from mimicraft.records.game import ECONOMY, Game, Loss, Order, Player, Score, Sighting

__all__ = ["ECONOMY", "Game", "Loss", "Order", "Player", "Score", "Sighting"]
