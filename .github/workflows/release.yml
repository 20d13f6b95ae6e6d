# Designers have no Rust toolchain, so each version tag gets a program for each system.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-latest, name: windows-x86_64, program: chaselab.exe }
          - { runner: macos-latest, name: macos-arm64, program: chaselab }
          - { runner: ubuntu-22.04, name: linux-x86_64, program: chaselab }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable build --release --locked
      - run: target/release/${{ matrix.program }} check garden
      - name: Pack
        run: |
          mkdir chaselab
          cp -r target/release/${{ matrix.program }} README.md LICENSE docs screenshots chaselab
          if [ "$RUNNER_OS" = Windows ]; then
            7z a chaselab-${{ matrix.name }}.zip chaselab
          else
            tar czf chaselab-${{ matrix.name }}.tar.gz chaselab
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: chaselab-${{ matrix.name }}.*

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" chaselab-* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
