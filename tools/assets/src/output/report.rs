//! The table of what each asset and scene costs.

use std::fmt;

use mega_formats::Palette;

use crate::assets::Assets;
use crate::compress::Blob;
use crate::error::one_line;
use crate::pack::{Body, PackedMap};
use crate::sound::PackedSound;

/// The sizes of `mega_formats`' types on the 68000.
const FRAME_BYTES: usize = 52;
const PIECE_BYTES: usize = 12;
const METASPRITE_BYTES: usize = 28;
const ENTRY_BYTES: usize = 8;
const STEP_BYTES: usize = 12;
const RANGE_BYTES: usize = 8;
const SOUND_BYTES: usize = 30;
const TRACK_BYTES: usize = 4;

/// What an asset is, and the bytes of its tiles and of its tables.
fn costs(body: &Body) -> (String, usize, usize) {
    let bytes = |blob: &Blob| blob.bytes.len();
    match body {
        Body::Sprite(sheet) => {
            let form = &sheet.form;
            // Frames that are cut alike share their tables.
            let layouts = sheet.frames.iter().zip(&form.frames).map(|(frame, form)| (&frame.pieces, form.pivot));
            let layouts = std::collections::HashSet::<_>::from_iter(layouts);
            let (layouts, pieces) = (layouts.len(), layouts.iter().map(|(pieces, _)| pieces.len()).sum::<usize>());
            let steps: usize = form.animations.iter().map(|animation| animation.steps.len()).sum();
            let (frames, animations) =
                (counted(form.frames.len(), "frame"), counted(form.animations.len(), "animation"));
            let most = counted(sheet.max_frame_pieces(), "hardware sprite");
            let size = format!("{}x{}, {frames}, {animations}, up to {most}", form.width, form.height);
            let layout_bytes = layouts * 4 * METASPRITE_BYTES + pieces * (PIECE_BYTES + 4 * ENTRY_BYTES);
            let tables = form.frames.len() * FRAME_BYTES + layout_bytes + steps * STEP_BYTES;
            (size, sheet.runs.iter().map(bytes).sum(), tables)
        }
        Body::Image(image) => {
            (format!("{}x{}", image.columns * 8, image.rows * 8), bytes(&image.tiles), image.cells.len() * 2)
        }
        Body::Map(map) => {
            let steps = map.animations.iter().flat_map(|animation| &animation.steps).map(|(tiles, _)| bytes(tiles));
            let terrain = map.level.iter().flat_map(|level| &level.terrain).map(|terrain| terrain.packed_len());
            let lists = map.pages().map(|pages| pages.table_bytes());
            let tables =
                map.planes.iter().map(|plane| plane.cells.view().packed_len()).chain(terrain).chain(lists).sum();
            let mut size = format!("{}x{}, {}", map.width, map.height, counted(map.planes.len(), "plane"));
            let objects = map.level.iter().flat_map(|level| &level.layers).map(|layer| layer.objects().len()).sum();
            if objects > 0 {
                size += &format!(", {} (not drawn)", counted(objects, "object"));
            }
            if map.is_streamed() {
                size += ", streamed";
            }
            let pages = map.pages().map(|pages| bytes(&pages.tiles));
            (size, bytes(&map.tiles) + steps.chain(pages).sum::<usize>(), tables)
        }
        Body::Proportional(font) => {
            let size = format!("proportional, {} high, {}", font.height(), counted(font.glyph_count(), "glyph"));
            (size, font.drawings.len() * 2, font.table_bytes())
        }
        Body::Font(font) => {
            let ([columns, rows], glyphs) =
                (font.form.cells, counted(font.tiles.tile_count() / font.glyph_tiles(), "glyph"));
            (
                format!("{}x{}, {glyphs}", columns * 8, rows * 8),
                bytes(&font.tiles),
                font.form.ranges.len() * RANGE_BYTES,
            )
        }
    }
}

/// How long a song or an effect is, and what it plays on.
fn describe_sound(sound: &PackedSound, shared_bytes: usize) -> String {
    let mut parts = vec![format!("{:.2} s", f64::from(sound.ticks) / 60.0)];
    parts.extend(sound.loops.then(|| "loops".into()));
    for (chip, first, end) in [("FM", 0, 6), ("PSG", 6, 10)] {
        let channels = (first..end).filter(|channel| sound.channels >> channel & 1 != 0);
        let numbers: Vec<_> = channels.map(|channel| (channel - first + 1).to_string()).collect();
        parts.extend((!numbers.is_empty()).then(|| format!("{chip} {}", numbers.join(" "))));
    }
    if !sound.samples.is_empty() {
        parts.push(format!("{} in {} bytes", counted(sound.samples.len(), "sample"), sound.sample_bytes()));
    }
    let halved = sound.samples.iter().filter(|sample| sample.is_half_rate).count();
    parts.extend((halved > 0).then(|| format!("{halved} at half rate")));
    parts.extend((shared_bytes > 0).then(|| format!("{shared_bytes} bytes saved by sharing")));
    parts.join(", ")
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The number of colours, and the lines that hold them.
fn colors(palettes: &[Palette]) -> [String; 2] {
    let mut lines: Vec<_> = palettes.iter().map(|palette| palette.line.to_string()).collect();
    lines.sort();
    [palettes.iter().map(|palette| (palette.used & !1).count_ones()).sum::<u32>().to_string(), lines.join(",")]
}

pub fn report(assets: &Assets, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut rows = vec![["asset", "ROM bytes", "in tables", "tiles", "colours", "palette lines", ""].map(String::from)];
    let mut total = 0;
    let mut push =
        |name: String, rom: Option<(usize, usize)>, tiles: String, [colors, lines]: [String; 2], remark: String| {
            total += rom.map_or(0, |(all, _)| all);
            let [all, tables] = rom.map(|(all, tables)| [all.to_string(), tables.to_string()]).unwrap_or_default();
            rows.push([one_line(&name), all, tables, tiles, colors, lines, remark]);
        };
    for (index, drawn) in assets.drawn.iter().enumerate() {
        let ((mut size, mut tiles, tables), name) = (costs(&drawn.body), format!("{}.{}", drawn.table, drawn.name));
        if let Body::Map(PackedMap { pool: Some(first), .. }) = drawn.body
            && first != index
        {
            size += &one_line(&format!(", with the tiles of maps.{}", assets.drawn[first].name));
            tiles = 0;
        }
        push(name, Some((tiles + tables, tables)), drawn.body.video_tiles().to_string(), colors(&drawn.palettes), size);
    }
    for (heard, place) in assets.heard.iter().zip(assets.sound_bundles().places) {
        let (name, tables) =
            (format!("{}.{}", heard.table, heard.name), SOUND_BYTES + place.tracks.len() * TRACK_BYTES);
        let rom = Some((place.added_bytes + tables, tables));
        let shared_bytes = heard.packed.rom_bytes().saturating_sub(place.added_bytes);
        push(name, rom, String::new(), Default::default(), describe_sound(&heard.packed, shared_bytes));
    }
    for (name, palette) in &assets.palettes {
        push(
            format!("palettes.{name}"),
            Some((size_of::<Palette>(), 0)),
            String::new(),
            colors(&[*palette]),
            String::new(),
        );
    }
    for crate::assets::Data { name, blob, .. } in &assets.data {
        let remark = blob.as_ref().map_or("converted by build.rs".into(), |blob| counted(blob.unpacked_len, "byte"));
        push(
            format!("data.{name}"),
            blob.as_ref().map(|blob| (blob.bytes.len(), 0)),
            String::new(),
            Default::default(),
            remark,
        );
    }
    for language in &assets.languages {
        let (name, lines) = (format!("languages.{}", language.name), counted(language.lines.len(), "line"));
        push(name, Some((language.rom_bytes(), 0)), String::new(), Default::default(), lines);
    }
    for scene in &assets.scenes {
        let remark = format!("{} left of {}", counted(scene.tile_budget - scene.tiles, "tile"), scene.tile_budget);
        push(format!("scenes.{}", scene.name), None, scene.tiles.to_string(), colors(&scene.palettes), remark);
    }
    if rows.len() > 2 {
        rows.push(["total", &total.to_string(), "", "", "", "", ""].map(String::from));
    }

    let [a, b, c, d, e, g] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    rows.iter().try_for_each(|[name, rom, tables, tiles, colors, lines, remark]| {
        writeln!(
            f,
            "{}",
            format!("{name:a$}  {rom:>b$}  {tables:>c$}  {tiles:>d$}  {colors:>e$}  {lines:g$}  {remark}").trim_end()
        )
    })
}
