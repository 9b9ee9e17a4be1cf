# Model-labelled from each repository's guides, CI and manifests, before Perseus was run on it.
# Each value is a pattern of the acceptable answers. A question that a repository does not answer is left out.
python-gitlab/python-gitlab@00e38026:
  # tox makes the environments, so it is all that the guide installs.
  install: (python3? -m |uv )?(pip[3x]?|tool) install .*(tox|requirements-test\.txt).*
  test: (python3? -m |uvx )?(tox( run)?( -m unit| -e py(3\d*)?(,smoke)?| --skip-missing-interpreters false)?|pytest tests/unit/?)
  one test: (python3? -m |uvx )?(tox( run)? (-m unit|-e py(3\d*)?) -- |pytest ).*<.*
  lint: (python3? -m |uvx )?(tox( run)? (-m lint|-e (flake8|pylint|pre-commit)(,\S+)?)|flake8( \.)?|pylint gitlab/?|pre-commit run (-a|--all-files))
  format: (python3? -m |uvx )?(tox( run)? -e (black(,isort)?|isort,black)|black \.( && isort \.)?)
  type check: (python3? -m |uvx )?(tox( run)? -e mypy|mypy( \.)?)
  build: python3? -m build( -o dist/?| \.)?|uv build|pipx run build|tox( run)? -e twine-check
  run: (uv run )?(gitlab|python3? -m gitlab)( .*)?|tox( run)? -e venv -- gitlab.*
  versions: python.*3\.10
TypeStrong/typedoc@6d8c856b:
  install: pnpm (install|i)( --frozen-lockfile)?
  test: pnpm (run )?test(:full)?|(pnpm( exec)?|npx) hereby test(:full)?
  # Mocha's config names every test file, so a file as an argument only adds to them.
  one test: (pnpm (run )?test(:full)?|(pnpm( exec)?|npx) (hereby test|mocha .*))( --)? (-g|--grep|-f|--fgrep) .*<.*
  lint: pnpm (run )?lint|(pnpm( exec)?|npx) (hereby (es)?lint|eslint \.( --max-warnings 0)?)
  format: (pnpm( exec| dlx)?|p?npx) (dprint fmt|hereby format)
  # The top tsconfig.json has only references.
  type check: (pnpm( exec)?|npx) (tsc (-b|--build)|hereby build:types)
  build: pnpm (run )?build|(pnpm( exec)?|npx) hereby( build)?
  run: (node )?(\./)?(bin/typedoc|dist/cli\.js)( .*)?
  versions: node.*18
feedbin/feedbin@9bfc9f68:
  install: (bundle( install)?|(\./)?bin/setup)( && npm (install|ci))?( && (bundle exec |bin/)?(rake|rails) db:(setup|prepare))?|npm (install|ci)
  test: (RAILS_ENV=test )?(bundle exec |(\./)?bin/)(rails|rake) test(:all)?
  one test: (RAILS_ENV=test )?(bundle exec |(\./)?bin/)(rails|rake) test .*<.*
  lint: bundle exec standardrb|npm run lint|npx eslint app/javascript.*
  format: bundle exec standardrb --fix|npm run lint
  run: bundle exec foreman start|(\./)?bin/dev|(bundle exec |(\./)?bin/)rails s(erver)?
  # The README still says 3.4.
  versions: ruby.*4\.0
doctrine/migrations@a3af2318:
  install: composer (install|update)( --prefer-dist| --no-interaction| --no-progress| --ignore-platform-req=php\+)*
  test: (php )?(\./)?vendor/bin/phpunit( --coverage-clover=coverage\.xml)?|composer exec phpunit
  one test: (php )?(\./)?vendor/bin/phpunit .*<.*
  lint: (php )?(\./)?vendor/bin/phpcs|composer exec phpcs
  format: (php )?(\./)?vendor/bin/phpcbf|composer exec phpcbf
  type check: (php )?(\./)?vendor/bin/phpstan( analy[sz]e)?( -c phpstan\.neon\.dist)?
  # build-phar.sh is no answer for the build: it asks Composer for PHP 7.2, which the package does not allow.
  run: (php )?(\./)?bin/doctrine-migrations(\.php)?( .*)?
  versions: php.*8\.1
JSQLParser/JSqlParser@a5765f3f:
  test: (\./gradlew|gradle) (check|test)|mvn( -B| --batch-mode)?( clean)? (test|verify)
  one test: (\./gradlew|gradle) :?test --tests .*<.*|mvn (?=.*-Dtest=).*<.*
  lint: (\./gradlew|gradle)( check( -x test)?| spotlessCheck| checkstyle(Main|Test)| pmdMain| spotbugsMain)+|mvn( (spotless|checkstyle|pmd|spotbugs):check)+
  format: (\./gradlew|gradle) :?spotlessApply|mvn spotless:apply
  build: (\./gradlew|gradle) (build( -x test)?|assemble|jar)|mvn( -B| --batch-mode)?( clean)? (package|install|verify|compile)( -DskipTests)?
  # The library runs on 11, and the build needs 17.
  versions: java.*17
ThreeMammals/Ocelot@30c2e08e:
  install: (dotnet tool restore && )?dotnet restore( --locked-mode)? (\./)?Ocelot\.slnx( --locked-mode)?( && dotnet tool restore)?|dotnet tool restore
  # global.json chooses Microsoft.Testing.Platform, whose `dotnet test` takes a path only after an option.
  test: dotnet test .*(--solution (\./)?Ocelot\.slnx|--project (\./)?unit\S*).*|dotnet cake( --target=(Build|UnitTests|Tests))?
  one test: dotnet test (?=.*--(project|solution) )(?=.*--filter).*<.*
  build: dotnet build( --no-restore)? (\./)?Ocelot\.slnx( --no-restore| (-f|--framework) net10\.0)*|(dotnet tool restore && )?dotnet cake( --target=(Build|Compile))?
  versions: (dotnet|\.NET).*10
thechangelog/changelog.com@9c26349b:
  install: (just (deps|contribute|install && just deps)|mix deps\.get( && mix ecto\.setup)?)( && .*yarn.*)?|(cd assets && )?yarn( --cwd assets)? install( --frozen-lockfile)?
  test: just test|mix test
  one test: mix test .*<.*
  lint: mix credo( --strict)?
  format: mix format
  build: mix compile|just build-runtime-image
  run: just dev|(iex -S )?mix phx\.server
  versions: elixir.*1\.18
prometheus/alertmanager@68fb2d57:
  # ui/web.go embeds the built web client, which the plain make targets build first.
  install: go mod download|make (common-)?deps
  test: make test|(make ui-elm && )?go test( -race)? \./\.\.\.
  one test: go test (?=.*-run).*<.*|go test \./dispatch -run TestDispatcherRace -v|go test .*<.*
  lint: make lint
  format: make (common-)?format
  build: make build(-all)?
  run: (make build && )?(\./alertmanager|go run \./cmd/alertmanager) --config\.file[= ]\S+|goreman start
  versions: go.*1\.25
crate-ci/typos@3bc303c2:
  # Without `--workspace`, cargo takes only the command-line program.
  test: cargo (hack )?test( --each-feature)? (--workspace|--all)( --all-features| --locked)*
  one test: cargo test (?=.*(--workspace|--all |-p |--package )).*<.*
  lint: cargo clippy( --workspace| --all-features| --all-targets| --keep-going)*( -- -D warnings( --allow deprecated)?)?
  format: cargo fmt( --all)?
  build: cargo build( --workspace| --release| --locked)*
  run: cargo run( -p typos-cli| --bin typos)*( --( .*)?)?
  versions: rust.*1\.91
libarchive/libarchive@4fe6c584:
  # `configure` is not committed, and the folder `build` holds sources. Configuring may be part of the build.
  test: (cmake .* && )?(ctest( --output-on-failure)?( --test-dir \S+)?( --output-on-failure)?|cmake --build \S+ (-t|--target) test)|(.*configure && )?make (check|test)|(\./)?build/ci/build\.sh -a test
  one test: ctest .*-R .*<.*|\S*(libarchive|bsdtar)_test .*<.*
  build: (cmake .* && )?cmake --build \S+( -j| --parallel)?|(((/bin/)?sh |\./)?build/autogen\.sh|autoreconf -\w+) && \./configure && make|cmake \. && make|(\./)?build/ci/build\.sh( -a autogen -a configure)? -a build
  versions: (?i)cmake.*3\.17|autoconf.*2\.\d+
