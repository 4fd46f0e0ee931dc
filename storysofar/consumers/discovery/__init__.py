"""Finding stories as articles are routed, and what editors decide about them."""
