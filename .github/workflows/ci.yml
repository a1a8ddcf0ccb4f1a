name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Test on ${{ matrix.os }} with Godot ${{ matrix.godot }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
        # The oldest and the newest that are supported.
        godot: ["4.5", "4.7.2"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      GOAP_GODOT_VERSION: ${{ matrix.godot }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile default --no-self-update
      - uses: Swatinem/rust-cache@v2
      - name: Install what the editor's window needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes libgl1 libglx-mesa0 libgl1-mesa-dri libxcursor1 libxi6 \
            libxinerama1 libxkbcommon0 libxrandr2
      - run: cargo install just --locked
      - run: just test

  library:
    name: Build on ${{ matrix.os }}
    strategy:
      matrix:
        # The `package` job builds the libraries for Linux x86_64, Android and both for the web.
        os: [ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile default --no-self-update
      - uses: Swatinem/rust-cache@v2
      - run: cargo install just --locked
      - run: just package here
      - run: just cross ios
        if: runner.os == 'macOS'
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.os }}
          path: addons/goap/bin/
          if-no-files-found: error

  package:
    name: One zip for all platforms
    needs: [test, library]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile default --no-self-update
      - uses: Swatinem/rust-cache@v2
      - uses: actions/download-artifact@v5
        with:
          pattern: library-*
          path: addons/goap/bin/
          merge-multiple: true
      - run: cargo install just --locked
      # The runner has an NDK, which ANDROID_NDK_HOME names.
      - run: just cross android
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # With threads and without.
      - run: just cross web
      - run: just package here
      # An artifact is itself a zip, so this one is filled with the package's contents.
      - run: unzip dist/*.zip -d unpacked
      - uses: actions/upload-artifact@v4
        with:
          name: goap
          path: unpacked/
          include-hidden-files: true
          if-no-files-found: error
