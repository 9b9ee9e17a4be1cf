# Model-labelled from each repository's guides, CI and manifests, before Perseus was run on it.
# Each value is a pattern of the acceptable answers. A question that a repository does not answer is left out.
python-trio/trustme@0ab09d8f:
  # Either nox, which installs the rest, or both the package and what its tests need.
  install: (python3? -m |uv )?pip install (--upgrade |-U )?nox|(pipx|uv tool) install nox|(?=.* -r test-requirements\.(txt|in))(?=.* (-e )?"?\."?( |$)).*pip install .*
  test: (python3? -m |uvx )?nox (-s|--session|-e) test(-3\.\d+)?|(python3? -m |coverage run (--parallel-mode )?-m )?pytest( -W error| -ra| -s| tests/?)*
  one test: ((python3? -m |uvx )?nox (-s|--session|-e) test(-3\.\d+)? --|(python3? -m )?pytest) .*<.*
  # The session `lint` runs black, isort and mypy.
  lint: (python3? -m |uvx )?nox (-s|--session|-e) lint
  format: (python3? -m |uvx )?nox (-s|--session|-e) lint|black (\.|src(/trustme)? tests( noxfile\.py)?)( && isort --profile black .*)?
  type check: (python3? -m |uvx )?nox (-s|--session|-e) lint|(python3? -m )?mypy (\.|src(/trustme)?/?( tests)?( noxfile\.py)?)
  build: python3? -I?m build|uv build|hatch build|pipx run build
  run: (uv run )?(python3? -m )?trustme( .*)?
  versions: python.*3\.10
marshmallow-code/webargs@16a002d3:
  install: (python3? -m |uv )?pip install -e ["']?\.\[(dev|tests)(,\w+)*\]["']?( && .*pip install .*)?
  test: (python3? -m )?(pytest( tests/?)?|tox( -e ?py3\d+-marshmallow3)?)
  one test: (python3? -m )?(pytest|tox -e ?py3\d+-marshmallow3 --) .*<.*
  lint: (python3? -m )?tox -e ?lint|pre-commit run( ruff)? (-a|--all-files)|(uvx )?ruff check( \.)?
  format: (python3? -m )?tox -e ?lint|pre-commit run( ruff-format)? (-a|--all-files)|(uvx )?ruff format( \.)?
  type check: (python3? -m )?tox -e ?mypy|pre-commit run mypy (-a|--all-files)|mypy src(/|/webargs)?
  build: python3? -m build|uv build|flit build|pipx run build
  versions: python.*3\.9
muesli/duf@4636deb4:
  install: go mod download
  test: go test( -v| -race)*( \./\.\.\.| \.)?
  one test: go test (?=.*-run).*<.*
  lint: golangci-lint run( \./\.\.\.)?
  format: golangci-lint fmt( \./\.\.\.)?|(goimports|gofmt)( -l| -s)* -w \.|go fmt( \./\.\.\.)?
  # With `-tags mango`, the program only prints its manual page.
  build: go build( -v)?( \./\.\.\.| \.)?
  run: go run \.( .*)?|(go build && )?\./duf
  versions: go.*1\.23
imsnif/bandwhich@1899870c:
  # The feature `ui_test` is turned off on purpose.
  test: cargo test( --all-targets| --locked| --workspace)*
  one test: cargo test (?!.*(--all-features|ui_test|--lib)).*<.*
  lint: cargo clippy( --all-targets| --workspace)*( -- -D warnings)?
  format: cargo fmt( --all)?
  build: cargo build( --release| --locked| --verbose)*
  # The guide's words. It adds that the program may need root.
  run: (sudo )?cargo run( -- -i <.*>)?
  versions: rust.*1\.88
ankane/blazer@c3716ffe:
  # The tests need PostgreSQL. Those under test/adapters/ need a service each, and are not part of `rake test`.
  install: bundle( install)?
  test: bundle exec rake( test)?
  one test: bundle exec (rake test TEST(OPTS)?=|ruby -I ?(lib:)?test ).*<.*
  versions: ruby.*3\.3
spatie/laravel-backup@23701cf5:
  # Only CI has Pint, so a clone has no formatter or linter of its own.
  install: composer (install|update)( --prefer-stable| --prefer-dist| --no-interaction)*
  test: composer (run(-script)? )?test|(\./)?vendor/bin/pest( --compact)?
  one test: (composer (run(-script)? )?test --|(\./)?vendor/bin/pest) .*<.*
  type check: composer (run(-script)? )?analyse|(\./)?vendor/bin/phpstan( analy[sz]e)?( --error-format=github)?
  # composer.json and CI allow 8.3, and the README asks for 8.4.
  versions: php.*8\.[34]
