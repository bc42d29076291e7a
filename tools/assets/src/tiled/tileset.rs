use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::node::Node;
use super::{Figure, Loader, Properties, Scope, obeyed};
use crate::error::{Error, Result};
use crate::picture::Area;
use crate::{files, limits};

pub struct Tileset {
    pub name: String,
    /// Its own file, if it has one.
    file: Option<PathBuf>,
    pub tile_width: usize,
    pub tile_height: usize,
    pub(super) margin: usize,
    pub(super) spacing: usize,
    pub offset: [f64; 2],
    /// The point of a tile object that its position names, as a share of its size.
    pub(super) anchor: [f64; 2],
    pub(super) scales_to_grid: bool,
    /// `None` for a collection of images.
    pub(super) image: Option<ImageRef>,
    pub tiles: BTreeMap<u32, TileInfo>,
}

pub struct TileInfo {
    pub class: Option<String>,
    pub properties: Properties,
    /// Without the defaults of its class.
    pub(super) own_properties: Properties,
    pub figures: Vec<Figure>,
    /// Tile IDs and milliseconds.
    pub(super) animation: Vec<(u32, u32)>,
    pub(super) image: Option<ImageRef>,
    /// The part of its own image that it shows.
    pub(super) area: Option<Area>,
    /// Its size in a collection of images.
    size: Option<[usize; 2]>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ImageRef {
    pub path: PathBuf,
    pub transparent: Option<[u8; 3]>,
}

/// A tile as a cell or an object shows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileRef {
    pub tileset: usize,
    pub id: u32,
    pub flip_x: bool,
    pub flip_y: bool,
    /// Swaps x and y, before the other two.
    pub flip_diagonal: bool,
}

impl Tileset {
    /// The files of its picture, or of its collection of pictures.
    pub fn pictures(&self) -> impl Iterator<Item = PathBuf> {
        let images = self.image.iter().chain(self.tiles.values().flat_map(|tile| &tile.image));
        images.map(|image| image.path.canonicalize().unwrap_or_else(|_| image.path.clone()))
    }

    pub fn tile_size(&self, id: u32) -> [usize; 2] {
        self.tiles.get(&id).and_then(|tile| tile.size).unwrap_or([self.tile_width, self.tile_height])
    }
}

impl ImageRef {
    pub(super) fn of(owner: &Node, path: &Path, sources: &mut files::Sources) -> Result<Option<ImageRef>> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        if image.child("data").is_some() {
            return Err(image.error("the picture is embedded in the file").fix("refer to a PNG file instead"));
        }
        let transparent = image.color("trans")?.map(|[red, green, blue, _]| [red, green, blue]);
        let source = image.get("source").filter(|source| !source.is_empty());
        Ok(source.map(|source| ImageRef { path: sources.resolve(path, source), transparent }))
    }
}

impl Loader<'_> {
    /// Reads the tilesets that a map or a template lists.
    pub(super) fn scope<'p>(&mut self, root: &Node, path: &'p Path) -> Result<Scope<'p>> {
        let mut tilesets = Vec::new();
        for node in root.all("tileset") {
            limits::check("tilesets", self.map.tilesets.len().max(tilesets.len()) + 1, limits::LAYERS)?;
            let index = match node.get("source") {
                Some(source) => {
                    let file = self.sources.resolve(path, source);
                    self.external_tileset(&file)?
                }
                None => self.tileset(node, path, None)?,
            };
            tilesets.push((node.required("firstgid")?, index));
        }
        tilesets.sort_unstable();
        Ok(Scope { path, tilesets })
    }

    fn external_tileset(&mut self, path: &Path) -> Result<usize> {
        let file = Some(path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        if let Some(index) = self.map.tilesets.iter().position(|tileset| tileset.file == file) {
            return Ok(index);
        }
        let bytes = self.sources.read(path)?;
        Node::parse(&bytes, "tileset")
            .and_then(|node| self.tileset(&node, path, file))
            .map_err(|error| error.in_file(path))
    }

    fn tileset(&mut self, node: &Node, path: &Path, file: Option<PathBuf>) -> Result<usize> {
        let alignment = node.get("objectalignment").filter(|&name| name != "unspecified").unwrap_or("bottomleft");
        let share = |near: &str, far: &str| match (alignment.contains(near), alignment.contains(far)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => 0.5,
        };
        let offset = |key: &str| node.child("tileoffset").map_or(Ok(0.0), |offset| offset.real(key, 0.0));
        let tiles = node.all("tile").map(|tile| Ok((tile.required("id")?, self.tile(tile, path)?)));
        let tileset = Tileset {
            tiles: tiles.collect::<Result<_>>()?,
            name: node.get("name").unwrap_or_default().into(),
            file,
            tile_width: node.size("tilewidth")?,
            tile_height: node.size("tileheight")?,
            margin: node.size_or("margin", 0)?,
            spacing: node.size_or("spacing", 0)?,
            offset: [offset("x")?, offset("y")?],
            anchor: [share("left", "right"), share("top", "bottom")],
            scales_to_grid: node.get("tilerendersize") == Some("grid"),
            image: ImageRef::of(node, path, self.sources)?,
        };
        self.map.tilesets.push(tileset);
        Ok(self.map.tilesets.len() - 1)
    }

    fn tile(&mut self, node: &Node, path: &Path) -> Result<TileInfo> {
        let frames = node.all("animation").flat_map(|animation| animation.all("frame"));
        let animation = frames.map(|frame| Ok((frame.required("tileid")?, frame.required("duration")?)));
        let shapes = node.all("objectgroup").flat_map(|group| group.all("object"));
        let size = |node: &Node, [width, height]: [&str; 2]| -> Result<_> {
            node.get(width).map(|_| Ok([node.size(width)?, node.size(height)?])).transpose()
        };
        let (x, y, part) = (node.size_or("x", 0)?, node.size_or("y", 0)?, size(node, ["width", "height"])?);
        let whole = node.child("image").map_or(Ok(None), |image| size(image, ["width", "height"]))?;
        let properties = self.classed_properties(node, "tile")?;
        let flags: &[_] = if self.has_terrain { &["priority", "solid", "one_way"] } else { &["priority"] };
        obeyed::check_flags(node, &properties, flags)?;
        Ok(TileInfo {
            class: node.class().map(String::from),
            properties,
            own_properties: self.properties(node)?,
            figures: shapes.map(Figure::read).collect::<Result<_>>()?,
            animation: animation.collect::<Result<_>>()?,
            image: ImageRef::of(node, path, self.sources)?,
            area: part.map(|[width, height]| Area { x, y, width, height }),
            size: part.or(whole).or(size(node, ["imagewidth", "imageheight"])?),
        })
    }

    /// The number that a cell holds for a tile.
    pub(super) fn tile_number(&mut self, tile: TileRef) -> Result<u16> {
        if let Some(&number) = self.tile_numbers.get(&tile) {
            return Ok(number);
        }
        self.map.tiles.push(tile);
        limits::check("different tiles", self.map.tiles.len(), limits::DISTINCT_TILES)?;
        self.tile_numbers.insert(tile, self.map.tiles.len() as u16);
        Ok(self.map.tiles.len() as u16)
    }
}

impl Scope<'_> {
    /// The tile that a global ID stands for; `None` for an empty cell.
    pub(super) fn tile(&self, global_id: u32) -> Result<Option<TileRef>> {
        let id = global_id & 0x0FFF_FFFF;
        if id == 0 {
            return Ok(None);
        }
        let after = self.tilesets.partition_point(|&(first, _)| first <= id);
        let &(first, tileset) =
            self.tilesets[..after].last().ok_or_else(|| Error::damaged(format_args!("tile {id} is in no tileset")))?;
        let bit = |bit: u32| global_id >> bit & 1 == 1;
        Ok(Some(TileRef { tileset, id: id - first, flip_x: bit(31), flip_y: bit(30), flip_diagonal: bit(29) }))
    }
}
