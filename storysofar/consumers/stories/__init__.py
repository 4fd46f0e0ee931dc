"""Reading and writing a stored story's settings, history and articles."""
