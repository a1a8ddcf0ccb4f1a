# The logic lives in rust/xtask, so that every recipe works on Windows too. See docs/building.md.

set windows-shell := ["cmd.exe", "/c"]

xtask := "cargo run --quiet --package xtask --"

[private]
default:
    @just --list --unsorted

# Open a demo, or check it headless when there is no display. Further arguments go to Godot
demo name="mailroom" *args:
    @{{ xtask }} demo {{ name }} {{ args }}

# Leave an optimised, working addon in addons/goap
build:
    @{{ xtask }} build

# Write the addon's zip to dist, with every library that this machine can build, or with "here" only its own
package scope="":
    @{{ xtask }} package {{ scope }}

# Write the manual as a site to dist/manual
manual:
    @{{ xtask }} manual

# Build the libraries of other platforms and test those that can be emulated, or one: windows, linux.arm64, macos, android, ios, web
cross filter="":
    @{{ xtask }} cross {{ filter }}

# Export the Mailroom for the web and play it in headless Chromium, both ways or one: with-threads, without-threads. The first run builds Godot
web filter="":
    @{{ xtask }} web {{ filter }}

# Write the addon's third-party notices afresh, after a change of dependencies
notices:
    @{{ xtask }} notices

# Run every check, or one stage: lint, rust, checked, godot, export, demos, processes, outside
test stage="" filter="":
    @{{ xtask }} test {{ stage }} {{ filter }}

# Run the GDScript tests whose "path::name" contains the filter, on a debug build
test-godot filter="":
    @{{ xtask }} test-godot {{ filter }}

# Run the linters, or one: rustfmt, clippy, gdformat, gdlint, uids, notices, actionlint, types
lint filter="":
    @{{ xtask }} lint {{ filter }}

# Format all Rust and GDScript
fmt:
    @{{ xtask }} fmt

# Import the Godot project afresh, which writes missing .uid and .import files
uids:
    @{{ xtask }} uids

# Run every benchmark, or one. Further arguments go to the benchmark
bench name="" *args:
    @{{ xtask }} bench {{ name }} {{ args }}

# Run the long chaos and memory test. Arguments go to its scene
soak *args:
    @{{ xtask }} soak {{ args }}
