name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, name: linux_amd64}
          - {runner: ubuntu-24.04-arm, name: linux_arm64}
          - {runner: macos-26-intel, name: darwin_amd64}
          - {runner: macos-26, name: darwin_arm64}
          - {runner: windows-2025, name: windows_amd64, suffix: .exe}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      # The binstall metadata in Cargo.toml and .ci/action/install ask for these names.
      BINARY: bundlesmith_${{ matrix.name }}${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update
      - run: .ci/dist
      - run: cp "target/released/bundlesmith${{ matrix.suffix }}" "$BINARY"
      - if: runner.os == 'Linux'
        run: .ci/check-static-pie "$BINARY"
      - name: Try the binary
        run: |
          "./$BINARY" version | grep -F "\"$GITHUB_REF_NAME\""
          "./$BINARY" generate bundle --input-dir testdata/widget-operator --package widget-operator --version 0.1.0
          "./$BINARY" bundle validate ./bundle
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: ${{ env.BINARY }}
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum bundlesmith_* > checksums.txt
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes bundlesmith_* checksums.txt
        env:
          GH_TOKEN: ${{ github.token }}
