def test_reference_mode_and_host_loaded_files_give_a_pointer(project):
    project.write("AGENTS.md", "long text")
    project.write("other.md", "long text")
    project.configure({"render": {"host_loaded_paths": ["AGENTS.md"]}})
    lines = project.render("@include ./AGENTS.md\n@include other.md mode=reference\n").text.splitlines()
    assert [line.split(" — ")[0] for line in lines] == ["> 📎 `./AGENTS.md`", "> 📎 `other.md`"]


def test_an_excerpt_that_starts_inside_a_fence_stays_fenced_and_inert(project):
    project.write("guide.md", "@perseus\n```\nfirst\n@env HOME\n```\nend\n")
    assert project.render("@include guide.md last=3\n").text == "```\n@env HOME\n```\nend\n"


def test_depth_is_limited_to_five(project):
    for level in range(1, 8):
        project.write(f"{level}.md", f"@perseus\n{level}\n@include {level + 1}.md\n")
    *levels, warning = project.render("@include 1.md").text.splitlines()
    assert levels == list("12345")
    assert "render.max_include_depth" in warning


def test_included_prose_is_the_authors_and_its_values_are_data(project):
    project.write("inner.md", "@perseus\nprose\n@env NOPE fallback=value\n")
    segments = project.render("@include inner.md").segments
    assert [(one.text, one.authored, one.record.name) for one in segments[:2]] == [
        ("prose\n", True, "include"),
        ("value", False, "env"),
    ]
