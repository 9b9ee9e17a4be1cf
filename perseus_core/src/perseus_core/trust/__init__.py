"""What a workspace may do, and what may leave the process."""
