"""Which tools and programs need which capability."""

import re

READ_ONLY = "read_only"
SHELL = "shell_command"
CODE = "code_execution"
PUSH = "git_push"
SECRET = "secret_access"
DESTRUCTIVE = "destructive_command"
MESSAGE = "external_message_send"
UNKNOWN_TOOL = "unknown_tool_side_effect"
# The text does not show what would run, so no narrower grant may cover it.
OPAQUE = "opaque_command"


def _names(text: str) -> set[str]:
    return set(text.split())


_TOOLS = {
    READ_ONLY: """read_file search_files read_terminal web_search web_extract x_search session_search skills_list
        skill_view vision_analyze video_analyze todo clarify tool_search tool_describe browser_snapshot
        browser_get_images browser_vision ha_list_entities ha_get_state ha_list_services kanban_show kanban_list
        kanban_attachments project_list feishu_doc_read""",
    "filesystem_write": "write_file patch",
    "memory_write": "memory",
    "skill_write": "skill_manage",
    "scheduler_write": "cronjob",
    MESSAGE: "send_message discord yb_send_dm yb_send_sticker feishu_drive_add_comment feishu_drive_reply_comment",
    "paid_resource_allocation": "image_generate video_generate xai_video_edit xai_video_extend text_to_speech",
    CODE: "execute_code",
    "browser_interaction": """browser_navigate browser_click browser_type browser_scroll browser_back browser_press
        browser_console browser_cdp browser_dialog""",
    SHELL: "terminal process",
}
TOOL_CAPABILITIES = {tool: capability for capability, tools in _TOOLS.items() for tool in _names(tools)}
READ_ONLY_ACTIONS = {"process": ("list", "poll", "log", "wait"), "cronjob": ("list",), "send_message": ("list",)}

# A rule is a program, then words that must follow in this order, each a regular expression.
_COMMANDS = {
    PUSH: ["hub push", "jj git push", "gh repo sync", "gh repo create --push", "git-(push|send-pack|http-push)"],
    "pull_request_merge": ["gh pr merge", "glab mr merge|accept", "hub merge", r"gh|glab|curl .*/merges?\b.*"],
    "deployment": [
        "kubectl|oc apply|create|replace|patch|edit|set|scale|rollout|delete",
        "helm install|upgrade|rollback|uninstall|delete",
        "terraform|tofu|terragrunt apply|destroy",
        "pulumi up|destroy",
        "docker|podman push|--push|deploy",
        "npm|pnpm|yarn|cargo|uv|poetry|flit|hatch|wrangler publish",
        "twine upload",
        "gem push",
        "gh release create|upload",
        "gh workflow run",
        "aws|az|gcloud|cdk|sam|serverless|sls|firebase|fly|flyctl|netlify|vercel|wrangler|mvn|make|just|npm|pnpm|yarn "
        + "deploy(:.*|-.*)?",
        "aws update-function-code|update-service|create-stack|update-stack",
        "vercel --prod",
        "railway up",
        "ansible-playbook",
    ],
    SECRET: [
        "printenv",
        "gh auth token|--show-token",
        "gh secret",
        "git credential",
        "kubectl|oc secrets?(/.*)?",
        "aws secretsmanager|--with-decryption|export-credentials",
        "gcloud secrets|print-access-token",
        "az keyvault",
        "vault read|kv",
        "op|bw read|item|get",
        "pass show",
        "security find-(generic|internet)-password",
        "sops|gpg -d|--decrypt|decrypt",
    ],
    DESTRUCTIVE: [
        "rm -[a-zA-Z]*[rRf][a-zA-Z]*|--recursive|--force",
        r"rm|shred|truncate|wipefs|mkfs(\..*)?|fdisk|parted|dropdb|shutdown|reboot|poweroff",
        "dd of=.*",
        "find -delete",
        "git reset --hard",
        "git clean -[a-zA-Z]*f[a-zA-Z]*|--force",
        "git branch -D",
        "git stash drop|clear",
        "git filter-branch|filter-repo",
        r"git push -[a-z]*[fd][a-z]*|--(for|de|mi|pru).*|[+:].*",
        "gh repo|release delete",
        "kubectl|oc delete",
        "terraform|tofu|terragrunt|pulumi destroy|-destroy",
        "docker|podman prune",
        r"psql|mysql|sqlite3 (?is).*\b(drop|truncate)\s.*",
    ],
    "authority_change": ["perseus authority set|revoke"],
}
COMMAND_RULES = [
    (capability, [re.compile(word) for word in rule.split()])
    for capability, rules in _COMMANDS.items()
    for rule in rules
]

SECRET_WORD = re.compile(
    r"(^|[/=@])(\.env(\.(?!example|sample|template)[\w.]+)?|\.netrc|\.pgpass|\.git-credentials|id_(rsa|ecdsa|ed25519))$"
    r"|\.ssh(/|$)|\.aws/credentials|\.kube/config|\.pem$|/etc/shadow|/proc/[^/]+/environ"
    r"|\$\{?\w*(SECRET|TOKEN|PASSWORD|_KEY)"
)

KEYWORDS = {"!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac"}
# Their arguments are never run.
INERT = {"echo", "cat", "grep", "egrep", "ls", "head", "tail", "wc", "which", "diff", "mkdir", "touch", "true", "cd"}
SHELLS = {"sh", "bash", "dash", "zsh", "ksh", "ash", "fish", "csh", "tcsh", "pwsh", "powershell", "cmd"}
INTERPRETER = re.compile(r"(python|pypy|perl|ruby|node|nodejs|deno|bun|php|lua|tclsh|expect|osascript)[\d.]*")
# These run their arguments as a command, in the same directory and environment.
PLAIN_WRAPPERS = {"time", "timeout", "nohup", "nice", "ionice", "stdbuf", "setsid", "command", "builtin", "exec"}
WRAPPERS = PLAIN_WRAPPERS | _names("""
    busybox chroot coproc doas env flock function nsenter parallel runuser screen script ssh strace su sudo tmux
    trap unshare watch xargs
""")
# These give a name a new meaning, or keep text to run later.
REBINDERS = {"alias", "hash", "enable", "at", "batch", "fc"}

# These take messages and paths, and run none of them.
GIT_PROSE = {"commit", "tag", "log", "show", "notes", "stash", "merge", "add", "diff", "status", "branch", "switch"}
GIT_PUSHES = {"push", "send-pack", "http-push"}
# These push when given a word such as `push` or `dcommit`.
GIT_HELPERS = {"subtree", "lfs", "svn", "p4"}
GIT_RUNNERS = {"submodule", "bisect", "rebase", "filter-branch", "difftool", "mergetool"}
_OTHER_GIT = _names("""
    am apply archive blame bundle cat-file check-attr check-ignore checkout cherry cherry-pick clean clone config
    count-objects credential describe diff-files diff-index diff-tree fetch filter-repo for-each-ref format-patch
    fsck gc grep hash-object help init ls-files ls-remote ls-tree merge-base merge-tree mv name-rev prune pull
    range-diff reflog remote repack reset restore rev-list rev-parse revert rm shortlog show-ref sparse-checkout
    symbolic-ref update-index update-ref verify-commit verify-tag version whatchanged worktree
""")
# Any other subcommand may be an alias.
GIT_SUBCOMMANDS = GIT_PROSE | GIT_PUSHES | GIT_HELPERS | GIT_RUNNERS | _OTHER_GIT
