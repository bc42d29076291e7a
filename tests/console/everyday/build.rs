//! Packs the benchmark's inputs, when it is built.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("CARGO_FEATURE_PEER_DATA").is_some() {
        mega_assets::build();
    }
}
