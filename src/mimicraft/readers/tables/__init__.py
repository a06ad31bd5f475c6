"""Tables of timings, as people save them."""
