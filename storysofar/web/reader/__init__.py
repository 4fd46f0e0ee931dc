"""The public pages of a story and of its days, and the script that embeds them."""
