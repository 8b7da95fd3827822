name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a Linux build needs a C library at least as new as its builder's.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Windows'
        run: choco install nsis poppler --no-progress
      - if: runner.os == 'macOS'
        run: brew install poppler
      - run: python packaging/dev.py test
      - if: ${{ !cancelled() }}
        run: python packaging/dev.py wheel
      - if: ${{ !cancelled() }}
        run: python packaging/dev.py build
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: gritkeeper-${{ runner.os }}
          path: dist/*
          if-no-files-found: error
