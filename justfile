# List the recipes
default:
    @just --list

# Build the tool and a game's ROM
build game="collision":
    cargo mega build --package {{ quote(game) }}

# Play a game in BlastEm
run game="collision":
    cargo mega run --package {{ quote(game) }} --yes

# Run every test, installing what they need
test:
    tests/run

# Check formatting and lints, for the host and the console
lint:
    .ci/lint

# Measure the library, the generated code and the tool
bench:
    tests/setup gcc-m68k-linux-gnu python3
    cargo build --release
    cargo run --release --package console-tests --bin bench
    cargo run --release --package mega-bench
