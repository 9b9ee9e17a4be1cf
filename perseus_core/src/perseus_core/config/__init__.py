"""Layered, typed configuration."""
