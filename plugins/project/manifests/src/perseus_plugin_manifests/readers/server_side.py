"""Ruby, PHP and Elixir."""

import re
from collections.abc import Iterator

from perseus_plugin_manifests.databases import database_in
from perseus_plugin_manifests.facts import Commands, Reader, Requirement, named, plain, when
from perseus_plugin_manifests.folders import Folder, section, strings
from perseus_plugin_manifests.stacks import STACKS

_RAKE_TASK = (
    r"""(?m)^(?:task\s*\(?\s*[:"']?([\w:-]*\w)|(?:[\w:]*::)?(Test|Rake)Task\.(?:new|create)\b[ (]*[:"']?(\w*))"""
)
_TEST_TASK = r"""(?m)^Rake::TestTask\.new(?:[ (]+[:"']test\b| do| \{|$)"""
_SNIFFER = "php_codesniffer|coding-standard"
_COMPOSER_EVENT = r"(?:pre|post)-[\w-]+"


def rake_tasks(folder: Folder) -> Iterator[Commands]:
    usual = ruby_conventions(folder)
    text = folder.text("Rakefile") if "Rakefile" in folder.files else ""
    found = re.findall(_RAKE_TASK, text)
    names = [task or ("test" if kind == "Test" and name in ("", "do") else name) for task, kind, name in found]
    tasks = named("bundle exec rake", dict.fromkeys(name for name in names if name != "do"))
    file = folder.matching("Rakefile", *STACKS["Ruby"])[0]
    yield Commands("Ruby", file, plain(usual["test"], usual["run"]) + tasks, "rake", is_complete=False)


def ruby_conventions(folder: Folder) -> dict[str, str]:
    gems = folder.text_of_all("Gemfile", "*.gemspec")
    rails = folder.has("bin/rails") and folder.has("config/application.rb")
    specs, tests = (
        sum(len(folder.glob(f"{name}/{'*/' * depth}*_{name}.rb")) for depth in range(4)) for name in ("spec", "test")
    )
    rspec = when("spec" in folder.folder_names and "rspec" in gems and specs >= tests, "bundle exec rspec")
    minitest = when(rails and "test" in folder.folder_names, "bin/rails test")
    standard = when(re.search(r"""["']standard(?:-rails)?["']""", gems), "bundle exec standardrb")
    rubocop = when(".rubocop.yml" in folder.files and "rubocop" in gems, "bundle exec rubocop")
    names = [name.removesuffix(".gemspec") for name in folder.matching("*.gemspec")]
    # Beside `shop`, `shop-lib` and `shop-min` are variants of one gem.
    main = next((name for name in names if all(other.startswith(name) for other in names)), "")
    programs = [f"{place}/{name}" for place in ("exe", "bin") for name in names if folder.has(f"{place}/{name}")]
    return {
        "install": when("Gemfile" in folder.files, "bundle install"),
        "test": rspec or minitest,
        "one test": when(rspec or minitest, f"{rspec or minitest} <file>:<line>")
        or when(re.search(_TEST_TASK, folder.text("Rakefile")), "bundle exec rake test TEST=<file>")
        or when(
            "test" in folder.folder_names and re.search("minitest|test-unit", gems), "bundle exec ruby -Itest <file>"
        ),
        "lint": standard or rubocop,
        "format": when(standard, f"{standard} --fix") or when(rubocop, f"{rubocop} -a"),
        "type check": when(folder.has("sorbet/config"), "bundle exec srb tc"),
        "build": when("bundler/gem_tasks" in folder.text("Rakefile") and len(names) == 1, "bundle exec rake build")
        or when(main, f"gem build {main}.gemspec"),
        "database": database_in(folder, r"adapter: *(\w+)", "config/database*yml*"),
        "prepare to run": when("ExtensionTask" in folder.text("Rakefile"), "bundle exec rake compile"),
        "run": when(rails, "bin/rails server") or when(programs, f"bundle exec {''.join(programs[:1])}"),
    }


def ruby_requirements(folder: Folder) -> Iterator[Requirement]:
    for file in folder.matching(*STACKS["Ruby"]):
        found = re.search(
            r"""(?m)(?:^ruby\s+|required_ruby_version\s*=[^"'\n]*)((?:["'][^"'#\n]+["'],? *)+)""", folder.text(file)
        )
        yield Requirement("ruby", re.sub(r"""["',]""", "", found[1]).strip() if found else "", folder.place(file))


def composer_scripts(folder: Folder) -> Iterator[Commands]:
    defined = section(folder.data("composer.json"), "scripts")
    bodies = {
        name: [
            re.sub(r"^@(?:(php|composer|putenv) )?", lambda at: f"{at[1] or 'composer run'} ", line)
            for line in strings(body)
        ]
        for name, body in defined.items()
    }
    items = [
        one._replace(is_private=bool(re.fullmatch(_COMPOSER_EVENT, one.name))) for one in named("composer run", bodies)
    ]
    usual = php_conventions(folder)
    yield Commands(
        "PHP", "composer.json", items + plain(when("test" not in defined, usual["test"]), usual["run"]), "composer"
    )


def php_conventions(folder: Folder) -> dict[str, str]:
    data = folder.data("composer.json")
    uses = {*section(data, "require"), *section(data, "require-dev")}
    programs = str(section(data, "config").get("bin-dir", "vendor/bin")).strip("/")

    def tool(package: str, settings: str, command: str) -> str:
        return when(any(re.search(package, name) for name in uses) and folder.glob(settings), f"{programs}/{command}")

    own = [file for file in strings(data.get("bin")) if re.match(r"#!.*\bphp", folder.text(file))]
    test = tool("pestphp/pest", "phpunit*", "pest") or tool("phpunit/phpunit", "phpunit*", "phpunit")
    test = test or tool("symfony/phpunit-bridge", "phpunit*", "simple-phpunit")
    return {
        "install": "composer install",
        "test": test,
        "one test": when(test, f"{test} --filter <name>"),
        "lint": tool(_SNIFFER, "*phpcs.xml*", "phpcs")
        or tool("laravel/pint", "composer.json", "pint --test")
        or tool("php-cs-fixer", ".php-cs-fixer*", "php-cs-fixer fix --dry-run"),
        "format": tool("laravel/pint", "composer.json", "pint")
        or tool("php-cs-fixer", ".php-cs-fixer*", "php-cs-fixer fix")
        or tool(_SNIFFER, "*phpcs.xml*", "phpcbf"),
        "type check": tool("stan", "phpstan*.neon*", "phpstan analyse") or tool("vimeo/psalm", "psalm.xml*", "psalm"),
        "run": when("artisan" in folder.files, "php artisan serve") or when(len(own) == 1, f"php {''.join(own)}"),
    }


def php_requirements(folder: Folder) -> list[Requirement]:
    wanted, file = section(folder.data("composer.json"), "require").get("php", ""), folder.place("composer.json")
    # Composer's ~8.1 allows 8.2, where npm's would not.
    own = Requirement("php", re.sub(r"~(?=\d+\.\d+(?![\d.]))", "^", str(wanted)), file)
    lock = folder.data("composer.lock", "json") if "composer.lock" in folder.files else {}
    lists = [one for key in ("packages", "packages-dev") if isinstance(one := lock.get(key), list)]
    floor = max((_lowest_php(section(one, "require").get("php")) for packages in lists for one in packages), default=[])
    locked = Requirement("php", f">={'.'.join(map(str, floor))}", folder.place("composer.lock"))
    return [*[locked] * (floor > _lowest_php(wanted)), own, Requirement("composer", "", file)]


def _lowest_php(wanted: object) -> list[int]:
    numbers = re.findall(r"(?<![<\d.])(?<!!=)(?<!< )(\d)(?:\.(\d+))?", str(wanted))
    return min(([int(major), int(minor or 0)] for major, minor in numbers), default=[])


def mix_aliases(folder: Folder) -> Iterator[Commands]:
    block = re.search(r"(?s)defp? aliases\b.*?\n  end|aliases: \[.*?\n      \]", folder.text("mix.exs"))
    found = re.findall(r'(?m)^\s+"?([\w.-]+)"?:\s+(\[[^\]]*\]|.*)', block[0].partition("[")[2]) if block else []
    bodies = {name: [f"mix {step}" for step in re.findall(r'"([^"]*)"', steps)] for name, steps in found}
    usual = mix_conventions(folder)
    items = plain(when("test" not in bodies, usual["test"]), usual["run"]) + named("mix", bodies)
    yield Commands("Elixir", "mix.exs", items, "mix", is_complete=False)


def mix_conventions(folder: Folder) -> dict[str, str]:
    text = folder.text("mix.exs")
    has_tests = "test" in folder.folder_names or "apps_path" in text
    return {
        "install": "mix deps.get",
        "test": when(has_tests, "mix test"),
        "one test": when(has_tests, "mix test <file>:<line>"),
        "lint": when("{:credo" in text, "mix credo"),
        "format": when(".formatter.exs" in folder.files, "mix format"),
        "type check": when("{:dialyxir" in text, "mix dialyzer"),
        "build": "mix compile",
        "database": when(
            re.search(r"\b(?:database|ecto_repos):", folder.text_of_all("config/config.exs", "config/test.exs")),
            database_in(folder, r"\{:(postgrex|myxql)\b", "mix.exs"),
        ),
        "run": when("{:phoenix," in text and folder.glob("lib/*/endpoint.ex"), "mix phx.server"),
    }


def mix_requirements(folder: Folder) -> list[Requirement]:
    found = re.search(r'(?:\belixir:|@elixir_requirement)\s*"([^"]+)"', folder.text("mix.exs"))
    return [Requirement("elixir", found[1] if found else "", folder.place("mix.exs"))]


RUBY = Reader("Ruby", STACKS["Ruby"], rake_tasks, ruby_conventions, ruby_requirements, sources=(".rb",))
PHP = Reader("PHP", STACKS["PHP"], composer_scripts, php_conventions, php_requirements, sources=(".php",))
ELIXIR = Reader("Elixir", STACKS["Elixir"], mix_aliases, mix_conventions, mix_requirements, sources=(".ex", ".exs"))
