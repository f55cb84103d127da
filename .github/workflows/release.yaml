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
          - {runner: ubuntu-22.04, name: linux_amd64}
          - {runner: ubuntu-22.04-arm, name: linux_arm64}
          - {runner: macos-15-intel, name: darwin_amd64}
          - {runner: macos-15, name: darwin_arm64}
          - {runner: windows-2025, name: windows_amd64, suffix: .exe}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      BINARY: bundlesmith_${{ matrix.name }}${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo build --profile dist --locked
      - run: cp "target/dist/bundlesmith${{ matrix.suffix }}" "$BINARY"
      - name: Try the binary
        run: |
          "./$BINARY" version | grep -F "\"$GITHUB_REF_NAME\""
          "./$BINARY" generate bundle --input-dir testdata/widget-operator --package widget-operator --version 0.1.0
          "./$BINARY" bundle validate ./bundle
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ env.BINARY }}

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum bundlesmith_* > checksums.txt
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes bundlesmith_* checksums.txt
        env:
          GH_TOKEN: ${{ github.token }}
