"""The perseus-vault memory provider for Hermes Agent."""
