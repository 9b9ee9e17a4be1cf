"""Reading users' files as they were saved, and writing ours whole."""
