name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - run: .ci/run

  workflows:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - run: npm ci
      - name: Install actionlint and shellcheck
        run: |
          "$CONDA/bin/conda" create --yes --prefix "$RUNNER_TEMP/lint" --override-channels --channel conda-forge actionlint shellcheck
          echo "$RUNNER_TEMP/lint/bin" >> "$GITHUB_PATH"
      - run: node dist/ci/lint-workflows.js
