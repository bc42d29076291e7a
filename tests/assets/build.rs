//! Packs the assets, with a converter of the game's own.

fn main() {
    mega_assets::Packer::new()
        .converter("numbers", |bytes| {
            let words = std::str::from_utf8(bytes)?.split_whitespace();
            Ok(words.map(str::parse).collect::<Result<Vec<u8>, _>>()?)
        })
        .build();
}
