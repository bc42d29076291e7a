use super::node::Node;
use super::tileset::ImageRef;
use super::{Loader, Object, Properties, Scope, Value, obeyed};
use crate::error::{Result, quoted};
use crate::limits;

pub struct Layer {
    pub name: String,
    pub class: String,
    pub properties: Properties,
    pub style: Style,
    pub content: Content,
    /// Whether its objects are drawn from the top of the map down, and not in their own order.
    pub draws_by_height: bool,
    /// The index of the layer whose tiles mark which cells of this one have priority.
    pub priority_mask: Option<usize>,
    /// Whether this is `NAME high`, which shares a plane with `NAME low`; and the index of that.
    pub low_half: Option<usize>,
}

impl Layer {
    /// Its bool property of that name; or true if its name or class has the word.
    pub fn says(&self, word: &str) -> Option<bool> {
        let is_named = || [&self.name, &self.class].iter().any(|name| name.to_lowercase().contains(word));
        obeyed::flag(&self.properties, word).or_else(|| is_named().then_some(true))
    }

    pub fn moves_with_camera(&self) -> bool {
        self.style.parallax == [1.0; 2]
    }

    pub fn objects(&self) -> &[Object] {
        if let Content::Objects(objects) = &self.content { objects } else { &[] }
    }
}

pub enum Content {
    /// Row by row over the whole map.
    Tiles(Vec<u16>),
    Objects(Vec<Object>),
    Image {
        image: Option<ImageRef>,
        repeats: [bool; 2],
    },
}

/// What a layer's own settings and those of its groups come to.
#[derive(Clone, Copy)]
pub struct Style {
    pub is_visible: bool,
    /// Factors for red, green, blue and alpha.
    pub tint: [f64; 4],
    pub offset: [f64; 2],
    pub parallax: [f64; 2],
    pub storey: u16,
    /// From the custom property `priority`.
    pub has_priority: bool,
    /// On a map with terrain, the lowest storey that its tiles do not hide, and the same for those with priority.
    pub cover: Option<[u16; 2]>,
    /// From the custom property `plane`.
    pub is_in_front: Option<bool>,
}

const PLAIN: Style = Style {
    is_visible: true,
    tint: [1.0; 4],
    offset: [0.0; 2],
    parallax: [1.0; 2],
    storey: 0,
    has_priority: false,
    cover: None,
    is_in_front: None,
};

impl Loader<'_> {
    /// Reads the layers of the map, or of a group with the given style.
    pub(super) fn layers(&mut self, parent: &Node, scope: &Scope, group: Option<Style>) -> Result<()> {
        let mut groups_so_far: u16 = 0;
        for node in &parent.children {
            match node.name.as_str() {
                "group" => groups_so_far += 1,
                "layer" | "objectgroup" | "imagelayer" => {}
                "unknownlayer" => return Err(node.error("this layer has an unknown type")),
                _ => continue,
            }
            let name = node.get("name").unwrap_or_default().to_owned();
            self.names.push(name.clone());
            limits::check("layers", self.names.len(), limits::LAYERS)?;
            let properties = self.classed_properties(node, "layer")?;
            let terrain_flags: &[_] = if self.has_terrain { &super::object::TERRAIN_FLAGS } else { &[] };
            obeyed::check_flags(node, &properties, &[&["priority", "collision"], terrain_flags].concat())?;
            let outer = group.unwrap_or(Style { storey: groups_so_far.saturating_sub(1), ..PLAIN });
            let mut style = outer.with(node, &properties)?;
            style.is_visible &= !self.hide.contains(&name);

            let content = match node.name.as_str() {
                "group" => {
                    self.layers(node, scope, Some(style))?;
                    continue;
                }
                "layer" => {
                    let chunks = self.read_chunks(node, scope)?;
                    self.chunks.push((self.map.layers.len(), chunks));
                    Content::Tiles(Vec::new())
                }
                "objectgroup" => Content::Objects(
                    node.all("object").map(|object| self.object(object, scope)).collect::<Result<_>>()?,
                ),
                _ => Content::Image {
                    image: ImageRef::of(node, scope.path, self.sources)?,
                    repeats: [node.flag("repeatx", false)?, node.flag("repeaty", false)?],
                },
            };
            let class = node.get("class").unwrap_or_default().into();
            let draws_by_height = node.get("draworder") != Some("index");
            self.map.layers.push(Layer {
                name,
                class,
                properties,
                style,
                content,
                draws_by_height,
                priority_mask: None,
                low_half: None,
            });
        }
        Ok(())
    }
}

/// Obeys SGDK's names for tile layers. `NAME priority` or `NAME prio` is not drawn, and gives priority to the cells of
/// `NAME` that it covers. `NAME high` has priority, and shares a plane with `NAME low`.
pub(super) fn pair_priority_layers(layers: &mut [Layer]) {
    let name = |layer: &Layer| matches!(layer.content, Content::Tiles(_)).then(|| layer.name.trim().to_lowercase());
    let names: Vec<_> = layers.iter().map(name).collect();
    // Groups may repeat a pair of names.
    let nearest = |index: usize, wanted: &str| {
        let named = (0..names.len()).filter(|&other| names[other].as_deref() == Some(wanted));
        named.min_by_key(|other| other.abs_diff(index))
    };
    for (index, name) in names.iter().enumerate() {
        let Some((stem, suffix)) = name.as_ref().and_then(|name| name.rsplit_once(' ')) else { continue };
        if matches!(suffix, "priority" | "prio")
            && let Some(main) = nearest(index, stem)
        {
            layers[main].priority_mask = Some(index);
            // Designers hide or fade a mask while they work on the art.
            layers[index].style = Style { is_visible: false, tint: PLAIN.tint, ..layers[index].style };
        } else if suffix == "high"
            && let Some(low) = nearest(index, &format!("{stem} low"))
        {
            let high = &mut layers[index];
            high.style.has_priority = obeyed::flag(&high.properties, "priority").unwrap_or(true);
            high.low_half = Some(low);
        }
    }
}

impl Style {
    fn with(self, node: &Node, properties: &Properties) -> Result<Style> {
        if let Some(mode) = node.get("mode").filter(|&mode| mode != "normal") {
            return Err(node
                .error(format!("the blend mode {} is not supported", quoted(mode)))
                .fix("use the normal mode"));
        }
        // Tiled ignores a tint that lacks its `#`.
        let is_tinted = node.get("tintcolor").is_some_and(|tint| tint.starts_with('#'));
        let mut tint =
            node.color("tintcolor")?.filter(|_| is_tinted).unwrap_or([255; 4]).map(|level| f64::from(level) / 255.0);
        tint[3] *= node.opacity()?;
        let is_in_front = match obeyed::find(properties, "plane") {
            None => self.is_in_front,
            Some(Value::Text(plane)) if plane.trim().eq_ignore_ascii_case("a") => Some(true),
            Some(Value::Text(plane)) if plane.trim().eq_ignore_ascii_case("b") => Some(false),
            Some(_) => {
                return Err(node.error("the property `plane` names no plane").fix("make it the string `a` or `b`"));
            }
        };
        let has_priority = obeyed::flag(properties, "priority").unwrap_or(self.has_priority);
        Ok(Style {
            is_visible: self.is_visible && node.flag("visible", true)?,
            tint: std::array::from_fn(|channel| self.tint[channel] * tint[channel]),
            offset: [self.offset[0] + node.real("offsetx", 0.0)?, self.offset[1] + node.real("offsety", 0.0)?],
            parallax: [
                self.parallax[0] * node.real("parallaxx", 1.0)?,
                self.parallax[1] * node.real("parallaxy", 1.0)?,
            ],
            storey: self.storey,
            has_priority,
            cover: None,
            is_in_front,
        })
    }
}
