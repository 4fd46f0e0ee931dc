"""Whether an editor would print a line: clues to each fault, and the model that weighs them."""
