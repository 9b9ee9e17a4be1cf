"""Exact definitions for `@outline`, from the tree-sitter grammars that are installed with this plugin."""

from perseus_core import hookimpl
from perseus_plugin_code_index import Definition, language_of
from perseus_plugin_grammars.languages import BY_SUFFIX


@hookimpl
def perseus_definitions(path: str, text: str) -> list[Definition] | None:
    language = BY_SUFFIX.get(language_of(path, text))
    if language is None:
        return None
    from perseus_plugin_grammars.parsing import parsed_definitions

    return parsed_definitions(language, text)
