//! Images, and maps that are one or two pictures.

use super::mosaic::{Mosaic, tile_at};
use super::plane::{self, Plane};
use super::{Form, Importer, read_picture};
use crate::color::Art;
use crate::error::{Error, Result};
use crate::manifest::{BackSpec, MapSpec};
use crate::picture::{Area, Picture, is_opaque};

impl Importer<'_> {
    pub(super) fn flat_scenery(&mut self, has_priority: bool) -> Result<(Art, Form)> {
        let picture = self.picture()?;
        self.one_plane(&picture, has_priority)
    }

    fn one_plane(&mut self, picture: &Picture, has_priority: bool) -> Result<(Art, Form)> {
        let size = [picture.width(), picture.height()];
        let mut mosaic = Mosaic::new(size, vec![Plane::fixed(size)]);
        fill(&mut mosaic, 0, picture, has_priority)?;
        self.finish(mosaic)
    }

    /// The map has the size of the front picture.
    pub(super) fn two_pictures(&mut self, spec: &MapSpec, back: &BackSpec) -> Result<(Art, Form)> {
        let path = self.sources.resolve(&spec.manifest, &back.file);
        let bytes = self.sources.read(&path)?;
        // The back picture is read first, since its entry 0 is the one that shows as the backdrop.
        let behind = read_picture(&bytes, &[], &mut self.keying, None).map_err(|error| error.in_file(&path))?;
        let front = self.picture()?;
        let size = [front.width(), front.height()];
        let plane = plane::parallax(back.parallax.0)
            .and_then(|parallax| Plane::drifting(size, [behind.width(), behind.height()], parallax, None, true))
            .map_err(|error| error.at("its `back`"))?;
        let mut mosaic = Mosaic::new(size, vec![plane, Plane::fixed(size)]);
        fill(&mut mosaic, 0, &behind, false)?;
        fill(&mut mosaic, 1, &front, spec.priority)?;
        // A fault of one picture alone is reported in that picture.
        self.finish(mosaic).map_err(|both: Error| {
            let in_back = self.one_plane(&behind, false).err().map(|error| error.in_file(&path));
            in_back.or_else(|| self.one_plane(&front, false).err()).unwrap_or(both)
        })
    }
}

/// Repeats a picture over a plane.
fn fill(mosaic: &mut Mosaic, plane: usize, picture: &Picture, all_have_priority: bool) -> Result<()> {
    let own = &mosaic.scenery.planes[plane];
    let (columns, rows, [left, top]) = (own.columns(), own.rows(), own.scroll.margin);
    let wrapped = |cell: usize, margin: u16, pixels: usize| {
        (cell as i64 - i64::from(margin / 8)).rem_euclid(pixels.div_ceil(8) as i64) as usize
    };
    for row in 0..rows {
        let area = Area { x: 0, y: wrapped(row, top, picture.height()) * 8, width: picture.width(), height: 8 };
        let (band, bits) = (picture.crop(area), picture.priority(area));
        for column in (0..columns).map(|column| wrapped(column, left, picture.width())) {
            let tile = tile_at(&band, column);
            // Only in an empty tile do transparent pixels decide. Its priority still matters to shadow and highlight.
            let has_priority = bits.as_ref().is_some_and(|bits| {
                let (pixels, bits) = (tile.as_flattened(), tile_at(bits, column));
                let is_empty = !pixels.iter().any(|&pixel| is_opaque(pixel));
                pixels.iter().zip(bits.as_flattened()).any(|(&p, &bit)| is_opaque(bit) && (is_empty || is_opaque(p)))
            });
            mosaic.push(plane, &[tile], None, has_priority || all_have_priority)?;
        }
    }
    Ok(())
}
