name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 1 * *" # monthly, because the libraries move even when the course does not

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    container:
      image: python:${{ matrix.python }} # Debian, because Ubuntu's chromium is a snap
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
