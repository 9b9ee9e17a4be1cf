# Model-labelled from each repository's guides, CI and manifests, before Perseus was run on it.
# Each value is a pattern of the acceptable answers. A question that a repository does not answer is left out.
jazzband/django-silk@e015b288:
  # The tests need both the package and requirements.txt, and run in project/.
  install: (python3? -m )?pip install(?=.* -r requirements\.txt)(?=.* -e "?\.) .*
  test: (cd project && )?(DB_\w+=\S+ )*(python3? manage\.py test|(python3? -m )?pytest)|tox( -v| -e \S+-sqlite3)?
  one test: (cd project && )?(DB_\w+=\S+ )*(python3? manage\.py test|(python3? -m )?pytest) .*<.*
  lint: pre-commit run( flake8)? (-a|--all-files)|flake8( \.| silk)?
  format: pre-commit run( autopep8| isort)? (-a|--all-files)|autopep8 .*(-r|--recursive).*
  build: python3? -m build|uv build
  run: (cd project && )?(DB_\w+=\S+ )*python3? (project/)?manage\.py runserver
  versions: python.*3\.10
borgmatic-collective/borgmatic@5f0786ef:
  install: uv tool install (--editable|-e) \.|(uv )?pip install(?=.* -r test_requirements\.txt)(?=.* -e \.) .*
  test: tox( -e (test|py3\d+))?|pytest
  # Without --no-cov, a part of the tests fails the demand for full coverage.
  one test: (tox -e (test|py3\d+) --|pytest)(?=.* --no-cov) .*<.*
  lint: tox -e lint(-fix)?|(uvx )?ruff check( \.)?
  format: tox -e format|(uvx )?ruff format( \.)?
  build: uv build|python3? -m build
  run: (uv run )?borgmatic( .*)?
  versions: python.*3\.(9|10)
vercel/swr@7173e55b:
  install: (corepack )?pnpm (install|i)( --frozen-lockfile)?
  test: pnpm (run )?test|pnpm (exec )?jest
  one test: pnpm (run test|test|(exec )?jest) .*<.*
  lint: pnpm (run )?(lint|run-all-checks)
  format: pnpm (run )?format
  type check: pnpm (run )?(types:check|run-all-checks)
  build: pnpm (run )?build
  versions: node.*24|pnpm.*10
gotify/server@d543a8aa:
  install: go mod download
  test: make test(-coverage)?
  one test: go test (?=.*-run).*<.*
  lint: make check(-go)?|golangci-lint run( \./\.\.\.| --timeout=5m)?
  format: make format|golangci-lint fmt
  # The server embeds ui/build, which is not committed. `make build` is the release for seven systems.
  build: make build-js && go build.*
  run: make build-js && go run (\.|app\.go)( serve)?
  versions: go.*1\.2[56]
svenstaro/miniserve@4dab4829:
  test: cargo test( --locked)?( -- --test-threads[ =]1)?
  one test: cargo test .*<.*
  lint: cargo clippy( --all-targets)?( -- -D warnings)?
  format: cargo fmt( --all)?
  build: cargo build( --release| --locked)*|make( local)?
  run: cargo run( .*)?|make run( ARGS=.*)?
  # CI uses stable. The code has let chains, which 1.88 brought.
  versions: rust.*(stable|1\.88)
rubycdp/ferrum@29590176:
  install: bundle( install)?
  test: (bundle exec |bin/)(rake( test)?|rspec)
  one test: (bundle exec |bin/)rspec .*<.*
  lint: bundle exec rubocop( --parallel)?
  versions: ruby.*3\.1
shaarli/Shaarli@cff8aad7:
  install: make composer_dependencies_dev|composer install( --prefer-dist| --no-interaction)*
  test: make (test|all_tests)
  # phpunit.xml names no bootstrap file, and only that file loads the tests' base class.
  one test: (\./)?vendor/bin/phpunit(?=.* --bootstrap tests/bootstrap\.php) .*(<|--group).*
  lint: make code_sniffer(_full)?|(\./)?vendor/bin/phpcs
  build: make build_frontend|yarn(pkg)? (run )?build
  run: .*docker run .*shaarli:dev|php -S \S+
  # composer.json allows 7.4, but the lock file, CI and the manual need 8.1.
  versions: php.*8\.[12]
datafaker-net/datafaker@d315482b:
  test: (\./mvnw|mvn) (clean )?(test( -PnoGpg)?|(?=.*-PnoGpg)(.* )?verify.*)
  one test: (\./mvnw|mvn) .*-Dtest=.*
  lint: (\./mvnw|mvn) spotless:check
  format: (\./mvnw|mvn) spotless:apply
  # From `verify` on, Maven signs with the publisher's key unless it gets -PnoGpg.
  build: (\./mvnw|mvn) ((.* )?(package|compile)( .*)?|(?=.*(-PnoGpg|-Dgpg\.skip))(.* )?(install|verify)( .*)?)
  versions: (java|jdk).*17
FluentValidation/FluentValidation@ea299fe5:
  test: dotnet test( FluentValidation\.sln| src/FluentValidation\.Tests(/\S*)?)?( (-c|-f|--framework) \S+)*|(\./build\.sh|(pwsh )?\./build\.ps1)
  one test: dotnet test .*--filter.*
  build: dotnet build( FluentValidation\.sln)?( -c \w+)?|(\./build\.sh|(pwsh )?\./build\.ps1)( -t(argets)? compile)?
  versions: (dotnet|\.NET).*10
elixir-tesla/tesla@556014d1:
  install: mix deps\.get
  test: mix test
  one test: mix test .*<.*
  format: mix format
  type check: mix dialyzer( --format \w+)?
  build: mix compile( --warnings-as-errors)?
  versions: elixir.*1\.(14|17|19)
