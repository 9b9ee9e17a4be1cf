# Model-labelled from each repository's guides, CI and manifests, before Perseus was run on it.
# Each value is a pattern of the acceptable answers. A question that a repository does not answer is left out.
dbcli/pgcli@5900a081:
  install: uv sync --all-extras|uv pip install (-e|--editable) "?\.(\[dev\])?"?|uv pip install "\.\[dev\]"
  test: (uv run )?(pytest|tox( -e py)?)
  one test: (uv run )?pytest .*(<|\.py).*
  lint: (uv run )?(tox -e style|ruff check.*|pre-commit run.*)
  format: (uv run )?(ruff format( \.)?|pre-commit run.*)
  build: uv build
  run: (uv run )?pgcli.*
  versions: python.*3\.10
agronholm/anyio@660a06d5:
  install: pip install --group test -e \.
  test: pytest|tox
  one test: (pytest|tox.* --) .*(<|\.py).*
  lint: pre-commit run (-a|--all-files)
  format: pre-commit run (-a|--all-files|ruff-format.*)
  type check: pre-commit run (-a|--all-files|mypy.*)
  versions: python.*3\.10
changesets/changesets@5322174b:
  install: pnpm install.*
  test: pnpm (run )?test( run)?
  one test: pnpm (run )?(test|(exec )?vitest)( run)? .*<.*
  lint: pnpm (run )?lint
  format: pnpm (run )?format:fix
  type check: pnpm (run )?types:check
  build: pnpm (run )?build
  versions: node.*(22|24)
binwiederhier/ntfy@81a486ad:
  install: make (build-deps-ubuntu|cli-deps.*)|go mod download
  test: make (test|check)
  one test: go test \S+ -run .*
  lint: make (lint|check|vet)
  format: make fmt
  build: make (build|cli-linux-amd64|cli-linux-server)
  run: .*go run main\.go serve
  versions: go.*1\.24
orhun/git-cliff@5963160d:
  test: cargo test( --workspace)?
  one test: cargo test .*<.*
  lint: cargo clippy --tests.*
  format: cargo \+nightly fmt --all
  build: cargo build
  run: cargo run.*
  versions: rust.*(1\.87|stable|nightly)
doorkeeper-gem/doorkeeper@d0cd44a7:
  install: bundle install
  test: bundle exec (rake spec|rspec)
  one test: bundle exec rspec .*(<|\.rb).*
  lint: bundle exec rubocop
  run: bundle exec rake doorkeeper:server
  versions: ruby.*2\.7
thephpleague/commonmark@8c812a3c:
  install: composer (install|update).*
  test: composer (run )?(test|phpunit)
  one test: (composer (run )?phpunit --|(\./)?vendor/bin/phpunit) .*<.*
  lint: composer (run )?phpcs|vendor/bin/phpcs
  format: composer (run )?phpcbf|vendor/bin/phpcbf
  type check: composer (run )?(phpstan|psalm)|vendor/bin/phpstan analyse.*
  versions: php.*7\.4
jdbi/jdbi@5dff7084d:
  test: make (tests|run-tests)
  one test: \./mvnw .*-Dtest=.*
  build: make install(-notests|-fast)?
  versions: (java|jdk).*25
nsubstitute/NSubstitute@05109e8d:
  install: dotnet restore.*
  test: dotnet test( \S+\.slnx)? (-f|--framework) net(8|9|10)\.0.*
  one test: dotnet test .*(-f|--framework) net(8|9|10)\.0.*--filter.*
  format: dotnet format( \S+\.slnx)?
  build: dotnet build( \S+\.slnx)?
  versions: (dotnet|\.NET).*10
jarro2783/cxxopts@a3a21b3:
  test: ctest --test-dir build.*|meson test -C \w+
  one test: ctest --test-dir build.* -R .*
  build: cmake .*-B build.*cmake --build build.*|meson setup.*
  versions: cmake.*3\.5
