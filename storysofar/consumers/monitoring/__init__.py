"""What a process says about itself: metrics, health and logs."""
