import time

import pytest


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ("", "2001-09-09 01:46 UTC"),
        ("format=YYYY-MM-DDTHH:mm:ssZ", "2001-09-09T01:46:40Z"),
        ('format="%d.%m.%Y %H%M%S"', "09.09.2001 014640"),
        ('format="YYYYMMDD session zone"', "20010909 session zone"),
        ("format=DD/HH offset=-2h", "08/23"),
        ("format=DD days-ago=8", "01"),
        ("offset=soon", "> ⚠ `@date`: offset=soon is not a span of time"),
    ],
)
def test_formats_and_offsets(project, monkeypatch, arguments, shown):
    monkeypatch.setattr(time, "time", lambda: 1_000_000_000)
    monkeypatch.setattr(time, "localtime", time.gmtime)
    assert project.render(f"@date {arguments}\n").text.replace("GMT", "UTC") == shown + "\n"
