from perseus_plugin_commands.briefing import Briefing as Briefing
from perseus_plugin_commands.briefing import Choice as Choice
from perseus_plugin_commands.briefing import briefing_of as briefing_of
from perseus_plugin_commands.briefing import package_of as package_of
from perseus_plugin_commands.guides import guide_texts as guide_texts
from perseus_plugin_commands.wording import briefing_text as briefing_text
from perseus_plugin_commands.wording import package_text as package_text
