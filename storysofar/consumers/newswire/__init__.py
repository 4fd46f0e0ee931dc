"""Articles that name no story: routing them by query, archiving them, and searching them."""
