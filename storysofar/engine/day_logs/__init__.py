"""Each day's log of reports, and the key points and latest news that are drawn from the logs."""
