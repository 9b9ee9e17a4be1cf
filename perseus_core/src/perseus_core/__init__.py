"""The public API of Perseus. Each name is imported on first use; `__init__.pyi` lists them for type checkers."""

_NAMES_BY_MODULE = {
    "cli.console": ("echo_json", "echo_text", "open_engine", "report"),
    "cli.options": (
        "json_option",
        "listed_under",
        "no_cache_option",
        "source_argument",
        "tier_option",
        "workspace_option",
    ),
    "cli.shell": ("build_cli",),
    "config.config": ("Config",),
    "config.setting": ("Setting", "when_false", "when_lower", "when_true"),
    "context": ("Context",),
    "diagnostics": ("Diagnostic", "closest"),
    "directive": ("Call", "Directive", "Effect", "Gate", "Output", "Param", "Tool"),
    "document": ("Document", "Input", "Record", "Segment", "describe_age", "keep_lines", "timestamp"),
    "engine": ("Engine",),
    "errors": (
        "ArgumentError",
        "ConfigError",
        "DirectiveError",
        "LimitError",
        "MissingFileError",
        "ParseError",
        "PerseusError",
        "RefusedError",
        "UnapprovedError",
        "UsageError",
    ),
    "extensions": ("Format", "Target", "Validator"),
    "files.atomic": ("remove_abandoned_scratch", "write_atomic"),
    "files.data": ("DataKind", "kind_of", "parse_data", "select", "show_value"),
    "files.text": ("decode_file", "read_text_file", "stamp"),
    "files.walk": ("Entry",),
    "hookspecs": ("EVENTS", "hookimpl", "hookspec"),
    "locations": ("expand_home", "find_workspace", "git_root", "main_checkout", "path_hash", "workspace_of"),
    "markdown": (
        "FenceTracker",
        "cell",
        "code_span",
        "fenced",
        "is_markdown",
        "language_of",
        "outside_code_spans",
        "quoted",
        "table",
        "visible",
    ),
    "output.destination": ("REGION_BEGIN", "REGION_END", "OutputFile", "checked_path"),
    "output.publish": ("Rendition", "formatted", "prepare", "publish"),
    "outside.results": ("CommandResult", "HttpResponse"),
    "plugins.drop_ins": ("run_module",),
    "plugins.manager": ("Plugin", "Plugins"),
    "plugins.published": ("published_validator",),
    "rendering.run": ("Options",),
    "rendering.survey": ("Survey",),
    "syntax.nodes": ("Condition", "If", "Invalid", "Logic", "Macro", "Node", "Test", "Text", "Tree", "Use"),
    "syntax.uses": ("KEYWORDS",),
    "syntax.conditions": ("CONDITION_TESTS",),
    "output.freshness": ("is_up_to_date",),
    "syntax.parser": ("header_span",),
    "system": ("process_is_alive",),
    "threads": ("Cancellation", "Job"),
    "trust.approvals": ("Request",),
    "trust.review": ("Review", "command_requests", "review"),
    "trust.secret_rules": ("Finding",),
    "values": ("to_bool",),
    "version": ("__version__",),
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'perseus_core' has no attribute {name!r}")
    value = globals()[name] = getattr(__import__(f"perseus_core.{_MODULE_OF[name]}", fromlist=[name]), name)
    return value
