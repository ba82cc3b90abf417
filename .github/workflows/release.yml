# A tag such as v0.2.0 builds an archive for each platform, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older C library than the runner's gives a program that starts on more distributions.
          - runner: ubuntu-24.04
            container: rust:1-bookworm
            platform: linux
            target: x86_64-unknown-linux-gnu
            program: fuzzyforge
          - { runner: windows-latest, platform: windows, target: x86_64-pc-windows-msvc, program: fuzzyforge.exe }
          - { runner: macos-latest, platform: macos, target: aarch64-apple-darwin, program: fuzzyforge }
          - { runner: macos-latest, platform: macos, target: x86_64-apple-darwin, program: fuzzyforge }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/${{ matrix.program }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable && rustup default stable && rustup target add "$TARGET"
      - name: Give the program its icon
        if: matrix.platform == 'windows'
        run: |
          llvm-rc -fo assets/icon.res assets/icon.rc
          echo "LINK_ICON=-Clink-arg=assets/icon.res" >>"$GITHUB_ENV"
      # A shell does not wait for a window program, so scripts need one that has a console.
      - name: Build the command line alone
        if: matrix.platform == 'windows'
        run: |
          cargo build --locked --release --target "$TARGET" --no-default-features --features cli
          mv "$PROGRAM" target/fuzzyforge-cli.exe
          target/fuzzyforge-cli.exe check presets/turret/FireControl.json
          echo "CONSOLE_PROGRAM=target/fuzzyforge-cli.exe" >>"$GITHUB_ENV"
      - run: cargo rustc --locked --release --target "$TARGET" --bin fuzzyforge -- ${LINK_ICON:+"$LINK_ICON"}
      - run: '"$PROGRAM" check presets/turret/FireControl.json'
      - run: >-
          bash .ci/package ${{ matrix.platform }} "$PROGRAM" "fuzzyforge-${GITHUB_REF_NAME//\//-}-$TARGET"
          ${CONSOLE_PROGRAM:+"$CONSOLE_PROGRAM"}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: fuzzyforge-*

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" fuzzyforge-* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
