"""The papers' rankers, edge weights and automatic length. The default method uses none of them."""
