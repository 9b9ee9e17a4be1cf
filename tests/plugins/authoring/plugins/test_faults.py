import json

import pytest

HEAD = "from perseus_core import *\n"
FAULTS = {
    "misspelt": ("@hookimpl\ndef perseus_directive():\n    return []", "did you mean perseus_directives?"),
    "misspelt hook of a plugin": ("@hookimpl\ndef perseus_doctor_check():\n    return []", "perseus_doctor_checks?"),
    "wrapper": ("@hookimpl(wrapper=True)\ndef perseus_finish():\n    return (yield)", "as a wrapper"),
    "argument": ("@hookimpl\ndef perseus_vault_tools(motor):\n    return []", "motor"),
    "text for a gate": (
        "@hookimpl\ndef perseus_directives():\n    return [Directive('x', str, gate='open')]",
        "is not a Gate",
    ),
    "gate": (
        "@hookimpl\ndef perseus_directives():\n"
        "    return [Directive('x', lambda call, ctx: 'ran', effects=('shell',), gate=Gate('render.allow_x'))]",
        "gate render.allow_x is unknown",
    ),
}


def drop_in(project, code):
    project.write(project.perseus_home / "plugins/mine.py", HEAD + code + "\n")


@pytest.mark.parametrize(("code", "said"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named_by_plugins_and_doctor(project, code, said):
    drop_in(project, code)
    project.write_source("text\n")
    for command in ("plugins", "doctor"):
        assert said in (listing := project.cli(command).stdout)
        assert "plugins/mine.py" in listing and "plugins load" not in listing
    assert project.cli("render").stdout == "text\n"


def test_an_unknown_gate_stays_closed(project):
    drop_in(project, FAULTS["gate"][0])
    project.open_gates()
    assert "gate render.allow_x is unknown" in project.render("@x").text
    assert project.cli("trust").returncode == 0


def test_a_plugin_can_bring_its_own_gate(project):
    setting = "Setting('render.allow_x', bool, False, guard='gate')"
    drop_in(project, FAULTS["gate"][0] + f"\n@hookimpl\ndef perseus_settings():\n    return [{setting}]")
    assert "render.allow_x is off" in project.render("@x").text
    project.open_gates()
    assert project.render("@x").text == "ran\n"


def test_the_built_ins_and_an_optional_or_own_hook_are_no_fault(project):
    optional = "@hookimpl(optionalhook=True)\ndef other_products_hook():\n    pass\n"
    drop_in(project, optional + "@hookspec\n@hookimpl\ndef my_own_hook():\n    pass")
    assert json.loads(project.cli("plugins", "--json").stdout)["errors"] == []


def test_every_hook_of_a_built_in_is_declared(project):
    from perseus_plugin_plugins.faults import load_everything

    engine = project.engine()
    load_everything(engine)
    assert {hook for hook, _, _ in engine.plugins.all_implementations()} <= set(engine.plugins.declared_hooks())
