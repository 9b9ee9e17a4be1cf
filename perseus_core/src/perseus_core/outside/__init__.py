"""Child processes, git and the network."""
