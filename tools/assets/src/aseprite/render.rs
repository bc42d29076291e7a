//! Lays a frame's visible cels over each other.

use flate2::read::ZlibDecoder;

use super::{Cel, Content, Document, Layer};
use crate::color::Keying;
use crate::error::{Error, Result, choices, quoted};
use crate::files;
use crate::manifest::Transparent;
use crate::picture::{CLEAR, Canvas, Picture, Rgba, scale};

struct Painter<'a> {
    document: &'a Document<'a>,
    frame: usize,
    palette: Vec<Rgba>,
    /// Pixels carry their palette entry in place of alpha, and so cannot be blended.
    keeps_order: bool,
}

impl Document<'_> {
    pub fn hide(&mut self, names: &[String]) -> Result<()> {
        if let Some(name) = names.iter().find(|&name| !self.layers.iter().any(|layer| layer.name == *name)) {
            let layers = choices(self.layers.iter().map(|layer| layer.name.as_str()));
            return Err(Error::new(format!("`hide` names {}, which is not a layer", quoted(name))).fix(layers));
        }
        self.layers.iter_mut().for_each(|layer| layer.is_visible &= !names.contains(&layer.name));
        Ok(())
    }

    pub fn render(&self, frame: usize, keying: &mut Keying) -> Result<Picture> {
        let mut palette = self.frames[frame].palette.clone();
        if self.is_indexed() {
            keying.apply_to_palette(&mut palette)?
        } else {
            keying.allow_direct()?
        }
        let painter = Painter { document: self, frame, palette, keeps_order: keying.options.keep_order };
        let canvas = painter.group(None).map_err(|error| error.at(format_args!("frame {}", frame + 1)))?;
        let mut picture = Picture::Direct(canvas);
        if let Some(Transparent::Color(color)) = keying.options.transparent {
            picture.clear_color(color);
        }
        Ok(picture)
    }
}

impl Painter<'_> {
    /// The visible layers that are drawn straight onto the picture of `group`.
    fn members(&self, group: Option<usize>) -> Vec<usize> {
        let layers = self.document.layers.iter().enumerate();
        let children = layers.filter(|(_, layer)| layer.parent == group && layer.is_visible);
        let is_opened = |layer: &Layer| layer.is_group && !self.document.composes_groups;
        children
            .flat_map(|(index, layer)| if is_opened(layer) { self.members(Some(index)) } else { vec![index] })
            .collect()
    }

    fn group(&self, group: Option<usize>) -> Result<Canvas> {
        let cels = &self.document.frames[self.frame].cels;
        let mut members = self.members(group);
        members.sort_by_key(|index| {
            let z_index = cels.get(index).map_or(0, |cel| i64::from(cel.z_index));
            (*index as i64 + z_index, z_index)
        });
        let mut canvas = Canvas::new(self.document.width, self.document.height);
        for index in members {
            let layer = &self.document.layers[index];
            let (picture, x, y, opacity) = match cels.get(&index) {
                _ if layer.is_group => (self.group(Some(index))?, 0, 0, layer.opacity),
                Some(cel) => (self.cel(cel, layer)?, cel.x, cel.y, scale(cel.opacity, layer.opacity)),
                None => continue,
            };
            if opacity > 0 {
                canvas.draw(&picture, x, y, |_, pixel, new| {
                    *pixel = if self.keeps_order { new } else { layer.blend.apply(*pixel, new, opacity) };
                });
            }
        }
        Ok(canvas)
    }

    fn cel(&self, cel: &Cel, layer: &Layer) -> Result<Canvas> {
        let (width, height, depth) = (cel.width, cel.height, self.document.depth);
        let inflate = |data: &[u8], size: usize| files::inflate(ZlibDecoder::new(data), width * height * size);
        let (bytes_per_tile, [id, horizontal, vertical, diagonal], compressed) = match cel.content {
            Content::Raw(bytes) => return Ok(self.decode(bytes, width, height, layer)),
            Content::Compressed(data) => return Ok(self.decode(&inflate(data, depth)?, width, height, layer)),
            Content::Tilemap { bytes_per_tile, masks, compressed } => (bytes_per_tile, masks, compressed),
        };
        let tileset = layer.tileset.and_then(|id| self.document.tilesets.get(&id));
        let tileset = tileset.ok_or_else(|| Error::damaged("a tilemap lies on a normal layer"))?;
        let mut canvas = Canvas::new(width * tileset.width, height * tileset.height);
        for (position, bytes) in inflate(compressed, bytes_per_tile)?.chunks(bytes_per_tile).enumerate() {
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
            // Aseprite shows nothing for a tile that has been deleted from the set.
            let mut tiles = tileset.pixels.chunks(tileset.width * tileset.height * depth);
            let Some(tile) = tiles.nth((bits & id) as usize) else { continue };
            let tile = self.decode(tile, tileset.width, tileset.height, layer);
            let tile = tile.flipped(bits & horizontal != 0, bits & vertical != 0, bits & diagonal != 0);
            canvas.paste(&tile, position % width * tileset.width, position / width * tileset.height);
        }
        Ok(canvas)
    }

    fn decode(&self, bytes: &[u8], width: usize, height: usize, layer: &Layer) -> Canvas {
        let pixel = |bytes: &[u8]| match *bytes {
            [entry] if entry == self.document.transparent_entry && !layer.is_background => CLEAR,
            [entry] => self.palette.get(usize::from(entry)).copied().unwrap_or(CLEAR),
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [bytes[0], bytes[1], bytes[2], bytes[3]],
        };
        Canvas { width, height, pixels: bytes.chunks(self.document.depth).map(pixel).collect() }
    }
}
