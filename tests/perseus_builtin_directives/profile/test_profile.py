import pytest

PROFILES = {"default": {"context_target": 100_000}, "deep": {"memory": "always"}}


def test_a_profile_lies_over_the_default_and_the_first_governs(project):
    project.configure({"profiles": PROFILES})
    document = project.render('@if env.set ABSENT\n@profile dead\n@endif\n@profile model="deep"\n@profile default\n')
    assert document.text.splitlines() == [
        "> Context profile: `deep`, context target 100,000 tokens, memory: always",
        "> Context profile `default` is ignored: the first one governs.",
    ]


def test_an_unknown_name_uses_the_default(project):
    assert (
        "(unknown, so as `default`), context target 200,000 tokens, memory: on_demand"
        in project.render("@profile x").text
    )


def test_the_config_chooses_when_no_name_is_given(project):
    project.configure({"profiles": PROFILES, "render": {"context_profile": "deep"}})
    assert project.invoke("profile").output.endswith("memory: always")


@pytest.mark.parametrize("profile", ["always", {"memory": "often"}, {"context_target": "big"}])
def test_a_bad_profile_is_a_warning(project, profile):
    project.configure({"profiles": {"default": profile}})
    assert project.render("@profile default").records[0].failed
    document = project.render("Hello\n")
    assert (document.text, len(document.problems)) == ("Hello\n", 1)
