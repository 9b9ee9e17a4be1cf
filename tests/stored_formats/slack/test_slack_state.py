import shutil
from contextlib import closing
from pathlib import Path

from perseus_plugin_slack.bot import Bot
from perseus_plugin_slack.digest import Digests


def test_a_channels_choice_and_its_last_digest_open(project):
    shutil.copytree(Path(__file__).with_name("state"), project.perseus_home / "slack")
    project.write_source("# Release\nVersion 2\n")
    workspaces = {"other": "~/other", "shop": str(project.root)}
    project.configure_user({"slack": {"workspaces": workspaces, "digests": [{"channel": "C1"}]}})
    replies = []
    with closing(Bot(project.engine())) as bot:
        Digests(bot, lambda channel, reply: replies.append(reply)).post_due(1800000000)
    assert [(reply.workspace, "- Version 1\n+ Version 2" in reply.markdown) for reply in replies] == [("shop", True)]
