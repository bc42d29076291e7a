//! Tiled's maps. XML and JSON are both read into one tree of the XML's shape, and the map is read from that.

mod cells;
mod figure;
mod gallery;
mod json;
mod json_budget;
mod layer;
mod node;
mod obeyed;
mod object;
mod paint;
mod project;
mod properties;
mod tileset;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use figure::Figure;
pub use layer::{Content, Layer};
use node::Node;
pub use obeyed::{find as find_property, flag};
pub use object::Object;
pub use paint::{Band, Painter};
use project::Project;
pub use properties::{Properties, Value, spelling};
pub use tileset::{TileRef, Tileset};

use crate::color::Ramp;
use crate::error::{Error, Result, choices, quoted};
use crate::files::Sources;
use crate::limits;
use crate::manifest::MapSpec;
use crate::picture::Rgba;

#[derive(Default)]
pub struct Map {
    pub columns: usize,
    pub rows: usize,
    pub tile_width: usize,
    pub tile_height: usize,
    /// The editor's coordinates of the top left pixel, which only an infinite map moves.
    pub origin: [f64; 2],
    /// Layers with parallax lie where they were drawn while this pixel is in the middle of the screen.
    pub parallax_origin: [f64; 2],
    pub background: Option<Rgba>,
    is_infinite: bool,
    draws_leftwards: bool,
    draws_upwards: bool,
    pub properties: Properties,
    pub tilesets: Vec<Tileset>,
    /// The tiles in use. A cell holds 0 or one more than an index into these.
    pub tiles: Vec<TileRef>,
    /// From the bottom up, with groups dissolved.
    pub layers: Vec<Layer>,
}

/// The state of reading one map.
struct Loader<'a> {
    map: Map,
    sources: &'a mut Sources,
    warnings: &'a mut Vec<String>,
    ramp: Ramp,
    hide: &'a [String],
    has_terrain: bool,
    project: Project,
    class_depth: usize,
    /// The names of all layers and groups.
    names: Vec<String>,
    tile_numbers: HashMap<TileRef, u16>,
    templates: HashMap<PathBuf, Rc<object::Template>>,
    /// The cells of each tile layer, by its index, until the map's bounds are known.
    chunks: Vec<(usize, Vec<cells::Chunk>)>,
    cell_count: usize,
    object_count: usize,
    property_count: usize,
}

/// A file, and the tilesets that its global tile IDs refer to: each one's first ID and its index in the map.
struct Scope<'a> {
    path: &'a Path,
    tilesets: Vec<(u32, usize)>,
}

/// Whether a file is text of the kind that Tiled writes.
pub fn is_one(bytes: &[u8]) -> bool {
    let is_lead_in = |byte: &&u8| byte.is_ascii_whitespace() || [0, 0xEF, 0xBB, 0xBF, 0xFE, 0xFF].contains(byte);
    matches!(bytes.iter().find(|byte| !is_lead_in(byte)), Some(b'<' | b'{'))
}

impl Map {
    pub fn read(
        path: &Path,
        bytes: &[u8],
        spec: &MapSpec,
        ramp: Ramp,
        sources: &mut Sources,
        warnings: &mut Vec<String>,
    ) -> Result<Map> {
        let root = Node::parse(bytes, "map")?;
        let (map, hide) = (header(&root)?, &spec.hide[..]);
        let project = match &spec.project {
            Some(project) => Project::read(&sources.resolve(&spec.manifest, project), sources)?,
            None => Project::find(path, sources)?,
        };
        let mut loader = Loader {
            map,
            project,
            class_depth: 0,
            property_count: 0,
            sources,
            warnings,
            ramp,
            hide,
            has_terrain: spec.terrain,
            names: Vec::new(),
            tile_numbers: HashMap::new(),
            templates: HashMap::new(),
            chunks: Vec::new(),
            cell_count: 0,
            object_count: 0,
        };
        loader.map.properties = loader.classed_properties(&root, "map")?;
        let scope = loader.scope(&root, path)?;
        loader.layers(&root, &scope, None)?;
        loader.place_cells()?;
        layer::pair_priority_layers(&mut loader.map.layers);
        (0..2).for_each(|axis| loader.map.parallax_origin[axis] -= loader.map.origin[axis]);
        if let Some(name) = hide.iter().find(|name| !loader.names.contains(name)) {
            let layers = choices(loader.names.iter().map(String::as_str));
            return Err(Error::new(format!("`hide` names {}, which is not a layer", quoted(name))).fix(layers));
        }
        Ok(loader.map)
    }

    pub fn width(&self) -> usize {
        self.columns.saturating_mul(self.tile_width)
    }

    pub fn height(&self) -> usize {
        self.rows.saturating_mul(self.tile_height)
    }
}

fn header(root: &Node) -> Result<Map> {
    let orientation = root.get("orientation").unwrap_or("orthogonal");
    if orientation != "orthogonal" {
        let cause =
            format!("the map's orientation is {}, and the console's planes are orthogonal", quoted(orientation));
        return Err(root.error(cause).fix("use an orthogonal map, or export this one as an image"));
    }
    let order = root.get("renderorder").unwrap_or_default();
    let map = Map {
        columns: root.size("width")?,
        rows: root.size("height")?,
        tile_width: root.size("tilewidth")?,
        tile_height: root.size("tileheight")?,
        background: root.color("backgroundcolor")?,
        parallax_origin: [root.real("parallaxoriginx", 0.0)?, root.real("parallaxoriginy", 0.0)?],
        is_infinite: root.flag("infinite", false)?,
        draws_leftwards: order.starts_with("left"),
        draws_upwards: order.ends_with("up"),
        ..Map::default()
    };
    limits::check_picture(map.tile_width, map.tile_height).map_err(|error| error.at("its tile size"))?;
    if !map.is_infinite {
        limits::check_picture(map.width(), map.height())?;
    }
    Ok(map)
}
