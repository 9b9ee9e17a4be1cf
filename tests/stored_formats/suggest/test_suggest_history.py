from pathlib import Path

from perseus_plugin_suggest.history import History


def test_a_stored_history_opens(project):
    engine = project.engine()
    sample = Path(__file__).with_name("history.json").read_bytes()
    project.write(project.perseus_home / "suggestions" / f"{engine.workspace_hash}.json", sample)
    history = History(engine.context())
    assert history.accept(2) == "task:task-01"
    assert history.read().accepted[0] == ("skill:ops/rollback", "undo the release", 1790000000)
