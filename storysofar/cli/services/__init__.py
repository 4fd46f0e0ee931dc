"""The commands that run and watch long-lived processes."""
