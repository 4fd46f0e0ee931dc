"""Finding the stories in a mixed wire, one article at a time."""
