"""What each process says about itself, and what all that means for readers."""
