"""Offers the provider's files to `perseus install hermes --memory`."""

from pathlib import Path

from perseus_core import hookimpl

from .provider.host import NAME


def provider_files() -> dict[str, str]:
    folder = Path(__file__).with_name("provider")
    return {path.name: path.read_text("utf-8") for path in sorted(folder.iterdir()) if path.suffix in (".py", ".yaml")}


@hookimpl
def perseus_memory_provider(host: str) -> tuple[str, dict[str, str]] | None:
    return (NAME, provider_files()) if host == "hermes" else None
