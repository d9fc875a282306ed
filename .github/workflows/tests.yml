name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    name: Linux, with every check
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: python:3.11-bookworm
      options: --init --cap-add NET_ADMIN --cap-add SYS_ADMIN --security-opt apparmor=unconfined --shm-size 1g
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory '*'
      - run: YOMI_WALKS=1 .ci/run

  others:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, macos-15-intel]
    env:
      YOMI_REQUIRE_BROWSER: "1"
      # For the tests' own files. tests/yomi/test_platforms.py runs yomi without it.
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install ".[test]"
      - run: python -m playwright install chromium
      - run: python -m pytest -n 2
