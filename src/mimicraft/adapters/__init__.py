"""Other people's engines. Nothing outside this package imports them."""
