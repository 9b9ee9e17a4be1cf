import json
import re

from tests.support import ROOT


def test_the_manuals_host_works_once_its_plugin_is_installed(project):
    manual = (ROOT / "docs/extending.md").read_text("utf-8").partition("## Adding an assistant")[2]
    site = project.write("../site/acme.py", re.search(r"(?s)```python\n(.*?)```", manual)[1]).parent
    project.write(site / "acme-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: acme\nVersion: 1\n")
    project.write(site / "acme-1.dist-info/entry_points.txt", "[perseus.hosts]\nacme = acme\n")
    project.env["PYTHONPATH"] = str(site)
    project.write_source("Hello.\n")
    project.write("src/AGENTS.md", "A rule.\n")

    done = project.cli("install", "--target", "acme")
    assert done.returncode == 0, done.stderr
    assert "hook acme" in (project.root / ".acme/settings.json").read_text()
    answer = json.loads(project.cli("hook", "acme", stdin="{}").stdout)
    assert "Hello." in answer["hookSpecificOutput"]["additionalContext"]
    assert "Acme:" in project.cli("rules", "src/a.py").stdout
    assert "Acme's hook" in project.cli("doctor").stdout
