"""What well-known tools do. A cost says how far a command is from the everyday one for its purpose."""

import re
from typing import NamedTuple

NARROW = 2.5
"""The cost of covering only a part of the project."""


class Tool(NamedTuple):
    stack: str
    purpose: str
    pattern: str
    """Matches the start of a command's core; what is left are its arguments."""
    cost: float = 0
    needs: str = ""
    """A glob of a file that the folder must have, or `=` if its manifests must name the program."""
    selector: str = ""
    """The arguments that run one test."""


_GRADLE = r"gradle(?: -\S+| clean)*"
_VARIANT = r"\w*(?:Debug|Release|All|Unit)"
_BY_CLASS = "--tests <Class>"
_MAVEN = r"mvn(?: -\S+| clean)*"
_CARGO = r"cargo(?: \+\S+)?"
TOOLS = (
    Tool("Python", "install", r"uv sync"),
    Tool("Python", "install", r"(?:poetry|pdm|pipenv|rye) (?:install|sync)"),
    Tool("Python", "install", r"(?:uv )?pip install(?= (?:\S+ )*(?:-e|--editable|-r|--group) )", 0.5),
    Tool("Python", "test", r"py\.?test", needs="=", selector="<file>::<test>"),
    Tool("Python", "test", r"unittest(?: discover)?", 0.5, selector="<dotted.name>"),
    Tool("Python", "test", r"(?:python (?:\./)?)?manage\.py test", needs="manage.py", selector="<dotted.name>"),
    Tool("Python", "test", r"django(?:-admin)? test", 0.5, selector="<dotted.name>"),
    Tool("Python", "test", r"hatch test", selector="<file>::<test>"),
    Tool("Python", "test", r"tox(?: run)? -e ?(?:py(?:\d[\d.]*)?|3\.\d+)", 1.5, "="),
    Tool("Python", "test", r"(?:tox|nox)(?=$| -- )", 2, "="),
    Tool("Python", "format", r"ruff format|black", needs="="),
    Tool("Python", "format", r"hatch fmt"),
    Tool("Python", "lint", r"hatch fmt(?= --check)"),
    Tool("Python", "lint", r"ruff check", needs="="),
    Tool("Python", "lint", r"flake8|pylint", 0.5, "="),
    Tool("Python", "type check", r"mypy|(?:based)?pyright|(?:ty|pyrefly) check", needs="="),
    Tool("Python", "build", r"(?:uv|poetry|pdm|hatch|flit) build|build$", 1),
    Tool("Python", "build", r"maturin develop"),
    Tool("Python", "run", r"(?:python (?:\./)?)?manage\.py runserver", needs="manage.py"),
    Tool("Python", "run", r"uvicorn(?= .*:)|fastapi dev|streamlit run|flask(?: --\S+(?: [^-\s]\S*)?)* run", 1, "="),
    Tool("", "lint", r"(?:pre[-_]commit run|prek(?: run)?)(?=.* (?:-a|--all-files))", 1.5, ".pre-commit-config.yaml"),
    Tool("Node", "install", r"npm (?:ci|clean-install)|(?:npm|pnpm|bun) (?:install|i)|bun ci"),
    Tool("Node", "install", r"yarn install|yarn(?=$| --(?:frozen|immutable|pure|prefer|network))"),
    Tool("Node", "test", r"vitest(?: run)?|jest|mocha|ava|tap|borp", needs="=", selector="<file>"),
    Tool("Node", "test", r"(?:node|tsx)(?: --(?:import|loader|require) \S+| --\S+)* --test", selector="<file>"),
    Tool("Node", "test", r"bun test|vp test(?: run)?", selector="<file>"),
    Tool("Node", "test", r"(?:react-scripts|ng) test|karma start|uvu|jasmine", needs="="),
    Tool("Node", "test", r"playwright test", 4, "=", "<file>"),
    Tool("Node", "lint", r"eslint|oxlint|biome (?:lint|check|ci)|ultracite check|xo|standard|next lint", needs="="),
    Tool("Node", "format", r"prettier|oxfmt|biome format|ultracite fix|dprint (?:fmt|check)", needs="="),
    Tool("Node", "format", r"biome check(?=.* --write)", 0.5, "="),
    Tool("Node", "type check", r"(?:tsc|tsgo)(?=.* --noEmit)|vue-tsc|svelte-check|astro check", needs="tsconfig*"),
    Tool("Node", "build", r"(?:vite|next|nuxt|astro|ng) build|tsc(?!.* --noEmit)", 1, "="),
    Tool("Node", "build", r"tsup|tsdown|rollup|webpack|esbuild|unbuild", 1, "="),
    Tool("Deno", "install", r"deno install(?=$| --(?:frozen|allow-scripts))"),
    Tool("Deno", "test", r"deno test", selector="<file>"),
    Tool("Deno", "lint", r"deno lint"),
    Tool("Deno", "format", r"deno fmt"),
    Tool("Deno", "type check", r"deno check"),
    Tool("Rust", "install", r"cargo fetch"),
    Tool("Rust", "test", rf"{_CARGO} (?:test|nextest run)", selector="<name>"),
    Tool("Rust", "lint", rf"{_CARGO} clippy"),
    Tool("Rust", "format", rf"{_CARGO} fmt"),
    Tool("Rust", "type check", rf"{_CARGO} check"),
    Tool("Rust", "build", rf"{_CARGO} build"),
    Tool("Rust", "run", r"cargo run(?!.* --example)(?!.*xtask)"),
    Tool("Go", "install", r"go mod download"),
    Tool("Go", "test", r"go test|gotestsum", selector="./<package> -run <TestName>"),
    Tool("Go", "lint", r"golangci-lint run"),
    Tool("Go", "lint", r"go vet|staticcheck", 2),
    Tool("Go", "format", r"go fmt|golangci-lint fmt|(?:gofmt|gofumpt|goimports)(?=.* -w)"),
    Tool("Go", "build", r"go build"),
    Tool("Go", "run", r"go run(?= (?:\.|(?:\./)?main\.go)(?: |$))"),
    Tool("Go", "run", r"go run(?= \./cmd/(?!\S*(?:gen|tool|doc|test|release|bench|lint))[\w-]+(?: -|$))", 0.5),
    Tool("Java", "test", rf"{_GRADLE} test", selector=_BY_CLASS),
    Tool("Java", "test", rf"{_GRADLE} (?:test{_VARIANT}|\w*[uU]nitTest|jvmTest|allTests)", 1, selector=_BY_CLASS),
    Tool("Java", "test", rf"{_GRADLE} test(?!Class|Fixt|{_VARIANT}|\w*UnitTest)[A-Z]\w*", 4, selector=_BY_CLASS),
    Tool("Java", "test", rf"{_GRADLE} (?::?[\w-]+:)+(?:test(?:[A-Z]\w*)?|jvmTest)", NARROW, selector=_BY_CLASS),
    Tool("Java", "test", rf"{_GRADLE} check", 1.5),
    Tool("Java", "lint", rf"{_GRADLE} (?:(?:spotless|ktlint|ktfmt)Check|detekt|checkstyleMain|lintKotlin)"),
    Tool("Java", "lint", rf"{_GRADLE} lint(?:\w*Debug)?"),
    Tool("Java", "format", rf"{_GRADLE} (?:spotlessApply|(?:ktlint|ktfmt)Format|format(?:Kotlin)?)"),
    Tool("Java", "build", rf"{_GRADLE} (?:build|(?::?app:)?assemble(?:\w*Debug)?)"),
    Tool("Java", "run", rf"{_GRADLE} (?::?(?!\S*(?:sample|example|demo|bench))[\w-]+:)?(?:run|bootRun|quarkusDev)"),
    Tool("Java", "test", rf"{_MAVEN} test", selector="-Dtest=<Class>"),
    Tool("Java", "test", rf"{_MAVEN} verify", 1.5),
    Tool("Java", "build", rf"{_MAVEN} (?:package|install|compile)"),
    Tool("Java", "build", rf"{_MAVEN} verify", 1.5),
    Tool("Java", "lint", rf"{_MAVEN} (?:checkstyle|spotless|pmd|spotbugs):check"),
    Tool("Java", "format", rf"{_MAVEN} (?:(?:spotless|spring-javaformat):apply|(?:fmt|formatter):format)"),
    Tool("Java", "run", rf"{_MAVEN} (?:spring-boot:run|quarkus:dev|jetty:run)"),
    Tool(".NET", "install", r"dotnet restore"),
    Tool(".NET", "test", r"dotnet test", selector="--filter <Name>"),
    Tool(".NET", "format", r"dotnet format|(?:dotnet )?csharpier(?: format)?(?! check)"),
    Tool(".NET", "lint", r"(?:dotnet )?csharpier check"),
    Tool(".NET", "build", r"dotnet build"),
    Tool(".NET", "run", r"dotnet (?:watch )?run"),
    Tool("Ruby", "install", r"bundle install|bundle$"),
    Tool("Ruby", "test", r"rspec", needs="=", selector="<file>:<line>"),
    Tool("Ruby", "test", r"rails (?:test|t)", needs="bin/rails", selector="<file>:<line>"),
    Tool("Ruby", "test", r"rake (?:test|spec)", 0.5, "Rakefile"),
    Tool("Ruby", "test", r"rake$", 1.25, "Rakefile"),
    Tool("Ruby", "format", r"rubocop(?=.* (?:-[aA]|--auto-?correct))|standardrb(?=.* --fix)", needs="="),
    Tool("Ruby", "lint", r"(?:rubocop|standardrb)(?!.* (?:-[aA]|--auto|--fix))", needs="="),
    Tool("Ruby", "lint", r"rake rubocop", 0.5, "Rakefile"),
    Tool("Ruby", "type check", r"srb tc|steep check"),
    Tool("Ruby", "run", r"rails (?:server|s)", needs="bin/rails"),
    Tool("Ruby", "run", r"foreman start", 0.5, "Procfile*"),
    Tool("PHP", "install", r"composer install"),
    Tool("PHP", "test", r"(?:simple-)?phpunit|pest|paratest", needs="=", selector="--filter <name>"),
    Tool("PHP", "test", r"php artisan test", needs="artisan", selector="--filter <name>"),
    Tool("PHP", "lint", r"phpcs|mago lint", needs="="),
    Tool("PHP", "lint", r"php-cs-fixer check", 1, "="),
    Tool("PHP", "format", r"php-cs-fixer fix|pint|phpcbf|mago (?:fmt|format)|ecs(?=.* --fix)", needs="="),
    Tool("PHP", "type check", r"phpstan(?: analy[sz]e)?|psalm", needs="="),
    Tool("PHP", "run", r"php -S [\w.]+:\d+(?: -t \S+)?", 1, "index.php"),
    Tool("PHP", "run", r"php -S [\w.]+:\d+ -t (?:\./)?public/?", 1, "public/index.php"),
    Tool("PHP", "run", r"php artisan serve", needs="artisan"),
    Tool("Elixir", "install", r"mix deps\.get"),
    Tool("Elixir", "test", r"mix test", selector="<file>:<line>"),
    Tool("Elixir", "test", r"mix coveralls(?:\.\w+)?", 5),
    Tool("Elixir", "lint", r"mix credo"),
    Tool("Elixir", "format", r"mix format"),
    Tool("Elixir", "type check", r"mix dialyzer"),
    Tool("Elixir", "build", r"mix compile"),
    Tool("Elixir", "run", r"mix phx\.server", needs="lib/*/endpoint.ex"),
    Tool("Swift", "install", r"swift package resolve"),
    Tool("Swift", "test", r"swift test", selector="--filter <Name>"),
    Tool("Swift", "lint", r"swiftlint|swift[ -]format lint"),
    Tool("Swift", "format", r"swiftformat|swift[ -]format(?=.* (?:-i|--in-place))"),
    Tool("Swift", "build", r"swift build"),
    Tool("Dart", "install", r"(?:flutter|dart) pub get|melos (?:bootstrap|bs)"),
    Tool("Dart", "test", r"(?:flutter|dart) test", needs="test/*", selector="<file>"),
    Tool("Dart", "lint", r"(?:flutter|dart) analyze"),
    Tool("Dart", "type check", r"(?:flutter|dart) analyze"),
    Tool("Dart", "format", r"dart format"),
    Tool("Dart", "build", r"flutter build (?:apk|web|linux)", 1, "lib/main.dart"),
    Tool("Dart", "run", r"flutter run", needs="lib/main.dart"),
    Tool("C/C++", "install", r"git submodule update(?=.* --init)", needs=".gitmodules"),
    Tool("C/C++", "test", r"ctest(?=.* --(?:test-dir|preset))", selector="-R <name>"),
    Tool("C/C++", "test", r"meson test(?=.* -C)", selector="<name>"),
    Tool("C/C++", "test", r"make check", needs="Makefile.am"),
    Tool("", "test", r"bazel(?:isk)? test (?://)?\.\.\.", needs="*.bazel"),
    Tool("", "build", r"bazel(?:isk)? build (?://)?\.\.\.", needs="*.bazel"),
    Tool("Docker", "run", r"docker[ -]compose (?:up|watch)", 3),
)  # fmt: skip

STARTS_A_SERVER = r"(?:runserver|artisan serve|rails server|phx\.server|bootRun|spring-boot:run|quarkus:dev)$"
RELEASES = re.compile(
    r"\b(?:npm|pnpm|yarn|bun|cargo|poetry|uv|pdm|hatch|flit|changeset|lerna|twine|gem|docker|git|helm|nuget|deno|jsr|"
    r"pub|vsce|gradlew?|mvnw?|wrangler|firebase|vercel|fly|flyctl|netlify|serverless|sls|cdk|sam|kamal)"
    r"(?: -\S+| clean)* (?:publish|push|upload|deploy)|\bgh release|goreleaser(?! (?:check|build))(?!.*--snapshot)|"
    r"(?:kubectl|terraform) apply|--push\b|gh-deploy|semantic-release|vercel --prod|aws s3 (?:sync|cp)"
)


def tools_of(core: str) -> list[tuple[Tool, str]]:
    """Each row that a command matches, with its arguments."""
    start = re.match(r"[a-z]{2}", core)
    rows = (tool for tool in TOOLS if start and start[0] in tool.pattern)
    return [
        (tool, core[found.end() :].strip()) for tool in rows if (found := re.match(rf"(?:{tool.pattern})(?= |$)", core))
    ]
