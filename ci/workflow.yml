name: cm-guard

on:
  schedule:
    # Off the hour, when GitHub is likeliest to delay or drop a run.
    - cron: "23 4 * * *"
  workflow_dispatch:
  pull_request:
  merge_group: # A merge queue waits for a required check of its own.

permissions: {}

concurrency:
  group: cm-guard-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  nightly:
    name: Check the notes
    if: github.event_name != 'pull_request' && github.event_name != 'merge_group'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      actions: read # to learn where the last nightly run stopped
      issues: write # for the tracking issue
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      # STEPS

  pull-request:
    name: Check what this breaks in the notes
    if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      # STEPS
