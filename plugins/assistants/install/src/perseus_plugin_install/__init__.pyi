from perseus_plugin_install.plan import Change as Change
from perseus_plugin_install.plan import Plan as Plan
from perseus_plugin_install.plan import plan_install as plan_install
from perseus_plugin_install.plan import plan_uninstall as plan_uninstall
from perseus_plugin_install.wiring import Connection as Connection
from perseus_plugin_install.wiring import hook_connection as hook_connection
from perseus_plugin_install.wiring import missing_events as missing_events
from perseus_plugin_install.wiring import server_connection as server_connection
