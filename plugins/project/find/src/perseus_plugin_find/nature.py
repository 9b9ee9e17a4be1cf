"""What makes a file likely or unlikely to be changed, whatever the task is about."""

import math
import re

from perseus_plugin_code_index import Index, IndexedFile
from perseus_plugin_find.precedents import activity
from perseus_plugin_find.task import Task

_ASKS_FOR = {
    "test": {"test", "spec", "flaki", "coverag"},
    "doc": {"doc", "document", "readm", "guid", "manual", "tutori"},
    "config": {"ci", "workflow", "depend", "dep", "build", "css", "style", "templat", "docker", "yaml", "releas"},
}
# These are full of a project's words, but the work is seldom done in them.
_BYSTANDERS = {
    "migration": r"(?:^|/)(?:V?\d{3}|[Mm]igrat\w+/)",
    "translation": r"(?:^|/)(?:locales?|langs?|i18n|l10n|translations?)/(?!.*\ben\b).*\b[a-z]{2}(?:[_-]\w+)?[/.]",
}


def nature(index: Index, task: Task, file: IndexedFile, commits: list[int]) -> dict[str, float]:
    signals = {name: 1.0 for name, pattern in _BYSTANDERS.items() if re.search(pattern, file.path)}
    if file.kind != "source":
        is_asked_for = not _ASKS_FOR[file.kind].isdisjoint(task.words)
        activities = math.log1p(len(commits))
        return signals | {file.kind: 1, f"{file.kind}_asked_for": is_asked_for, "other_activity": activities}
    return signals | {
        "size": math.log(file.length + 20),
        "depth": math.log1p(file.path.count("/")),
        "age": math.log(10 + index.commits.stop - min(commits, default=index.commits.start)),
        "just_changed": math.log1p(activity(index, commits)),
    }
