"""The version, kept here so that printing it needs no package metadata."""

__version__ = "0.1.0+perseus"
