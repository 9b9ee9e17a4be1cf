"""Perseus in Slack."""
