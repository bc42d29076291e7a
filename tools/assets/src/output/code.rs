//! Each asset as items of the module. Users' text enters them only through `names` and as escaped literals.

use std::fmt::Display;

use mega_formats::{Codec, Palette};

use super::items::Item;
use super::level_code::Vocabulary;
use super::module::Form;
use super::names;
use super::text_code;
use super::value::{self, Enum, Home, Included, Value, record, word};
use crate::assets::{Assets, Data, Drawn, Scene};
use crate::compress::Blob;
use crate::error::Result;
use crate::geometry::{Point, Rect, Shape};
use crate::pack::{Body, PackedFont, PackedGrid, PackedImage, PackedMap, PackedPlane};

/// The manifest's tables of drawn assets.
const TABLES: [&str; 4] = ["sprites", "images", "maps", "fonts"];

/// The unpackers map one page for a whole stream.
const PAGE_BYTES: usize = 512 << 10;

const CODEC: Enum = Enum { kind: "Codec", variants: &["Fast", "Small", "Stored"], size: 1 };
const TILES: Enum = Enum { kind: "Tiles", variants: &["Raw", "Packed"], size: 16 };
const SHAPE: Enum =
    Enum { kind: "Shape", variants: &["Point", "Box", "Circle", "Ellipse", "Polygon", "Polyline"], size: 18 };

#[derive(Default)]
pub(super) struct Generator {
    /// A module for each table of the manifest.
    pub tables: Vec<Item>,
    pub included: Included,
    /// What the module holds of `[data]` as plain bytes.
    pub plain_bytes: usize,
    pub vocabulary: Vocabulary,
    /// Whether the assets outgrow the bus, so that uncompressed tiles go into banks unless told not to.
    is_big: bool,
    /// The `banked` key of the asset in hand.
    banked: Option<bool>,
}

pub(super) fn slice<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    format!("&[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

pub(super) fn option(value: Option<impl Display>) -> String {
    value.map_or("None".into(), |value| format!("Some({value})"))
}

pub(super) fn point(&Point { x, y }: &Point) -> Value {
    record!("Point", x: x, y: y)
}

pub(super) fn rect(&Rect { x, y, width, height }: &Rect) -> Value {
    record!("Rect", x: x, y: y, width: width, height: height)
}

pub(super) fn shape(shape: &Shape) -> Value {
    let points = |points: &Vec<Point>| Value::slice(points.iter().map(point));
    match shape {
        Shape::Point(place) => SHAPE.of("Point", point(place)),
        Shape::Box(bounds) => SHAPE.of("Box", rect(bounds)),
        Shape::Circle { center, radius } => {
            Value::Variant(SHAPE, "Circle", vec![("center", point(center)), ("radius", (*radius).into())])
        }
        Shape::Ellipse(bounds) => SHAPE.of("Ellipse", rect(bounds)),
        Shape::Polygon { outline, convex } => {
            let convex = Value::slice(convex.iter().map(points));
            Value::Variant(SHAPE, "Polygon", vec![("outline", points(outline)), ("convex", convex)])
        }
        Shape::Polyline(chain) => SHAPE.of("Polyline", points(chain)),
        _ => unreachable!("the packer makes no other shape"),
    }
}

pub(super) fn palette(&Palette { colors, used, line }: &Palette) -> Value {
    record!("Palette", colors: colors, used: used, line: line)
}

pub(super) fn palettes(lines: &[Palette]) -> Value {
    Value::slice(lines.iter().map(palette))
}

pub(super) fn grid(grid: &PackedGrid) -> Value {
    let checked = grid.view();
    let [columns, rows, shift] = [checked.columns(), checked.rows(), grid.shift].map(Value::from);
    let blocks = Value::words(("[u16; 4]", 8), grid.blocks.as_flattened());
    let fields = vec![columns, rows, shift, Value::words(value::Blob::WORD, &grid.index), blocks];
    Value::Private { kind: "Grid<'static>", constructor: "__grid!", fields }
}

fn raw_tiles(blob: &Blob) -> Value {
    Value::bytes(Home::Fixed, value::Blob::TILE, &blob.bytes)
}

fn packed(codec: &'static str, stream: Value, unpacked_len: usize) -> Value {
    let fields = vec![Value::Variant(CODEC, codec, Vec::new()), stream, (unpacked_len as u32).into()];
    Value::Private { kind: "Packed<'static>", constructor: "__packed!", fields }
}

impl Generator {
    pub fn run(assets: &Assets, form: Form, is_big: bool) -> Result<Generator> {
        let included = Included::new(form != Form::Whole { is_big_endian: false });
        let mut this = Generator { included, is_big, vocabulary: Vocabulary::new(assets)?, ..Generator::default() };
        let mut paths = Vec::new();
        for table in TABLES {
            let members = assets.drawn.iter().filter(|drawn| drawn.table == table);
            this.table(table, members.map(|drawn| (&drawn.name, drawn)), |this, drawn, constant| {
                // A scene has no tiles to load for a proportional font, and so does not list it.
                let is_listed = !matches!(drawn.body, Body::Proportional(_));
                paths.push((if is_listed { table } else { "" }, format!("&super::{table}::{constant}")));
                this.drawn(drawn, constant)
            });
        }
        this.table("palettes", assets.palettes.iter().map(|(name, value)| (name, value)), |_, value, constant| {
            vec![Item::new(constant, "__formats::Palette", palette(value).rust())]
        });
        this.table("data", assets.data.iter().map(|data| (&data.name, data)), |this, data, constant| {
            vec![this.data(data, constant)]
        });
        this.table("scenes", assets.scenes.iter().map(|scene| (&scene.name, scene)), |_, it, constant| {
            scene(it, constant, &paths).into()
        });
        this.sound_tables(assets);
        this.tables.extend(text_code::languages(&assets.languages));
        this.tables.extend(this.vocabulary.modules());
        Ok(this)
    }

    /// Adds a table's entries, each with its name. `items` is given an entry and its constant.
    pub fn table<'a, T>(
        &mut self,
        table: &'static str,
        entries: impl Iterator<Item = (&'a String, T)>,
        mut items: impl FnMut(&mut Self, T, &str) -> Vec<Item>,
    ) {
        let (names, entries): (Vec<&str>, Vec<T>) = entries.map(|(name, entry)| (name.as_str(), entry)).unzip();
        let entries = entries.into_iter().zip(names::constants(names));
        let items = entries.flat_map(|(entry, constant)| items(self, entry, &constant)).collect();
        self.tables.push(Item::Module(table.into(), items));
    }

    fn data(&mut self, data: &Data, constant: &str) -> Item {
        self.banked = data.banked;
        let (kind, value) = match (data.is_compressed, data.banked) {
            (true, _) => ("Packed<'static>", data.blob.as_ref().map(|blob| self.compressed(blob))),
            (false, Some(true)) => {
                let bytes = data.blob.as_ref().map(|blob| Value::bytes(Home::Banked, value::Blob::BYTE, &blob.bytes));
                let banked = |bytes| Value::Private { kind: "Banked", constructor: "Banked::new", fields: vec![bytes] };
                ("Banked", bytes.map(banked))
            }
            (false, _) => return self.plain_data(data, constant),
        };
        Item::Linked { name: constant.into(), kind: format!("__formats::{kind}"), value }
    }

    /// Constants may read these bytes, so they are Rust. Their static is named for the entry, which `cargo mega size` reads.
    fn plain_data(&mut self, Data { blob, converted, align, .. }: &Data, constant: &str) -> Item {
        let bytes = blob.as_ref().map_or(&[][..], |blob| &blob.bytes);
        self.plain_bytes += bytes.len();
        let path = match converted {
            Some(file) => format!("concat!(env!(\"OUT_DIR\"), \"/converted/{file}\")"),
            None => format!("{:?}", self.included.file(bytes.to_vec())),
        };
        let mut wrapper = "__formats::__Even".to_owned();
        if *align > 2 {
            wrapper = format!("Align{align}");
            let item = format!("#[repr(C, align({align}))] pub struct {wrapper}<T>(pub T);\n");
            self.included.statics.insert(wrapper.clone(), item);
        }
        let definition =
            format!(": {wrapper}<[u8; include_bytes!({path}).len()]> = {wrapper}(*include_bytes!({path}));\n");
        let twin = self.included.statics.iter().find(|(_, other)| other.ends_with(&definition));
        let name = twin.map_or(format!("DATA__{constant}__0"), |(name, _)| name.clone());
        self.included.statics.insert(name.clone(), format!("pub static {name}{definition}"));
        Item::new(constant, "&[u8]", format!("&__data::{name}.0"))
    }

    fn compressed(&self, blob: &Blob) -> Value {
        let may_move = self.banked != Some(false) && blob.bytes.len() <= PAGE_BYTES;
        let stream = Value::bytes(if may_move { Home::Banked } else { Home::Fixed }, value::Blob::WORD, &blob.bytes);
        packed(if blob.codec == Some(Codec::Fast) { "Fast" } else { "Small" }, stream, blob.unpacked_len)
    }

    /// Holds uncompressed tiles, and gives a `Tiles` for any first tile and count of them.
    pub fn tile_store(&self, bytes: &[u8]) -> impl Fn(usize, usize) -> Value + use<> {
        let is_banked = self.banked.unwrap_or(self.is_big);
        let all = match is_banked {
            true => value::Blob::new(Home::Banked, value::Blob::WORD, bytes),
            false => value::Blob::new(Home::Fixed, value::Blob::TILE, bytes),
        };
        move |first, count| match is_banked {
            true => {
                let words = Value::Part(all.clone(), first * 16..(first + count) * 16);
                TILES.of("Packed", packed("Stored", words, count * 32))
            }
            false => TILES.of("Raw", Value::Part(all.clone(), first..first + count)),
        }
    }

    pub fn tiles(&self, blob: &Blob) -> Value {
        match blob.codec {
            None => self.tile_store(&blob.bytes)(0, blob.tile_count()),
            Some(_) => TILES.of("Packed", self.compressed(blob)),
        }
    }

    fn drawn(&mut self, drawn: &Drawn, constant: &str) -> Vec<Item> {
        self.banked = drawn.banked;
        let font_line = drawn.palettes.first().unwrap_or(&Palette { colors: [0; 16], used: 0, line: 0 });
        let (asset, inner) = match &drawn.body {
            Body::Font(it) => (font(it, constant, font_line), None),
            Body::Proportional(it) => (text_code::proportional_font(it, constant, font_line), None),
            Body::Sprite(sheet) => (self.sheet(sheet, constant, &drawn.palettes), Some(self.frames(sheet, constant))),
            Body::Image(image) => (self.image(image, constant, &drawn.palettes), None),
            Body::Map(map) => {
                (self.map(map, constant, &drawn.palettes), map.level.as_ref().map(|it| self.level(it, constant)))
            }
        };
        asset.into_iter().chain(inner.map(|items| Item::Module(names::module(constant), items))).collect()
    }

    fn image(&self, image: &PackedImage, constant: &str, lines: &[Palette]) -> [Item; 2] {
        let cells = Value::words(value::Blob::WORD, &image.cells);
        let data = record!("ImageData", cells: cells, tiles: self.tiles(&image.tiles), palettes: palettes(lines));
        let facts = format!("columns: {}, rows: {}, key_color: {}", image.columns, image.rows, option(image.key_color));
        Item::asset(constant, "Image", &facts, data)
    }

    fn plane(&self, PackedPlane { cells, scroll, pages }: &PackedPlane) -> Value {
        let pages = pages.iter().map(|pages| {
            let arrivals = pages.arrivals.each_ref().map(|arrivals| {
                let runs = arrivals.runs.iter().flat_map(|run| [run.first, run.count, run.page, run.address]);
                let starts = Value::words(("[u16; 2]", 4), arrivals.starts.as_flattened());
                let runs = Value::words(("__formats::PageRun", 8), &Vec::from_iter(runs));
                record!("Arrivals", starts: starts, runs: runs, chunks: arrivals.chunks)
            });
            record!("Pages",
                squares: grid(&pages.squares),
                uses: Value::words(("__formats::PageUse", 4), pages.uses.as_flattened()),
                arrivals: arrivals,
                tiles: self.tiles(&pages.tiles),
                slots: pages.slots,
                last_corner: pages.last_corner,
                has_bands: pages.has_bands,
            )
        });
        record!("MapPlane",
            cells: grid(cells),
            parallax_x: scroll.parallax[0],
            parallax_y: scroll.parallax[1],
            margin: scroll.margin.map(|pixels| pixels / 8),
            start: scroll.start,
            period: scroll.period,
            pages: Value::slice(pages),
            is_centered: scroll.is_centered,
        )
    }

    fn map(&mut self, map: &PackedMap, constant: &str, lines: &[Palette]) -> [Item; 2] {
        let planes = map.planes.iter().map(|plane| self.plane(plane));
        let animations = map.animations.iter().map(|animation| {
            let steps = animation
                .steps
                .iter()
                .map(|(tiles, ticks)| record!("TileStep", tiles: raw_tiles(tiles), ticks: *ticks));
            record!("TileAnimation", first_tile: word(animation.first_tile), steps: Value::slice(steps))
        });
        let data = record!("MapData",
            planes: Value::slice(planes),
            tiles: self.tiles(&map.tiles),
            animations: Value::slice(animations),
            palettes: palettes(lines),
        );
        let pool = option(map.pool.map(|number| {
            let name = format!("TILE_POOL_{number}");
            self.included.statics.insert(name.clone(), format!("pub static {name}: u8 = 0;\n"));
            format!("&__data::{name}")
        }));
        let (backdrop, key_color) = (option(map.backdrop), option(map.key_color));
        let streamer = option(map.is_streamed().then_some("&super::__STREAMER"));
        let facts = format!(
            "width: {}, height: {}, backdrop: {backdrop}, key_color: {key_color}, tile_pool: {pool}, \
             streamer: {streamer}",
            map.width, map.height
        );
        Item::asset(constant, "Map", &facts, data)
    }
}

fn font(PackedFont { form, tiles, cached_glyphs }: &PackedFont, constant: &str, line: &Palette) -> [Item; 2] {
    let ranges = slice(form.ranges.iter().map(|(first, count, glyph)| {
        format!("__formats::CharRange {{ first: '{}', count: {count}, glyph: {glyph} }}", first.escape_unicode())
    }));
    let ([columns, rows], stand_in) = (form.cells, form.stand_in);
    let facts = format!(
        "columns: {columns}, rows: {rows}, ranges: {ranges}, stand_in: {stand_in}, cached_glyphs: {cached_glyphs}"
    );
    Item::asset(constant, "Font", &facts, record!("FontData", tiles: raw_tiles(tiles), palette: palette(line)))
}

/// `paths` has the table and the path of each drawn asset.
fn scene(scene: &Scene, constant: &str, paths: &[(&str, String)]) -> [Item; 2] {
    let lists = TABLES.map(|table| {
        let members = scene.members.iter().map(|&member| &paths[member]).filter(|(its, _)| *its == table);
        format!("{table}: {}", slice(members.map(|(_, path)| path)))
    });
    let data = record!("SceneData", palettes: palettes(&scene.palettes), tile_count: word(scene.tiles));
    Item::asset(constant, "Scene", &lists.join(", "), data)
}
