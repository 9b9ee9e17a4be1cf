"""The extension point of `perseus hook`."""

from perseus_core import hookspec
from perseus_plugin_conversation.moment import Moment


@hookspec
def perseus_moment(moment: Moment) -> str | None:
    """Group `perseus.moments`, with an entry point named for each kind that it answers: text for the model, or None.

    Silence is the default, since every later request pays for each byte. The answer is redacted for you.
    """


@hookspec
def perseus_prepare_moment(moment: Moment) -> None:
    """Group `perseus.moments`: do slow work ahead of your answer, while a prompt waits for git.

    Every plugin is prepared before any is asked, and all share half of the hook's time for it.
    `perseus_moment` must also work without this, as in a preview.
    """
