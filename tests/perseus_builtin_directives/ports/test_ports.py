import json
import socket

import pytest


def declared(project, files):
    for name, text in files.items():
        project.write(name, text)
    document = project.render("@ports check=false\n")
    assert not document.problems
    return document.text.strip()


@pytest.mark.parametrize(
    ("entry", "shown"),
    [
        ("8080:80", " on 8080"),
        ("22:22", " on 22"),
        ('"127.0.0.1:5433:5432"', " on 5433"),
        ('"[::1]:6001:6001"', " on 6001"),
        ("10.0.0.5:81:80", " on 10.0.0.5:81"),
        ("53:53/udp", " on 53/udp"),
        ("9090-9091:8080-8081", " on 9090-9091"),
        ("{target: 80, published: 8081}", " on 8081"),
        ('"${UNSET:-3000}:80"', " on 3000"),
        ('"${FROM_FILE:-3000}:80"', " on 4000"),
        ('"${UNSET:-${FROM_SHELL}}:80"', " on 5000"),
        ("3000", ""),
        ("{target: 80}", ""),
        ('"127.0.0.1::80"', ""),
        ('"${UNSET}:80"', ""),
        ('"${API_TOKEN}:80"', ""),
        ("99999:80", ""),
    ],
)
def test_compose_ports(project, entry, shown):
    project.env |= {"FROM_SHELL": "5000", "API_TOKEN": "1234"}
    files = {
        "compose.yaml": f"services:\n  web:\n    ports:\n    - {entry}\n",
        ".env": "FROM_FILE=4000\nFROM_SHELL=1\n",
    }
    assert declared(project, files) == f"- `compose.yaml`: `web`{shown}"


@pytest.mark.parametrize(("tag", "shown"), [("", "80 and 81"), ("!override", "81")])
def test_an_ignored_override_file_counts(project, tag, shown):
    files = {
        "docker-compose.yml": "services: {web: {ports: ['80:80']}, worker: {}}",
        "docker-compose.override.yml": f"services:\n  web:\n    ports: {tag} ['81:80']",
        ".gitignore": "*.override.yml",
    }
    assert declared(project, files) == f"- `docker-compose.yml`: `web` on {shown}, `worker`"


def test_other_declarations(project):
    scripts = {
        "dev": "next dev -p 3001",
        "api": "PORT=4001 node .",
        "docs": "vite --port=5174",
        "build": "mkdir -p 2024",
    }
    files = {
        "Dockerfile": "FROM a AS build\nEXPOSE 1\nFROM b\nEXPOSE 80 53/udp $PORT # 99\n",
        ".env": "PORT=8000\nSMTP_PORT=25\n",
        "web/package.json": json.dumps({"scripts": scripts}),
        "api/pom.xml": "",
        "api/src/main/resources/application.yml": "server:\n  port: 8443\n",
    }
    assert declared(project, files).split("\n") == [
        "- `Dockerfile`: `EXPOSE` 80 and 53/udp (inside the container)",
        "- `.env`: `PORT` on 8000",
        "- `api/src/main/resources/application.yml`: `server.port` on 8443",
        "- `web/package.json`: `dev` on 3001, `api` on 4001, `docs` on 5174",
    ]


@pytest.mark.parametrize("text", ["services: 3", "- a", ""])
def test_a_file_of_another_shape_declares_nothing(project, text):
    assert declared(project, {"compose.yaml": text}) == "No manifest declares a service or port."


def test_local_ports_are_looked_at_with_no_gate(project):
    with socket.create_server(("127.0.0.1", 0)) as listening, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        up, down = listening.getsockname()[1], closed.getsockname()[1]
        services = {
            "web": {"ports": [f"127.0.0.1:{up}:80", f"{up}:53/udp"]},
            "db": {"ports": [f"127.0.0.1:{down}:5432"]},
        }
        project.write("compose.yaml", json.dumps({"services": services}))
        document = project.render("@ports\n")
    assert not document.diagnostics
    assert (
        document.text == f"- `compose.yaml`: `web` on {up} (listening) and {up}/udp, `db` on {down} (not listening)\n"
    )


def test_a_file_that_does_not_parse_is_named(project):
    assert declared(project, {"compose.yaml": "services: ["}) == "- Could not be read: `compose.yaml`"
    assert "compose.yaml:2 is not usable YAML" in project.render().diagnostics[0].message


def test_compose_is_put_together_as_compose_does_it(project):
    files = {
        ".env": "COMPOSE_PATH_SEPARATOR=,\nCOMPOSE_FILE=base.yml,local.yml\nCOMPOSE_PROFILES=on\nOUTER=7\n",
        "base.yml": """include: [{path: db/compose.yml, env_file: db/defaults.env}]
services:
  web: {ports: ['80:80']}
  api: {ports: ['81:80'], profiles: ['on']}
  copy: {extends: {file: db/compose.yml, service: cache}}
  debug: {ports: ['9:9'], profiles: [tools]}
""",
        "local.yml": "services:\n  web:\n    ports: !reset []\n  api:\n    ports: ['82:80']\n",
        "db/compose.yml": "services: {db: {ports: ['${INNER}:1', '${OUTER}:2']}, cache: {ports: ['6379:1']}}",
        "db/defaults.env": "INNER=5432\nOUTER=1\n",
    }
    assert declared(project, files) == (
        "- `base.yml`: `db` on 5432 and 7, `cache` on 6379, `web`, `api` on 81 and 82, `copy` on 6379, "
        "`debug` (profile `tools`) on 9"
    )


def test_development_leaves_out_documentation_and_deployment(project):
    project.write("api/compose.yaml", "services:\n  db: {image: a}\n")
    project.write("docs/compose.yaml", "services:\n  pages: {image: a}\n")
    project.write("compose.yaml", "services:\n  proxy: {image: a, command: --acme.email=a}\n")
    assert project.render("@ports development=true check=false\n").text.strip() == "- `api/compose.yaml`: `db`"
    assert "`pages`" in project.render("@ports check=false\n").text
