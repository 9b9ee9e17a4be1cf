"""A task in someone's words, taken apart: its words, and the paths and identifiers that it names."""

import re
from itertools import pairwise
from typing import NamedTuple

from perseus_plugin_code_index import IDENTIFIER, identifier_parts, stem, whole_term

_STOP_WORDS = frozenset(
    """
    a about also am an and any are as at be because been being but by can cannot could did didn do does doesn doing don
    for from had has have how i if in into is isn it its just let lets ll me might more my no not of on or our please
    re should so some than thank thanks that the their them then there these they this those to too up us ve very via
    want was we were what when where which while who why will with won would you your
    """.split()  # noqa: SIM905
)
# People say these to an assistant. They are rare in code and commits, and would pass for telling words.
_SMALL_TALK = frozenset(
    """
    actually afterwards again alright anymore anything anyway apparently awesome basically believe btw come cool
    currently definitely else everything explain few figure following going gonna got guess hello hey hi hmm honestly
    hopefully idea investigate kinda know like likely look looked looking looks lot make maybe need needs nice noticed
    now ok okay perhaps pls possibly pretty probably quite rather really said say see seem seemed seems solution somehow
    someone something sometimes somewhere sorry still stuff suppose sure take thing things think thought today told
    try trying understand wanna wanted weird wonder wondering wouldn yeah yes yesterday
    """.split()  # noqa: SIM905
)
_MOST_CHARACTERS = 20_000
_MOST_WORDS = 32
_MOST_NAMES = 24
_WORD_LIKE = r"(?<![\w@./\\+-])[\w@./\\+-]+"
_PATH = rf"({_WORD_LIKE}\.[A-Za-z]\w{{0,7}})\b(?:(?::|\", line | on line |:line |\(|#L)(\d{{1,7}}))?"
# What every trace has: its heading, other people's frames, the folders of the machine, and the language's own errors.
_TRACE_NOISE = (
    r"(?m)^.*(?:node:internal|/go/pkg/mod/|/lib/python[\d.]+/(?!\w+-packages)).*"
    r"|Traceback \(most recent call last\)|^goroutine \d+ .*|^[ \t]*(?:File|at(?: async)?) |, line \d+"
    r"|(?<![\w@.+-])(?:file://|[A-Z]:)?[/\\](?:[\w@.+-]+[/\\])+(?=[\w-]+[/\\][\w.-]+)"
    r"|\b(?:Type|Key|Value|Index|Attribute|Name|Runtime|Reference|Range|Assertion|NoMethod|Argument)Error\b"
    r"|\b(?:Null(?:Pointer|Reference)|Illegal(?:State|Argument)|InvalidOperation|Runtime)Exception\b"
)
# What a conventional commit starts with says nothing of where.
_COMMIT_TYPE = r"^(?:fix|feat|chore|refactor|perf|style)(?=[(:!])"


class Mention(NamedTuple):
    path: str
    line: int


class Task(NamedTuple):
    words: dict[str, str]
    """Each term, with the word as it was written."""
    phrases: dict[str, str]
    """The terms for two neighbouring words, and for whole identifiers."""
    identifiers: dict[str, str]
    """The terms of what is written like code."""
    spellings: tuple[str, ...]
    """Every word as it was written, since any may be the name of a definition."""
    scope: frozenset[str]
    """The terms before a colon at the start, as in "parser: accept tabs"."""
    paths: tuple[Mention, ...]
    is_lookup: bool
    """It is one identifier and nothing else."""

    @classmethod
    def of(cls, text: str) -> "Task":
        half = _MOST_CHARACTERS // 2
        text = text if len(text) <= _MOST_CHARACTERS else f"{text[:half]}\n{text[-half:]}"
        text = re.sub(_COMMIT_TYPE, "", text.strip())
        paths = [Mention(path.replace("\\", "/"), int(line or 0)) for path, line in re.findall(_PATH, text)]
        if "most recent call last" in text:
            paths.reverse()  # Python prints the frame that failed last; other languages, first
        is_trace = "\n" in text and any(one.line for one in paths)
        text = re.sub(r"https?://\S+", " ", re.sub(_TRACE_NOISE, " ", text) if is_trace else text)
        written = list(IDENTIFIER.finditer(text))
        parts = [part for match in written for part in identifier_parts(match[0])]
        words = {stem(part): part for part in parts if _is_telling(part)}
        code = [match[0] for match in written if _is_code(match)]
        in_code = {part for name in code for part in identifier_parts(name)}
        words = {term: word for term, word in words.items() if word not in _SMALL_TALK or word in in_code} or words
        # "Release 2.1" is no identifier to look up, and "2.1" alone is about the version.
        has_version = bool(re.search(r"\d\.\d", text))
        words = words or ({"version": "version"} if has_version else {})
        is_lookup = len(written) == 1 and not has_version
        identifiers = {whole_term(name): name for name in ([written[0][0]] if is_lookup else code)}
        pairs = (pair for pair in pairwise(parts) if _is_telling(pair[0]) or _is_telling(pair[1]))
        phrases = identifiers | {stem("".join(pair)): " ".join(pair) for pair in pairs}
        phrases |= {whole_term(match[0]): match[0] for match in written if match[0].count("-") > 1}
        scope = re.match(r"[\w/()., -]{1,40}:\s|\[[\w/ -]{1,30}\]", text)
        return cls(
            _first(words, _MOST_WORDS),
            _first({term: phrase for term, phrase in phrases.items() if term not in words}, _MOST_WORDS),
            _first(identifiers, _MOST_NAMES),
            tuple(dict.fromkeys(match[0] for match in written if _is_telling(match[0].lower())))[:_MOST_WORDS],
            frozenset(map(stem, identifier_parts(scope[0] if scope and scope[0].isascii() else ""))),
            tuple(dict.fromkeys(paths))[: 4 * _MOST_NAMES],
            is_lookup,
        )


def _is_telling(word: str) -> bool:
    return len(word) > 1 and not word.isdigit() and word not in _STOP_WORDS


def _is_code(match: re.Match[str]) -> bool:
    word, text = match[0], match.string
    if "_" in word.strip("_") or re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}", word):
        return True
    before, after = text[max(0, match.start() - 2) : match.start()], text[match.end() : match.end() + 2]
    return len(word) > 2 and (after == "()" or before == "::" or (before[-1:] == "`" and after[:1] in ("`", "(")))


def _first(terms: dict[str, str], count: int) -> dict[str, str]:
    return {term: terms[term] for term in list(terms)[:count] if term}
