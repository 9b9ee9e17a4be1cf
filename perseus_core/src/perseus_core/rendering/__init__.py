"""From a syntax tree to a document."""
