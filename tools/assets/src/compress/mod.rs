//! The compressors. `mega_formats` describes their streams and unpacks them.

mod fast;
mod matches;
mod small;

use mega_formats::{BLOCK, Codec, Packed, Tile};

use crate::cache::Cache;
use crate::manifest::Compression;

/// Bytes as they lie in ROM.
#[derive(Clone)]
pub struct Blob {
    pub codec: Option<Codec>,
    pub bytes: Vec<u8>,
    pub unpacked_len: usize,
}

impl Blob {
    pub fn new(data: &[u8], compression: Compression, cache: &Cache) -> Blob {
        Blob::in_parts(data, usize::MAX, compression, cache)
    }

    /// No match reaches from one part of `part_len` bytes into another.
    fn in_parts(data: &[u8], part_len: usize, compression: Compression, cache: &Cache) -> Blob {
        let codec = match compression {
            Compression::None => return Blob { codec: None, bytes: data.to_vec(), unpacked_len: data.len() },
            Compression::Fast => Codec::Fast,
            Compression::Small => Codec::Small,
        };
        let key = (codec, part_len, data);
        let bytes = cache.get(&key).unwrap_or_else(|| {
            let compress = if codec == Codec::Fast { fast::compress } else { small::compress };
            let mut bytes = Vec::from_iter(data.chunks(part_len).flat_map(compress));
            bytes.resize(bytes.len().next_multiple_of(2), 0);
            cache.put(&key, &bytes);
            bytes
        });
        let blob = Blob { codec: Some(codec), bytes, unpacked_len: data.len() };
        // The console's unpackers trust the stream, so none goes out untried.
        assert!(blob.unpack() == data, "the {codec:?} compressor has a bug");
        blob
    }

    pub fn of_tiles(tiles: &[Tile], compression: Compression, cache: &Cache) -> Blob {
        Blob::of_tiles_in_parts(tiles, usize::MAX, compression, cache)
    }

    /// A large frame is unpacked over several vblanks, with no room to keep the block before.
    pub fn of_frame(tiles: &[Tile], compression: Compression, cache: &Cache) -> Blob {
        Blob::of_tiles_in_parts(tiles, BLOCK, compression, cache)
    }

    /// Tiles that compression would not shrink stay as they are.
    fn of_tiles_in_parts(tiles: &[Tile], part_len: usize, compression: Compression, cache: &Cache) -> Blob {
        let data: Vec<u8> = tiles.iter().flat_map(|tile| tile.0).collect();
        let blob = Blob::in_parts(&data, part_len, compression, cache);
        if blob.bytes.len() < data.len() { blob } else { Blob::new(&data, Compression::None, cache) }
    }

    pub fn unpack(&self) -> Vec<u8> {
        let mut data = Vec::new();
        self.view(|packed| packed.stream(&mut |block| data.extend(block))).map_or_else(|| self.bytes.clone(), |()| data)
    }

    /// Lends the stream as the console has it, if it is compressed.
    fn view<T>(&self, read: impl FnOnce(Packed) -> T) -> Option<T> {
        let codec = self.codec?;
        let words: Vec<u16> = self.bytes.as_chunks().0.iter().copied().map(u16::from_ne_bytes).collect();
        // SAFETY: the compressor made the stream. Besides, the unpackers of this machine check every access.
        Some(read(unsafe { Packed::new_unchecked(codec, &words, self.unpacked_len as u32) }))
    }

    pub fn tile_count(&self) -> usize {
        self.unpacked_len / 32
    }

    pub fn tiles(&self) -> Vec<Tile> {
        self.unpack().as_chunks().0.iter().copied().map(Tile).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn a_frame_unpacks_a_block_at_a_time() {
        // Each block could repeat much of the one before.
        let tiles = Vec::from_iter((0..220u32).map(|number| Tile::from_rows([number % 37 * 0x0123_4567 / 9; 8])));
        for compression in [Compression::Fast, Compression::Small] {
            let blob = Blob::of_frame(&tiles, compression, &Cache::default());
            let words = Vec::from_iter(blob.bytes.as_chunks().0.iter().copied().map(u16::from_ne_bytes)).leak();
            // SAFETY: the compressor made the stream.
            let frame =
                mega_formats::Tiles::Packed(unsafe { Packed::new_unchecked(blob.codec.unwrap(), words, 220 * 32) });
            let mut position = 0;
            for expected in [&tiles[..64], &tiles[64..128], &tiles[128..]] {
                let mut part = vec![Tile::BLANK; expected.len()];
                // SAFETY: these are whole blocks, and then the rest.
                position = unsafe { frame.unpack_part(position, &mut part) };
                assert_eq!(part, expected);
            }
        }
    }

    #[test]
    fn any_data_comes_back_in_place_and_streamed() {
        let mut random = Random::new(5);
        for len in [0, 1, 2, 3, 31, 2047, 2048, 2049, 4096, 5001, 9000, 9000, 9000] {
            let mut data: Vec<u8> = Vec::new();
            let variety = [1, 4, 256][random.below(3)];
            while data.len() < len {
                let (distance, is_repeat) = (1 + random.below(2200), random.below(2) == 0);
                for _ in 0..1 << random.below(8) {
                    let earlier = data.len().checked_sub(distance).filter(|_| is_repeat);
                    data.push(earlier.map_or_else(|| random.below(variety) as u8, |at| data[at]));
                }
            }
            data.truncate(len);
            for compression in [Compression::Fast, Compression::Small] {
                let blob = Blob::new(&data, compression, &Cache::default());
                assert_eq!(blob.unpack(), data);
                for skip in [0, 1] {
                    let mut buffer = vec![0xAA; len + 3];
                    blob.view(|packed| assert_eq!(packed.unpack(&mut buffer[skip..]), data)).unwrap();
                    assert!(buffer[..skip].iter().chain(&buffer[skip + len..]).all(|&byte| byte == 0xAA));
                }
            }
        }
    }
}
