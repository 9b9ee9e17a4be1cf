"""Sends action events to a Ledger, in order and off the tool's path. A failure loses the event, never the action."""

import logging
import uuid
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx  # type: ignore[import-not-found, unused-ignore]

from .connection import http_client

logger = logging.getLogger(__name__)

_TIMEOUT_S = 3


class Provenance:
    def __init__(self, url: str, api_key: str) -> None:
        self._url = url.rstrip("/").removesuffix("/v1/usage") + "/v1/usage"
        self._api_key = api_key
        self._is_on = bool(url and api_key)
        self._waiting: list[dict[str, Any]] = []
        # Python lets an executor's queue empty before it exits.
        self._sender = ThreadPoolExecutor(1, "perseus-provenance")

    def record(self, event: dict[str, Any]) -> None:
        if not self._is_on:
            return
        self._waiting.append(event)
        try:
            self._sender.submit(self._send_waiting)
        except RuntimeError:
            logger.warning("An action was not recorded in the Ledger: Python is exiting")

    def _send_waiting(self) -> None:
        # All that waits goes at once, so a Ledger that hangs costs one timeout and not one for each event.
        events = self._waiting[:1000]
        del self._waiting[: len(events)]
        if not events:
            return
        headers = {"Idempotency-Key": uuid.uuid4().hex}
        try:
            with http_client(self._url, self._api_key) as http:
                try:
                    response = http.post(self._url, json=events, headers=headers, timeout=_TIMEOUT_S)
                except (httpx.NetworkError, httpx.RemoteProtocolError):
                    response = http.post(self._url, json=events, headers=headers, timeout=_TIMEOUT_S)
            failure = None if response.is_success else f"HTTP {response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            failure = type(error).__name__
        if failure:
            logger.warning("%d event(s) were not recorded in the Ledger: %s", len(events), failure)
