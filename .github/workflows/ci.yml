name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      # Lets xtask install prebuilt tools instead of compiling them.
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/highwater
          key: tools-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'crates/xtask/src/tools/**') }}
          restore-keys: tools-${{ runner.os }}-
      - run: .ci/run

  # The Action as a user has it, on a repository that can lose records.
  action:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - id: shop
        uses: ./
        continue-on-error: true
        with:
          path: tests/config-samples/shop
          sarif-file: shop.sarif
      - run: test "$CODE" = 1 && test -s shop.sarif
        env:
          CODE: ${{ steps.shop.outputs.exit-code }}
