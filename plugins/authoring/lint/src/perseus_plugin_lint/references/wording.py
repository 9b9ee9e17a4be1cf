"""Telling a claim that something exists from an example, an instruction to make it, or a note of its absence."""

import re

from perseus_plugin_lint.references.mentions import Mention

_ABSENT = re.compile(
    r"\b(?:(?:was|were|been|got|is|are) (?:\w+ )?(?:removed|deleted|renamed|moved|replaced|dropped|gone)|no longer"
    r"|formerly|previously|used to (?:be|live)"
    r"|(?:does|do|did|will)(?: not|n't) exist|(?:there is|there's|has|have) no)\b",
    re.IGNORECASE,
)
_ABSENT_BEFORE = re.compile(
    r"\b(?:old|former|legacy|deprecated|obsolete|removed|deleted|retired|dropped|replac(?:es|ed|ing)|supersedes"
    r"|was|(?:renamed|moved|migrated|ported|extracted|split|switched) (?:\w+ )?(?:from|out of))"
    r"(?:[^\w.;]+(?:the|and|or)|[^\w`;]*`[^`]*`)*[^\w.;]*$"
    r"|\b(?:re-?(?:create|introduce|add)|bring back|restore|resurrect)\b",
    re.IGNORECASE,
)
_PAST = re.compile(
    r"\b(?:old|former|legacy|deprecated|obsolete|removed|removal|deleted|retired|dropped|replac(?:e[sd]|ing|ement)"
    r"|supersede[sd]|renamed|moved|merged|migrated|ported|extracted|consolidated|original(?:ly)?|previous|earlier|prior"
    r"|once|historical(?:ly)?|was|were|had|gone|dead|stale)\b(?![/_-]|\.\w)",
    re.IGNORECASE,
)
_RENAMED_AFTER = re.compile(r"\W*(?:is now|became|has (?:moved|become)|(?:is|are) (?:deprecated|obsolete))\b")
_ELSEWHERE = re.compile(
    r"\b(?:users?'s?|user|your|their|consumer'?s?|customer'?s?|client's|target|downstream|generated|scaffolded|host"
    r"|other|another|separate|sibling|upstream|external)[ -](?:own )?"
    r"(?:projects?|repos?|repositor(?:y|ies)|apps?|applications?|workspaces?|machines?|home|codebases?|vaults?)\b"
    r"|\b(?:creat|generat|writ|load|read|mount)\w* (?:\w+ ){0,3}at run ?time\b"
    r"|\bin(?:side)? the (?:container|image|tarball|archive|bundle|sandbox|bucket)\b",
    re.IGNORECASE,
)
_OTHER_REVISION = re.compile(
    r"\b(?:v?\d[\w.]*|old|older|legacy|maintenance|lts|gh-pages)[`*]* (?:branch(?:es)?|releases?|tags?|series)\b"
    r"|\b(?:releases?|versions?|tags?|branch(?:es)?) (?:before|until|up to|prior to|older than) [`*]*v?\d"
    r"|\b(?:on|in|at) (?:the )?(?:branch|tag|commit) `"
    r"|^\W*(?:(?:in|on|before|until|up to) )?(?:(?:version|release) v?|v)\d[\w.]*\b",
    re.IGNORECASE,
)
_DATED = re.compile(r"[\W_]*20\d\d-\d\d(?:-\d\d)?[*\])]* ?[:—–|-]")
_IN_GITS_PAST = re.compile(r"\bgit (?:log|show)\b[^`;&|]*$|\w@[\w.-]+:$")
_RECORD_TITLE = re.compile(r"\W*(?:change ?log|release notes|(?:version|revision|change) history)\b", re.IGNORECASE)
_FORM = re.compile(
    r"\b(?:(?:relative|absolute) (?:paths?|links?|imports?|urls?)|syntax|notation|\w+[-_]case)"
    r"[\s(:,]*(?:(?:e\.g\.|like|such as|as in)[\s,]*)?`$",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(r"\b(?:e\.g|eg|examples?|for instance|such as|like|conventions?|naming|named)\b", re.IGNORECASE)
_PLACING = re.compile(
    r"\b(?:put|place[ds]?|add|store[ds]?|save|write|go(?:es)?|belongs?|outputs?|should|specific|single)\b",
    re.IGNORECASE,
)
_POINTING = re.compile(
    r"\b(?:see|read|refer to|consult|follow|start at|guide|(?:documented|described|defined|implemented|located|lives?"
    r"|found|is|are) (?:in|at))\b[\W_]*(?:the )?[\W_]*(?:`[^`]*`(?:,|,? and|,? or) \W*)*$",
    re.IGNORECASE,
)
_ANY_ONE = re.compile(r"#.*\b(?:specific|single|particular|one)\b", re.IGNORECASE)
_FOLDER_BEFORE = re.compile(
    r"(?:\b(?:see|under|inside|folder|directory|cd|(?:lives?|are|is|go(?:es)?|kept|located|files|code) in)\W*)$",
    re.IGNORECASE,
)
_FOLDER_AFTER = re.compile(r"\W*(?:folder|director(?:y|ies)|dir)\b")
_FORBIDDEN = re.compile(r"\b(?:not|never|no|nor|avoid|instead of|rather than|unlike|without|over)\b|n't\b|❌", re.I)
_SUPPOSED_BEFORE = re.compile(
    r"\b(?:e\.g|eg|examples?|for instance|such as|like|say|suppose|imagine"
    r"|creat(?:e|es|ing)|add(?:ing)? (?:an?|new)|new|generat(?:e|es|ed)|produces?"
    r"|(?:writes?|written|saved?s?) (?:\w+ )?(?:to|in|as)"
    r"|named|called|your(?: own)?|instead of|rather than|(?:never|not|don't) (?:commit|add|use)"
    r"|branch(?:es)?|upstream|conventions?|naming)\b"
    r"|\b(?:mkdir|touch|tee|clone|checkout|switch|cp\s+\S+|mv\s+\S+)\s|(?:[\s\d]>|\s-o|\s--out\w*|\s--dest\w*)[\s=]*$"
    r"|\b(?:no|not|if|without)\W*$",
    re.IGNORECASE,
)
_SUPPOSED_AFTER = re.compile(
    r"\b(?:(?:if|when|where) (?:it |they |one )?(?:is |are )?(?:present|exists?|available)|optional"
    r"|gitignored|untracked|(?:be|is|are) (?:\w+ )?(?:created|generated|written)|for (?:example|instance)"
    r"|repo(?:sitory)?\b(?! root))"
    r"|^\W*(?:branch|exists)",
    re.IGNORECASE,
)
_SUPPOSING_TITLE = re.compile(r"\b(?:examples?|new|(?:add|creat|writ)(?:e|ing)? an?)\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"(?:^|[/_.-])(?:foo|bar|baz|qux|xxx+|xyz|my|your|some|something|specific|new|name|file|filename|module|feature"
    r"|whatever|provider|component|[xyn]|nnn+|yyyy|1234?5?)(?:$|[/_.-])|path[/_-]to|(?:^|/)(?:my|your)[a-z]|\.\.\."
    r"|(?:example(?:[_.-]?(?:test|spec))?|(?:^|/)path)\.\w+$",
    re.IGNORECASE,
)


def says_it_is_gone(mention: Mention) -> bool:
    before, after = mention.before, mention.after
    is_past = _ABSENT_BEFORE.search(before[-120:]) or _RENAMED_AFTER.match(after)
    return bool(is_past or _ABSENT.search(before) or _ABSENT.search(after))


def looks_back(mention: Mention) -> bool:
    """Its sentence or its section may tell of the past. That is too little, unless it was written after the change."""
    return any(map(_PAST.search, (mention.before, mention.after, mention.title)))


def is_elsewhere(mention: Mention) -> bool:
    """Its sentence or its section is about another project, or about files that the program's users have."""
    return any(map(_ELSEWHERE.search, (mention.before, mention.after, mention.title)))


def is_of_another_revision(mention: Mention) -> bool:
    """It is said of an old release, a branch or a day, or looked up in history or on another host."""
    before = mention.before
    is_a_record = _RECORD_TITLE.match(mention.title) or _DATED.match(before) or _IN_GITS_PAST.search(before)
    return bool(is_a_record or _OTHER_REVISION.search(before))


def shows_a_form(mention: Mention) -> bool:
    """As in "use relative paths (`./state.md`)", where any other name would do."""
    return bool(_FORM.search(f"{mention.before.rstrip('`')[-80:]}`"))


def is_example(mention: Mention) -> bool:
    return bool(_EXAMPLE.search(mention.before))


def is_a_pattern_to_follow(mention: Mention) -> bool:
    """It says where new files go, or stands for any file, as in "run a single test"."""
    return (
        bool(_PLACING.search(mention.before) or _ANY_ONE.search(mention.after))
        or "<" in mention.text
        or "{" in mention.text
    )


def is_pointed_to(mention: Mention) -> bool:
    return mention.kind != "argument" and bool(_POINTING.search(mention.before[-120:]))


def is_called_a_folder(mention: Mention) -> bool:
    return bool(_FOLDER_BEFORE.search(mention.before[-40:]) or _FOLDER_AFTER.match(mention.after))


def is_advised_against(mention: Mention) -> bool:
    return bool(_FORBIDDEN.search(mention.before) or _FORBIDDEN.search(mention.after))


def is_supposed(mention: Mention) -> bool:
    """Its sentence or its section does not claim that it exists now."""
    hedges = (_SUPPOSING_TITLE, mention.title), (_SUPPOSED_BEFORE, mention.before), (_SUPPOSED_AFTER, mention.after)
    return says_it_is_gone(mention) or is_elsewhere(mention) or any(hedge.search(words) for hedge, words in hedges)


def is_placeholder(name: str) -> bool:
    return bool(_PLACEHOLDER.search(name))
