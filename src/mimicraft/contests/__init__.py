"""Setting controllers against each other, in any engine: `battle` and `tune`."""
