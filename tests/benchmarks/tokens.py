"""The token estimate's error against cl100k_base, and what `perseus compress` saves.

python -m tests.benchmarks.tokens FOLDER, where FOLDER holds source trees.
PERSEUS_TEST_DATA names the vocabulary's folder.
"""

import gzip
import os
import random
import statistics
import sys
from collections import defaultdict
from pathlib import Path

import regex

from perseus_plugin_tokens.compression import compress
from perseus_plugin_tokens.counting import exact_tokenizer
from perseus_plugin_tokens.estimate import estimate
from tests.benchmarks.harness import print_table

CODE = {
    ".py": "Python",
    ".js": "JavaScript, TypeScript",
    ".ts": "JavaScript, TypeScript",
    ".tsx": "JavaScript, TypeScript",
}
CONTEXT_FILES = ("AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md")
FILES_A_KIND = 300


def texts_by_kind(folder):
    kinds = defaultdict(set)
    for path in folder.rglob("*"):
        if path.suffix in (".md", *CODE) and path.is_file() and 2_000 < path.stat().st_size < 100_000:
            text = path.read_text(errors="replace")
            is_english = len(regex.findall(r"(?=\p{L})[^\0-\x7f]", text)) < len(text) / 1000
            if path.suffix != ".md":
                kinds[CODE[path.suffix]].add(text)
            elif is_english:
                kinds["Context files" if path.name in CONTEXT_FILES else "Other English markdown"].add(text)
    for language in ("zh_CN", "zh_TW", "ja", "ko"):
        for page in Path("/usr/share/man", language).glob("*/*.gz"):
            lines = gzip.decompress(page.read_bytes()).decode(errors="replace").split("\n")
            prose = "\n".join(line for line in lines if regex.search(r"[\p{Han}\p{Hiragana}\p{Hangul}]", line))
            kinds[f"Manual pages, {language}"].update([prose] * (len(prose) > 300))
    return {
        kind: random.Random(0).sample(sorted(texts), min(len(texts), FILES_A_KIND)) for kind, texts in kinds.items()
    }


def main():
    exact = exact_tokenizer(Path(os.environ["PERSEUS_TEST_DATA"], "cl100k_base.tiktoken").read_bytes()).tokens
    kinds, rows = texts_by_kind(Path(sys.argv[1])), []
    for kind, texts in sorted(kinds.items()):
        errors = [abs(estimate(text) / exact(text) - 1) for text in texts]
        quarters = [abs(len(text) / 4 / exact(text) - 1) for text in texts]
        bound = 0.25 if kind.startswith("Manual") else 0.10
        within = f"{sum(error <= bound for error in errors)} within {bound:.0%}"
        percents = (f"{share:.1%}" for share in (statistics.median(errors), max(errors), statistics.median(quarters)))
        rows.append((kind, len(texts), within, *percents))
    print_table(("Text", "Files", "Estimate", "Median error", "Worst", "Characters ÷ 4, median error"), rows)
    markdown = kinds["Context files"] + kinds["Other English markdown"]
    savings = [1 - exact(compress(text).text) / exact(text) for text in markdown]
    print(f"\ncompress on the markdown: median {statistics.median(savings):.1%}, most {max(savings):.1%}")


if __name__ == "__main__":
    main()
