"""Arguments, as words of a source or as values from a program, bound to a directive's parameters."""

from collections.abc import Mapping
from typing import Any

from perseus_core.diagnostics import closest
from perseus_core.directive import REQUIRED, Directive, Param
from perseus_core.errors import ArgumentError
from perseus_core.syntax.words import Word, check_bare, split_words, value_of
from perseus_core.values import SCALARS, to_str


class Signature:
    """A directive's parameters, indexed for binding."""

    def __init__(self, directive: Directive) -> None:
        params = directive.params
        self.positionals = [param for param in params if param.positional]
        self.raw = next((param for param in params if param.role == "raw"), None)
        self.rest = next((param for param in params if param.rest), None)
        self.cache_ttl = next((param.name for param in params if param.role == "cache_ttl"), "")
        self._by_name = {name: param for param in params for name in (param.name, *param.aliases)}
        # A command such as `name=x make` must not lose its first word to the parameter's own name.
        self._options = {name: param for name, param in self._by_name.items() if not param.rest}
        self._options.update({param.spelled: param for param in params if param.spelled})
        self._defaults = {param.name: param.default for param in params}
        self._required = [param for param in params if param.required]

    def option(self, key: str) -> Param | None:
        return self._options.get(key) or self._options.get(key.replace("-", "_"))

    def bind_words(self, words: list[Word], *, piped: bool = False) -> tuple[dict[str, Any], list[ArgumentError]]:
        """The arguments, and a complaint for each word that was ignored. A pipe will supply the first positional."""
        arguments = self._defaults.copy()
        if self.raw:
            return arguments | {self.raw.name: " ".join(word[0] for word in words)}, []
        free = self.positionals[piped:]
        if piped and self.positionals:
            arguments[self.positionals[0].name] = ""
        ignored, rest = [], []
        for word in words:
            if word[1] and (param := self.option(word[1])):
                arguments[param.name] = _from_word(param, word)
            elif free and free[0].rest:
                rest.append(word)
            elif not word[1] and free:
                param = free.pop(0)
                arguments[param.name] = _from_word(param, word)
            elif not word[1] and (param := self.option(word[3])) and param.type is bool:
                arguments[param.name] = True
            else:
                ignored.append(self._complaint(word))
        if rest:
            ignored += self._bind_rest(free[0], rest, arguments)
        return self._complete(arguments), ignored

    def bind_values(self, values: Mapping[str, Any]) -> dict[str, Any]:
        arguments = self._defaults.copy()
        for name, value in values.items():
            param = self._by_name.get(name) or self.option(name)
            if param is None:
                raise ArgumentError(f"unknown argument {name}", self._suggestion(name))
            if value is not None:
                arguments[param.name] = convert(param, value)
        return self._complete(arguments)

    def _bind_rest(self, param: Param, words: list[Word], arguments: dict[str, Any]) -> list[ArgumentError]:
        if param.type is list:
            arguments[param.name] = [_unquoted(word) for word in words]
        elif words[0][2] and not words[0][1]:
            arguments[param.name] = _from_word(param, words[0])
            return [self._complaint(word) for word in words[1:]]
        else:
            arguments[param.name] = check_bare(" ".join(word[0] for word in words))
        return []

    def _complete(self, arguments: dict[str, Any]) -> dict[str, Any]:
        for param in self._required:
            if arguments[param.name] is REQUIRED:
                name = param.name if param.positional else f"{param.option}="
                error = ArgumentError(f"{name} is missing", param.help[:1].lower() + param.help[1:])
                error.code = "missing-argument"
                raise error
        return arguments

    def _complaint(self, word: Word) -> ArgumentError:
        if word[1]:
            return ArgumentError(f"unknown option {word[1]}", self._suggestion(word[1]))
        return ArgumentError(f"unexpected {word[0][:60]}", "quote a value that holds spaces; options are key=value")

    def _suggestion(self, name: str) -> str:
        options = list({param.option: None for param in self._options.values() if not param.positional})
        meant = closest(name, options)
        return f"did you mean {meant}?" if meant else f"the options are {', '.join(options) or 'none'}"


def convert(param: Param, value: Any) -> Any:
    try:
        typed: Any = _to_list(param, value) if param.type is list else SCALARS.get(param.type, lambda same: same)(value)
        if param.choices and any(item not in param.choices for item in (typed if param.type is list else [typed])):
            raise ValueError("one of " + ", ".join(param.choices))
        if param.minimum is not None and typed < param.minimum:
            raise ValueError(f"at least {param.minimum:g}")
        if param.maximum is not None and typed > param.maximum:
            raise ValueError(f"at most {param.maximum:g}")
    except ValueError as error:
        raise ArgumentError(f"{param.option} must be {error}, not {str(value)[:60]!r}") from None
    return typed


def _to_list(param: Param, value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return [to_str(item) for item in value]
    if param.rest:
        return [_unquoted(word) for word in split_words(to_str(value))]
    return [item.strip() for item in to_str(value).split(",") if item.strip()]


def _unquoted(word: Word) -> str:
    return f"{word[1]}={value_of(word)}" if word[1] else value_of(word)


def _from_word(param: Param, word: Word) -> Any:
    if param.quoted and not word[2]:
        check_bare(word[3])
        raise ArgumentError(f"{param.name} must be in quotes", 'write "…" around it')
    if param.role == "command" and word[2]:
        return word[2][1:-1]  # the shell gets it untouched, backslashes included
    value = value_of(word, escapes=param.escapes)
    return value if param.type is str and not param.choices else convert(param, value)
