"""Adapting a document to a reader and its limit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perseus_plugin_hosts.facts import Host, Limit

if TYPE_CHECKING:
    from perseus_core import Document


def fit(document: Document, host: Host, limit: Limit | None, *, reserved: int = 0, hard: bool = False) -> Document:
    """A copy whose text stays under `limit` less `reserved`, with advice appended to its diagnostics.

    Resolved data is shortened, largest first. If the author's text alone is too long, that is a warning;
    with `hard`, for a reader that would drop it all, its end is left out with a notice.
    """
    if limit is None or limit.measure(document.text) + reserved < limit.size:
        return document.with_segments(document.segments)
    from perseus_plugin_hosts.shortening import Shortener

    return Shortener(document, host, limit, reserved).shortened(hard)
