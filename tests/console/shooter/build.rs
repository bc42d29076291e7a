//! Packs the assets that `assets.toml` lists.

fn main() {
    mega_assets::build();
}
