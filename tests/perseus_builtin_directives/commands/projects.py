"""Small projects, and what `@commands` answers in them."""

import json

UV = {
    "pyproject.toml": '[dependency-groups]\ndev = ["pytest", "ruff"]\n[tool.ruff]\n',
    "uv.lock": "",
    "tests/t.py": "",
    "tests/test_a.py": "",
}
GRADLE = {"build.gradle.kts": "plugins {\n  java\n}\n", "gradlew": "", "src/test/java/A.java": ""}
GO = {"go.mod": "module example.com/app\n", "main.go": "package main\n"}
CMAKE = {"CMakeLists.txt": "project(a)\nenable_testing()\n", "a.cpp": ""}
LONG_CONFIGURE = "cmake -DLIBRARY_DOWNLOAD_ALL_DEPENDENCIES=on -DCMAKE_BUILD_TYPE=Release -S . -B build"
COMPOSED = {"Dockerfile": "", "composer.json": "{}", "a.php": "", "AGENTS.md": "Run `docker compose up`."}
RUST = {"Cargo.toml": "[package]\nname = 'a'\n", "src/lib.rs": ""}


def package(scripts, **keys):
    return {"package.json": json.dumps({"scripts": scripts, **keys}), "index.js": ""}


def workflow(*steps, on="pull_request", name="ci"):
    jobs = {"check": {"steps": [step if isinstance(step, dict) else {"run": step} for step in steps]}}
    return {f".github/workflows/{name}.yml": json.dumps({"on": on, "jobs": jobs})}


def chosen(project, files, **arguments):
    for name, text in files.items():
        project.write(name, text)
    project.commit()
    record = project.invoke("commands", **arguments)
    assert not record.failed, record.output
    answers = {}
    for one in record.data["commands"]:
        answers[one["purpose"]] = " | ".join(filter(None, (answers.get(one["purpose"]), one["command"])))
    return answers


def notes_on(project, files, purpose):
    """The note of each command for that purpose."""
    chosen(project, files)
    return [one.get("note", "") for one in project.invoke("commands").data["commands"] if one["purpose"] == purpose]
