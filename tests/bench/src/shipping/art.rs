//! Each scene's map, image and sprite sheets. No two share a tile.

use std::fmt::Write;

use super::{SCENES, noise, sprites_in};

const FRAMES: usize = 6;
/// Of 16x16 pixels.
const MAP_TILES: usize = 70;
const MAP_SIZE: (usize, usize) = (64, 16);
/// The palette entry that only edits use. Each gives it another colour.
const NEW_COLOR: usize = 15;

pub fn manifest(scene: usize) -> String {
    let sprites: Vec<String> = (0..sprites_in(scene)).map(|sprite| format!("s{scene}_{sprite}")).collect();
    let mut text = format!(
        "[scenes.s{scene}]\nmaps = ['m{scene}']\nimages = ['i{scene}']\nsprites = {sprites:?}\n\
         [maps.m{scene}]\nfile = 'art/m{scene}.tmx'\ncompression = 'small'\n\
         [images.i{scene}]\nfile = 'art/i{scene}.png'\ncompression = 'fast'\n"
    );
    for (index, name) in sprites.iter().enumerate() {
        let keys =
            format!("frame = [32, 32]\nstream = {}\nanimations.walk = {{ frames = '0-5', ticks = 4 }}", index == 0);
        writeln!(text, "[sprites.{name}]\nfile = 'art/{name}.png'\ncollider = 'fit_box'\n{keys}").unwrap();
    }
    text
}

/// What every scene has besides its own.
pub const SHARED: &str = "[shared]\nsprites = ['hero']\n\
    [sprites.hero]\nfile = 'art/hero.png'\nframe = [32, 32]\nstream = true\ncollider = 'fit_box'\n\
    [sounds.bell]\nfile = 'art/bell.wav'\n";

pub fn files() -> Vec<(String, Vec<u8>)> {
    let mut files = vec![("art/hero.png".into(), hero(0)), ("art/bell.wav".into(), bell(0))];
    for scene in 0..SCENES {
        files.push((format!("art/m{scene}.tmx"), map(scene, 0)));
        files.push((format!("art/t{scene}.png"), tileset(scene, 0)));
        files.push((format!("art/i{scene}.png"), image(scene, 0)));
        let sprites =
            (0..sprites_in(scene)).map(|index| (format!("art/s{scene}_{index}.png"), sprite(scene, index, 0)));
        files.extend(sprites);
    }
    files
}

/// Each `edit` fills four more columns with one tile.
pub fn map(scene: usize, edit: usize) -> Vec<u8> {
    let (width, height) = MAP_SIZE;
    let tile = |cell: usize| if cell % width < 4 * edit { 1 } else { 1 + noise([scene, 0, cell, 0]) % MAP_TILES };
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="{width}" height="{height}" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="{MAP_TILES}" columns="10">
  <image source="t{scene}.png" width="160" height="112"/>
 </tileset>
 <layer id="1" name="ground" width="{width}" height="{height}"><data encoding="csv">{}</data></layer>
</map>"#,
        Vec::from_iter((0..width * height).map(|cell| tile(cell).to_string())).join(",")
    );
    map.into_bytes()
}

pub fn tileset(scene: usize, edit: usize) -> Vec<u8> {
    png(160, 112, scene * 3, edit, speckles(scene, 1, edit))
}

pub fn image(scene: usize, edit: usize) -> Vec<u8> {
    png(160, 40, scene * 3 + 1, edit, speckles(scene, 2, edit))
}

/// Each `edit` paints 16 more columns over, in a new colour.
fn speckles(scene: usize, kind: usize, edit: usize) -> impl Fn(usize, usize) -> usize {
    move |x, y| if x < 16 * edit { NEW_COLOR } else { 1 + noise([scene, kind, x, y]) % 14 }
}

pub fn sprite(scene: usize, index: usize, edit: usize) -> Vec<u8> {
    png(32 * FRAMES, 32, scene * 3 + 2, edit, discs(scene, index, edit))
}

/// Each `edit` draws one more frame at half the size, which changes its collider.
pub fn shrunk_sprite(scene: usize, index: usize, edit: usize) -> Vec<u8> {
    let disc = discs(scene, index, 0);
    let is_outside = |x: usize, y: usize| x / 32 < edit && (x % 32).abs_diff(16).max(y.abs_diff(16)) > 8;
    png(32 * FRAMES, 32, scene * 3 + 2, 0, |x, y| if is_outside(x, y) { 0 } else { disc(x, y) })
}

/// An `edit` also changes all its colours, and so the palettes of every scene.
pub fn hero(edit: usize) -> Vec<u8> {
    png(32 * FRAMES, 32, SCENES * 3 + edit, edit, discs(SCENES, 0, edit))
}

/// Each `edit` redraws one more frame as two corners of the box around the disc, in a new colour. That changes its
/// hardware sprites and its tiles, but not its collider.
fn discs(scene: usize, index: usize, edit: usize) -> impl Fn(usize, usize) -> usize {
    move |x, y| match ((x % 32).abs_diff(16).pow(2) + y.abs_diff(16).pow(2), x / 32 < edit) {
        (_, true) if [(1, 1), (31, 31)].contains(&(x % 32, y)) => NEW_COLOR,
        (250.., _) | (_, true) => 0,
        _ => 1 + noise([scene, 3 + index, x, y]) % 14,
    }
}

/// Each `edit` makes it longer and lower.
pub fn bell(edit: usize) -> Vec<u8> {
    const RATE: u32 = 13_300;
    let len = 2000 + 500 * edit;
    let samples = (0..len).map(|at| (128.0 + (at as f32 / (3 + edit) as f32).sin() * (len - at) as f32 / 40.0) as u8);
    // One channel of bytes.
    let format = [16, 0x1_0001, RATE, RATE, 0x8_0001].map(u32::to_le_bytes).concat();
    let [whole, data] = [36 + len, len].map(|len| (len as u32).to_le_bytes());
    [b"RIFF", &whole[..], b"WAVEfmt ", &format, b"data", &data, &Vec::from_iter(samples)].concat()
}

fn png(width: usize, height: usize, palette: usize, edit: usize, entry: impl Fn(usize, usize) -> usize) -> Vec<u8> {
    let color = |entry: usize| [0, 3, 6].map(|shift| (((palette * 11 + entry * 37) >> shift) % 8 * 36) as u8);
    let pixels: Vec<u8> = (0..width * height).map(|at| entry(at % width, at / width) as u8).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(Vec::from_iter((0..NEW_COLOR).chain([NEW_COLOR + edit]).flat_map(color)));
    encoder.set_trns(vec![0]);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).expect("memory takes any write");
    bytes
}
