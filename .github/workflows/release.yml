# Builds the binaries for a tag such as v0.2.0, and attaches them to a draft release. It has not been run yet.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, as a binary needs a glibc as new as its builder's.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          cargo +stable install --locked --path . --target "$TARGET" --root "$RUNNER_TEMP/installed"
      - name: Bake a template with it
        working-directory: ${{ runner.temp }}
        run: |
          installed/bin/vfxbake init trial
          installed/bin/vfxbake bake trial --strict --backend cpu
      - name: Pack
        run: |
          name="vfxbake-$TARGET"
          mkdir "$name" dist
          cp -R "$RUNNER_TEMP"/installed/bin/* README.md LICENSE docs "$name"
          if [[ $RUNNER_OS == Windows ]]; then 7z a "dist/$name.zip" "$name"; else tar -czf "dist/$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum vfxbake-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes vfxbake-* SHA256SUMS
