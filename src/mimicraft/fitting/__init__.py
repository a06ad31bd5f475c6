"""Networks and trees that know nothing of games. Only the `*_training` modules and `optimisers` train."""
