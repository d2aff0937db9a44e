# What ./dev lint runs. It installs it into .toolchain/lint.
channels: [conda-forge]
dependencies:
  - clang-tools=22.1.0
  - clang=22.1.0
  - python=3.13
  - ruff
  - mypy
  - shellcheck
  - actionlint
