name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Keep the compiler's cache in the same place on both systems
        run: echo "CCACHE_DIR=$HOME/.cache/ccache" >>"$GITHUB_ENV"
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            build/test-models
          key: ${{ matrix.os }}-${{ github.sha }}
          restore-keys: ${{ matrix.os }}-
      # Ubuntu forbids unprivileged namespaces, which the assistant's sandbox needs.
      - name: Allow bubblewrap
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - run: ./dev package
      - run: KEEPSTONE_ARCHIVE=$(echo "$PWD"/build/package/*.tar.gz) ./dev test release
      - uses: actions/upload-artifact@v4
        with:
          name: keepstone-${{ runner.os }}-${{ runner.arch }}
          path: build/package/keepstone-*.tar.gz
          if-no-files-found: error
