name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  tests:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    permissions:
      contents: read
    env:
      BIN: ${{ matrix.os == 'windows-latest' && 'Scripts' || 'bin' }}
    defaults:
      run:
        shell: bash # On Windows this is Git Bash, which puts `sh` on the tests' PATH.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # The tests of an upgrade run the released commit.
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: ${{ matrix.python }}
      - name: Install
        run: |
          python -m venv .venv
          ".venv/$BIN/pip" install --quiet --editable '.[test]'
      - name: Test
        run: |
          ".venv/$BIN/pytest" --quiet --numprocesses auto
