"""Each process's logs, metrics and heartbeat, and the overview that is made from them all."""
