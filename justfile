# List the recipes
default:
    @just --list

# Build the tool and a game's ROM
build game="collision":
    cargo mega build --package {{ quote(game) }}

# Play a game in BlastEm
run game="collision":
    cargo mega run --package {{ quote(game) }} --yes

# Put a game on a cartridge; the rest goes to `cargo mega flash`, as in `just flash collision --port COM3`
flash game="collision" *args:
    cargo mega flash --package {{ quote(game) }} {{ args }}

# Run every test, installing what they need
test:
    tests/run

# Check formatting and lints, for the host and the console
lint:
    .ci/lint

# Build the manual as a book with search, in target/book; `just book --open` also shows it
book *args:
    command -v mdbook >/dev/null || cargo install --locked mdbook
    mdbook build docs {{ args }}

# Print the first result of the book's search for each line of a file
search file: book
    node tests/manual/search.js target/book {{ quote(file) }}

# Install the tool from git and from packaged crates, try each, and check it for Windows
test-install *trials:
    tests/install {{ trials }}

# Compare random programs between the host and the 68000
fuzz *args:
    cargo test --release --package mega-compiler-tests --test constants -- --ignored
    cargo run --release --package mega-compiler-tests -- fuzz --count 100000 {{ args }}

# Compare the ROMs of a long random history of edits with those of clean builds
test-rebuilds seed="2" builds="50":
    REBUILD_SEED={{ quote(seed) }} REBUILD_BUILDS={{ quote(builds) }} cargo test --package cargo-mega --test cli rebuild

# Run Rust's own tests of `core` on the 68000
test-library:
    cargo run --package mega-compiler-tests -- library

# Compare other people's art with its own renderers' pictures, and with what the console shows
test-gallery:
    cargo test --package mega-asset-tests --test pipeline -- --ignored --nocapture

# Check every song and sample under a folder's vgm/*/ and wav/*/, and play those songs and the games' through
test-songs folder="../shared/formats":
    folder=$(realpath {{ quote(folder) }}); \
    ours=$(for song in balls collision king title tutorial vale victory; do printf '%s:' "$PWD/assets/sound/$song.vgm"; done); \
    MEGA_FORMATS=$folder MEGA_SONGS=$ours$(find "$folder/vgm" -type f ! -path '*/vgm-parser/*' | sort | tr '\n' :) \
    cargo test --package mega-sound-tests --test sound -- --ignored --nocapture

# Measure the library, the generated code and the tool
bench:
    tests/setup gcc-m68k-linux-gnu
    cargo build --release
    cargo run --release --package console-tests --bin bench
    cargo run --release --package mega-compiler-tests -- helpers
    cargo bench --package mega-link
    cargo run --release --package mega-bench
    cargo run --release --package mega-bench --bin compare
