# Model-labelled from each repository's guides, CI and manifests, before Perseus was run on it.
# Each value is a pattern of the acceptable answers. A question that a repository does not answer is left out.
django-wiki/django-wiki@0861f3d1:
  install: (.*install .*hatch.* && )?(python3? -m )?hatch env create|(python3? -m )?(pipx?|uv tool) install .*hatch.*
  test: (python3? -m )?hatch run (test(:all)?|pytest)
  one test: (python3? -m )?hatch run (test|pytest) .*<.*
  lint: (python3? -m )?hatch run ((test:)?lint|ruff check .*|pre-commit run (-a|--all-files))
  format: (python3? -m )?hatch run (format|ruff format.*)
  build: hatch build|python3? -m build|uv build|pipx run build
  run: hatch run (python3? )?(\./)?(testproject/)?manage\.py runserver
  versions: python.*3\.9
mswjs/data@68330229:
  install: pnpm (install|i)( --frozen-lockfile)?( && pnpm exec playwright install.*)?
  test: pnpm (run )?test:node( --run| run)?( && pnpm (run )?test:browser)?|(pnpm( exec)?|npx) vitest( run)?
  one test: (pnpm (run )?test:node|(pnpm( exec)?|npx) vitest) .*<.*
  lint: pnpm (run )?lint|(pnpm( exec)?|npx) publint
  format: (pnpm( exec)?|npx) prettier (--write \.|\. --write|-w \.)
  # The top tsconfig.json has no options of its own, only references.
  type check: (pnpm( exec)?|npx) (tsc( --noEmit)? (-b|--build|(-p|--project) tsconfig\.(src|test)\.json)( --noEmit)?|vitest( run)? --typecheck.*)
  build: pnpm (run )?build
  versions: node.*24
flyerhzm/bullet@ecd16a22:
  # The plain Gemfile takes Rails from its main branch. CI uses one Gemfile for each release of Rails.
  install: (BUNDLE_GEMFILE=Gemfile\.rails-\S+ )?bundle( install)?
  test: (BUNDLE_GEMFILE=Gemfile\.rails-\S+ )?bundle exec (rake( spec)?|rspec( spec)?)|(\./|bash |sh )test\.sh
  one test: (BUNDLE_GEMFILE=Gemfile\.rails-\S+ )?bundle exec (rspec |rake( spec)? SPEC=).*<.*
  build: (bundle exec )?rake build|gem build( bullet\.gemspec)?
  versions: ruby.*(2\.7|3\.2)
Respect/Validation@b885ab89:
  # `composer phpunit` and `composer pest` each run one of the two suites.
  install: composer install( --prefer-dist| --no-interaction| --no-progress)*
  test: composer (run(-script)? )?(qa|phpunit( && composer (run(-script)? )?pest)?)|(\./)?vendor/bin/pest( --compact)?
  one test: (composer (run(-script)? )?(phpunit|pest)( --)?|(\./)?vendor/bin/(pest|phpunit)) .*<.*
  lint: composer (run(-script)? )?(phpcs|qa)|(\./)?vendor/bin/phpcs
  format: (\./)?vendor/bin/phpcbf|composer exec phpcbf
  type check: composer (run(-script)? )?phpstan|(\./)?vendor/bin/phpstan( analy[sz]e)?
  versions: php.*8\.5
jknack/handlebars.java@c17ae247:
  install: (git submodule update --init --recursive && )?mvn( clean)? install( -DskipTests| -B| -q| --batch-mode| --no-transfer-progress)*|git submodule update --init --recursive
  test: mvn( -B)?( clean)? (test|package|verify|install)( -B| --batch-mode| --no-transfer-progress)*
  one test: mvn (?=.*-Dtest=)(?=.*(-pl |failIfNoSpecifiedTests=false)).*<.*
  format: mvn spotless:apply|(\./|sh |bash )?src/etc/formatter\.sh
  build: mvn( -B)?( clean)? (package|install|verify|compile)( -DskipTests| -B| --batch-mode| --no-transfer-progress)*
  versions: java.*17
bchavez/Bogus@bf9856ff:
  # The README asks for Windows, but build.sh and the tests' project provide for other systems.
  install: (git submodule update --init --recursive && )?(dotnet tool restore && )?(dotnet restore Source(/Bogus\.sln)?|(\./)?build(\.sh|\.cmd)? restore)( && dotnet tool restore)?
  test: dotnet test Source(/Bogus\.sln|/Bogus\.Tests(/Bogus\.Tests\.csproj)?)?( (-f|--framework) net9\.0)?|((\./)?build(\.sh|\.cmd)?|dotnet nuke) [tT]est
  one test: dotnet test Source.* --filter .*<.*
  build: dotnet build Source(/Bogus\.sln|/Bogus(/Bogus\.csproj)?)?|((\./)?build(\.sh|\.cmd)?|dotnet nuke) [cC]ompile
  versions: (dotnet|\.NET).*10\.0
dashbitco/broadway@d3a668c8:
  install: mix deps\.get( --check-locked)?|mix do deps\.get( --check-locked)?, deps\.compile
  test: mix test
  one test: mix test .*<.*
  format: mix format
  build: mix compile( --warnings-as-errors)?
  # mix.exs allows 1.7, and CI starts at 1.12.
  versions: elixir.*1\.(7|12)
owenthereal/upterm@a0236584:
  install: go mod download
  # The tests under internal/e2e need tmux and a server, and `make test` leaves them out.
  test: make test|go test( -race| -v)* \./\.\.\.
  one test: go test (?=.*-run).*<.*|make test GO_TEST_FLAGS=.*<.*
  lint: make vet|golangci-lint run( \./\.\.\.)?|go vet \./\.\.\.
  format: gofmt( -l| -s)* -w \.|go fmt \./\.\.\.
  build: make build|go build \./(cmd/)?\.\.\.
  run: go run \./cmd/uptermd?( .*)?
  versions: go.*1\.26
ducaale/xh@8a78dc66:
  # The feature `http3` compiles only with `--cfg reqwest_unstable`.
  test: cargo test( --locked| --features[= ]native-tls)*
  one test: cargo test (?!.*(--all-features|http3|--lib)).*<.*
  lint: cargo clippy( --tests| --all-targets)*( -- -D warnings( -A unknown-lints)?)?
  format: cargo fmt( --all)?
  build: cargo build( --release| --locked)*
  run: cargo run( --( .*)?)?
  versions: rust.*1\.85
marzer/tomlplusplus@1e8829b7:
  # The tests are built only with `-Ddevel=true` or `-Dbuild_tests=true`. Setting up may be part of the build.
  test: (meson setup .*-D(devel|build_tests)=true.* && )?(meson test -C build\S*( --verbose)?|ninja -C build\S* test|cd build-debug && ninja && ninja test.*)
  one test: meson test -C build\S* .*<.*|(\./)?build\S*/tests/tomlplusplus_tests .*<.*
  format: .*clang-format .*-i.*
  build: (meson setup .*-D(devel|build_tests)=true.* && )?(meson compile|ninja) -C build\S*
  versions: (?i)meson.*0\.61|(gcc|clang)\D*8|c\+\+ ?17
