name: framegate nightly

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Slower times that are intended. Parts of case ids with commas between them, or * for all.
        type: string

permissions:
  contents: read

concurrency:
  group: framegate-nightly

jobs:
  measure:
    if: github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - run: npm ci
      - uses: ./
        with:
          command: night
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

  report:
    needs: measure
    if: always() && needs.measure.result != 'skipped'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      issues: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - run: npm ci
      - uses: ./
        with:
          command: night-report
          jobs: ${{ needs.measure.result }}

  # Replaces the repository's GitHub Pages site, so it waits for the variable FRAMEGATE_PAGES to be true.
  pages:
    needs: report
    if: always() && needs.report.result != 'skipped' && vars.FRAMEGATE_PAGES == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: framegate-report
      - run: cp report.html index.html
      - uses: actions/upload-pages-artifact@v4
        with:
          name: github-pages-${{ github.run_attempt }}
          path: .
      - uses: actions/deploy-pages@v4
        with:
          artifact_name: github-pages-${{ github.run_attempt }}
