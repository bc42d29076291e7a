//! Scratch projects, and pictures to compare.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use mega_packer::{Assets, Error};
use tempfile::TempDir;

pub fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A scratch folder with a copy of `art`.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> Project {
        Project::of("art")
    }

    /// With a copy of another folder.
    pub fn of(folder: &str) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        for entry in fs::read_dir(here(folder)).unwrap().flatten() {
            fs::copy(entry.path(), project.0.path().join(entry.file_name())).unwrap();
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.text(name).contains(from), "{name} has no {from}");
        self.write(name, self.text(name).replacen(from, to, 1));
    }

    pub fn try_pack(&self, manifest: impl AsRef<[u8]>) -> Result<Assets, Error> {
        self.write("assets.toml", manifest);
        mega_packer::pack(self.path("assets.toml"), self.0.path())
    }

    pub fn pack(&self, manifest: impl AsRef<[u8]>) -> Assets {
        self.try_pack(manifest).unwrap()
    }

    /// Checks that a manifest is refused with a message that has all of `parts`.
    #[track_caller]
    pub fn refuses(&self, manifest: &str, parts: &[&str]) {
        let message = self.try_pack(manifest).err().unwrap_or_else(|| panic!("{manifest} was accepted")).to_string();
        assert!(parts.iter().all(|part| message.contains(part)), "expected {parts:?} in: {message}");
    }

    pub fn preview(&self, assets: &Assets, asset: &str) -> Art {
        assets.write_preview(asset, self.path("preview.png")).unwrap();
        Art::load(&self.path("preview.png"))
    }

    /// The preview of one entry of a table, such as `images`, with these keys.
    pub fn preview_of(&self, table: &str, keys: &str) -> Art {
        self.preview(&self.pack(format!("[{table}.it]\n{keys}")), &format!("{table}.it"))
    }

    /// A map as Tiled draws it, without its objects and SGDK's priority layers.
    pub fn rasterize(&self, map: &Path) -> Art {
        let mut command = self.tiled("tmxrasterizer");
        command.arg("--no-smoothing");
        let text = fs::read_to_string(map).unwrap();
        let masks = text.split('"').filter(|name| name.ends_with(" priority")).map(String::from);
        for name in object_layers(&text).into_iter().chain(masks) {
            command.args(["--hide-layer", &name]);
        }
        succeed(command.arg(map).arg(self.path("rasterized.png")));
        Art::load(&self.path("rasterized.png"))
    }

    pub fn tiled(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("QT_QPA_PLATFORM", "offscreen").env("HOME", self.0.path()).env("XDG_RUNTIME_DIR", self.0.path());
        command
    }
}

pub fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; tests/setup installs it"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

fn object_layers(map: &str) -> Vec<String> {
    fn within(parent: &serde_json::Value) -> Vec<String> {
        let own = (parent["type"] == "objectgroup").then(|| parent["name"].as_str().unwrap().to_owned());
        own.into_iter().chain(parent["layers"].as_array().into_iter().flatten().flat_map(within)).collect()
    }
    let name = |tag: &str| Some(tag.split('>').next()?.split(" name=\"").nth(1)?.split('"').next()?.to_owned());
    let in_xml = || map.split("<objectgroup").skip(1).filter_map(name).collect();
    serde_json::from_str(map).map_or_else(|_| in_xml(), |map| within(&map))
}

/// The console's levels of red, green and blue, or `None` where it is transparent.
pub type Pixel = Option<[u8; 3]>;

#[derive(Clone, PartialEq, Eq)]
pub struct Art {
    pub width: usize,
    pub height: usize,
    pixels: Vec<[u8; 4]>,
}

impl Art {
    pub fn new(width: usize, height: usize, pixel: impl Fn(usize, usize) -> [u8; 4]) -> Art {
        Art { width, height, pixels: (0..width * height).map(|at| pixel(at % width, at / width)).collect() }
    }

    pub fn load(path: &Path) -> Art {
        let mut decoder = png::Decoder::new(Cursor::new(fs::read(path).unwrap()));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut data).unwrap();
        let pixels = match frame.color_type.samples() {
            2 => data.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
            _ => data.as_chunks().0.to_vec(),
        };
        Art { width: frame.width as usize, height: frame.height as usize, pixels }
    }

    /// As the console shows a file: if it is indexed and has no alpha, without entry 0.
    pub fn load_keyed(path: &Path) -> Art {
        let mut art = Art::load(path);
        let mut reader = png::Decoder::new(Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
        if reader.info().color_type == png::ColorType::Indexed && reader.info().trns.is_none() {
            let mut data = vec![0; reader.output_buffer_size().unwrap()];
            let frame = reader.next_frame(&mut data).unwrap();
            let depth = frame.bit_depth as usize;
            for (row, pixels) in data.chunks(frame.line_size).zip(art.pixels.chunks_mut(art.width)) {
                let is_zero = |x: usize| row[x * depth / 8] << (x * depth % 8) >> (8 - depth) == 0;
                (0..pixels.len()).filter(|&x| is_zero(x)).for_each(|x| pixels[x] = [0; 4]);
            }
        }
        art
    }

    pub fn png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(self.pixels.as_flattened()).unwrap();
        bytes
    }

    pub fn rgba(&self, x: usize, y: usize) -> [u8; 4] {
        if x < self.width && y < self.height { self.pixels[y * self.width + x] } else { [0; 4] }
    }

    pub fn pixel(&self, x: usize, y: usize) -> Pixel {
        let [red, green, blue, alpha] = self.rgba(x, y);
        (alpha >= 128).then_some([red >> 5, green >> 5, blue >> 5])
    }

    pub fn crop(&self, left: usize, top: usize, width: usize, height: usize) -> Art {
        Art::new(width, height, |x, y| self.rgba(left + x, top + y))
    }

    /// The places where two pictures differ on the console, taking each as transparent past its edges.
    pub fn differences(&self, other: &Art) -> Vec<(usize, usize)> {
        let (width, height) = (self.width.max(other.width), self.height.max(other.height));
        let rows = (0..height).filter(|&y| self.row(y).is_none() || self.row(y) != other.row(y));
        rows.flat_map(|y| (0..width).map(move |x| (x, y)))
            .filter(|&(x, y)| self.pixel(x, y) != other.pixel(x, y))
            .collect()
    }

    fn row(&self, y: usize) -> Option<&[[u8; 4]]> {
        self.pixels.get(y * self.width..(y + 1) * self.width)
    }

    #[track_caller]
    pub fn assert_shows(&self, expected: &Art, what: &str) {
        if let wrong @ &[(x, y), ..] = &self.differences(expected)[..] {
            let (found, wanted) = (self.rgba(x, y), expected.rgba(x, y));
            panic!("{what}: {} pixels differ; ({x}, {y}) is {found:?}, not {wanted:?}", wrong.len());
        }
    }
}

/// An indexed PNG with no alpha.
pub fn indexed(width: usize, height: usize, palette: &[[u8; 4]], index: impl Fn(usize, usize) -> usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.iter().flat_map(|color| &color[..3]).copied().collect::<Vec<_>>());
    let indices: Vec<u8> = (0..width * height).map(|at| index(at % width, at / width) as u8).collect();
    encoder.write_header().unwrap().write_image_data(&indices).unwrap();
    bytes
}

/// The columns of an asset's row in the table of costs.
pub fn costs(assets: &Assets, name: &str) -> Vec<String> {
    let table = assets.to_string();
    let row = table.lines().find(|row| row.starts_with(&format!("{name} "))).unwrap_or_else(|| panic!("{table}"));
    row.split_whitespace().skip(1).map(String::from).collect()
}

/// One of the console's 512 colours.
pub fn color(number: usize) -> [u8; 4] {
    let [red, green, blue] = [0, 3, 6].map(|shift| (number >> shift & 7) as u8 * 36);
    [red, green, blue, 255]
}
