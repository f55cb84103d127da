name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update
      # .ci/install gets most of the programs that the tests run from conda-forge.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      # .ci/install would otherwise leave the runner's versions of these programs in use.
      - run: type -ap helm kubectl kustomize | xargs --no-run-if-empty sudo rm -f
      # Chromium's sandbox needs user namespaces, which Ubuntu 24.04 restricts.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
