"""The projects that `speed` renders. Each names what both engines must print."""

import json
import socket
from contextlib import ExitStack
from typing import NamedTuple

from tests.loopback import http_server

WORKLOADS = []


class Workload(NamedTuple):
    title: str
    goal: float
    build: object
    rounds: int
    cold: bool


def workload(title, goal, rounds=15, cold=False):
    """`build(project, stack)` returns the arguments, and the texts that a right output holds."""
    return lambda build: WORKLOADS.append(Workload(title, goal, build, rounds, cold))


RENDER = ("render", ".perseus/context.md")


def small_repository(project):
    project.write(".env", "PORT=3001\nHOST=localhost\n")
    project.write("package.json", json.dumps({"name": "demo", "version": "1.4.2", "scripts": {"test": "jest"}}))
    project.write("docs/conventions.md", "# Conventions\n\nSmall commits.\n")
    project.write("docs/style.md", "# Style\n\nTwo spaces.\n")
    project.write(".gitignore", "node_modules/\ndist/\n*.log\n")
    for number in range(24):
        project.write(f"src/part{number % 4}/file{number}.js", "")
    project.env["STAGE"] = "staging"
    common = "@date\n@env STAGE\n@read .env key=PORT\n@read package.json path=version\n@include docs/conventions.md\n"
    return common + "@tree src depth=2\n@list docs\n", [
        "staging",
        "3001",
        "1.4.2",
        "Small commits.",
        "file23.js",
        "- style.md",
    ]


@workload("Ten directives: date, env, reads, includes, tree, list", 0.6, rounds=31)
def _(project, stack):
    source, expected = small_repository(project)
    project.write_source(source + "@env HOME\n@read .env key=HOST\n@include docs/style.md\n")
    project.commit()
    return RENDER, [*expected, "Two spaces."]


@workload("Typical ten directives (those, with waypoint, agora and inbox) and a config file", 0.6, rounds=31)
def _(project, stack):
    source, expected = small_repository(project)
    project.write_source(source + "@waypoint\n@agora\n@inbox\n")
    project.configure({"render": {"default_tier": 3}, "permissions": {"profile": "balanced"}})
    project.write("tasks/task-01.md", "---\nid: task-01\ntitle: Fix login\nstatus: open\n---\n# Fix login\n")
    project.commit()
    project.cli("checkpoint", "--task", "Refactor the parser")
    project.cli("inbox", "send", "Review wanted", "--body", "Please look.")
    return RENDER, [*expected, "Refactor the parser", "Fix login", "Review wanted"]


@workload("`--version`", 0.4, rounds=31)
def _(project, stack):
    return ("--version",), ["perseus"]


def cached_queries(count):
    def build(project, stack):
        project.env["PERSEUS_ALLOW_DANGEROUS"] = "1"
        project.configure({"render": {"allow_query_shell": True}})
        project.write_source("".join(f'@query "echo value-{number}" @cache ttl=86400\n' for number in range(count)))
        return RENDER, ["\nvalue-0\n", f"\nvalue-{count - 1}\n"]

    return build


workload("1,408 cached `@query`, warm", 0.6)(cached_queries(1408))
workload("10,000 cached `@query`, warm", 0.6)(cached_queries(10_000))


@workload("1,000 `@read` of distinct JSON files, first render", 0.35, cold=True)
def _(project, stack):
    for number in range(1000):
        project.write(f"data/{number}.json", json.dumps({"service": {"name": f"service-{number}", "port": number}}))
    project.write_source("".join(f"@read data/{number}.json path=service.name\n" for number in range(1000)))
    return RENDER, ["service-0\n", "service-999\n"]


@workload("20 commands of 0.2 s, `parallel_queries` on in both", 0.5, rounds=7, cold=True)
def _(project, stack):
    project.env["PERSEUS_ALLOW_DANGEROUS"] = "1"
    project.configure({"render": {"allow_query_shell": True, "parallel_queries": True}})
    project.write_source("".join(f'@query "sleep 0.2; echo done-{number}"\n' for number in range(20)))
    return RENDER, ["\ndone-0\n", "\ndone-19\n"]


@workload("10 services, 3 of them hanging, default config", 0.35, rounds=3)
def _(project, stack: ExitStack):
    healthy = stack.enter_context(http_server(lambda *_: 200))
    silent = stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=128)).getsockname()[1]
    ports = [healthy] * 7 + [silent] * 3
    entries = (f"- name: s{number}\n  url: http://127.0.0.1:{port}/\n" for number, port in enumerate(ports))
    project.write_source(f"@services\n{''.join(entries)}@end\n")
    return RENDER, ["| s6 | ✅", "| s9 | ❌"]


def prose(size):
    line = "Line {}: the service keeps its session token and cache key in memory; see https://example.com/docs.\n"
    return "".join(line.format(number) for number in range(size // len(line)))


@workload("5 MB of static text, redaction on", 0.15, rounds=5)
def _(project, stack):
    project.write_source(prose(5_000_000) + "ghp_" + "aB3dE6gH9" * 4 + "\n")
    return RENDER, ["Line 40000:", "[REDACTED:"]


@workload("`@tree .` beside 50,000 ignored files", 0.1, rounds=7, cold=True)
def _(project, stack):
    small_repository(project)
    project.write_source("@tree .\n")
    project.commit()
    for number in range(50_000):
        project.write(f"node_modules/package{number // 25}/file{number}.js", "")
    return RENDER, ["file23.js"]
