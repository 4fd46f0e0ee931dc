"""What is done to a story as a whole: moving it, erasing from it and closing it."""
