//! Expected screens, drawn straight from the source art with no help from the packer or the library.

use std::fs::File;
use std::io::BufReader;
use std::sync::LazyLock;

use mega_emulator::Picture;

use crate::repository;

/// Red, green and blue from 0 to 7.
type Levels = [u8; 3];

/// A picture with transparency.
#[derive(Clone)]
pub struct Art {
    width: i32,
    height: i32,
    pixels: Vec<Option<Levels>>,
}

impl Art {
    /// A PNG under `assets/`.
    pub fn load(name: &str) -> Self {
        let file = File::open(repository("assets").join(name)).expect("the art exists");
        let mut decoder = png::Decoder::new(BufReader::new(file));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().expect("it is a PNG");
        let mut bytes = vec![0; reader.output_buffer_size().expect("it fits in memory")];
        let info = reader.next_frame(&mut bytes).expect("it is a PNG");
        let pixels = bytes.as_chunks().0.iter().map(|&[r, g, b, a]| (a != 0).then_some([r >> 5, g >> 5, b >> 5]));
        Self { width: info.width as i32, height: info.height as i32, pixels: pixels.collect() }
    }

    /// From a function of x and y.
    pub fn from_fn(width: i32, height: i32, pixel: impl Fn(i32, i32) -> Option<Levels>) -> Self {
        Self { width, height, pixels: (0..width * height).map(|index| pixel(index % width, index / width)).collect() }
    }

    /// A pixel; outside the picture it is transparent.
    pub fn get(&self, x: i32, y: i32) -> Option<Levels> {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        inside.then(|| self.pixels[(y * self.width + x) as usize]).flatten()
    }

    /// One frame of a sheet.
    pub fn frame(&self, width: i32, height: i32, index: i32) -> Self {
        let columns = self.width / width;
        Self::from_fn(width, height, |x, y| self.get(index % columns * width + x, index / columns * height + y))
    }

    /// Mirrored.
    pub fn flipped(&self, across: bool, down: bool) -> Self {
        let mirror = |place, size, on| if on { size - 1 - place } else { place };
        let Self { width, height, .. } = *self;
        Self::from_fn(width, height, |x, y| self.get(mirror(x, width, across), mirror(y, height, down)))
    }

    /// A line of the built-in font. A pixel of its drawing is doubled to the right unless that closes a gap.
    pub fn text(text: &str) -> Self {
        static DRAWING: LazyLock<Vec<String>> = LazyLock::new(|| {
            let drawing = std::fs::read_to_string(repository("rom/megadrive/src/video/picture/text/builtin_font.txt"));
            drawing.expect("the font exists").lines().filter(|line| !line.is_empty()).map(String::from).collect()
        });
        let glyphs: Vec<usize> = text.chars().map(|character| (character as usize - 32).min(95)).collect();
        Self::from_fn(glyphs.len() as i32 * 8, 8, |x, y| {
            let glyph = glyphs[x as usize / 8];
            let row = &DRAWING[glyph / 16 * 8 + y as usize].as_bytes()[glyph % 16 * 6..];
            let inked = |x: i32| (1..6).contains(&x) && row[x as usize - 1] == b'#';
            (inked(x % 8) || inked(x % 8 - 1) && !inked(x % 8 + 1)).then_some([7; 3])
        })
    }
}

/// A screen, painted from back to front.
#[derive(Clone)]
pub struct Canvas(Art);

impl Canvas {
    /// 320x224 pixels of one colour.
    pub fn new(backdrop: Levels) -> Self {
        Self::sized(320, 224, backdrop)
    }

    /// Another size.
    pub fn sized(width: i32, height: i32, backdrop: Levels) -> Self {
        Self(Art::from_fn(width, height, |_, _| Some(backdrop)))
    }

    /// With `art` on top, its top left corner at a pixel.
    #[must_use]
    pub fn draw(mut self, art: &Art, left: i32, top: i32) -> Self {
        for y in top.max(0)..(top + art.height).min(self.0.height) {
            for x in left.max(0)..(left + art.width).min(self.0.width) {
                let under = &mut self.0.pixels[(y * self.0.width + x) as usize];
                *under = art.get(x - left, y - top).or(*under);
            }
        }
        self
    }

    /// With a line of the built-in font on top, at a cell.
    #[must_use]
    pub fn text(self, text: &str, column: i32, row: i32) -> Self {
        self.draw(&Art::text(text), column * 8, row * 8)
    }

    /// A pixel.
    pub fn pixel(&self, x: usize, y: usize) -> Levels {
        self.0.get(x as i32, y as i32).expect("it is on the screen")
    }

    fn first_difference(&self, picture: &Picture) -> Option<(usize, usize, Levels)> {
        assert_eq!((picture.width() as i32, picture.height() as i32), (self.0.width, self.0.height));
        picture.pixels().find(|&(x, y, shown)| shown != self.pixel(x, y))
    }

    /// Whether every pixel agrees.
    pub fn matches(&self, picture: &Picture) -> bool {
        self.first_difference(picture).is_none()
    }

    /// Panics unless every pixel agrees, leaving the picture in `target/failed`.
    #[track_caller]
    pub fn check(&self, picture: &Picture) {
        Self::check_any([self.clone()], picture);
    }

    /// [`Self::check`] against the stages of an animation, and returns which it is.
    #[track_caller]
    pub fn check_any(choices: impl IntoIterator<Item = Self>, picture: &Picture) -> usize {
        let mut closest = None;
        for (index, choice) in choices.into_iter().enumerate() {
            let Some((x, y, shown)) = choice.first_difference(picture) else { return index };
            closest = closest.max(Some((y, x, shown, choice.pixel(x, y))));
        }
        let (y, x, shown, expected) = closest.expect("there is a choice");
        let name = std::thread::current().name().unwrap_or("picture").replace("::", "-");
        let path = repository(&format!("target/failed/{name}.png"));
        picture.save(&path).expect("the picture can be saved");
        panic!("pixel {x}, {y} of {} is {shown:?}, not {expected:?}", path.display());
    }
}
