"""Source text to a tree whose nodes know their line. Nothing here runs a directive."""
