"""What to produce: the learners and the order manager. Only the `*_training` modules train."""
