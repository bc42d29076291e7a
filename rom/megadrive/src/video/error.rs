use core::fmt;

use m68k_rt::text::write_with;

/// Into how many blocks VRAM can be divided.
pub(super) const MAX_BLOCKS: usize = 96;

/// Why the VDP cannot do what was asked. Nothing has changed.
///
/// ```
/// use megadrive::video::Error;
///
/// # let (mut console, _) = megadrive::testing::console();
/// let result = console.video.allocate_tiles(2000);
/// assert!(matches!(result, Err(Error::OutOfTiles { wanted: 2000, .. })));
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No free block of VRAM is large enough. All counts are tiles.
    #[non_exhaustive]
    OutOfTiles {
        /// What was asked for.
        wanted: u16,
        /// All that is free.
        free: u16,
        /// The largest free block.
        largest: u16,
        /// What has been dropped but may still be on screen, and is freed by the next commit.
        retired: u16,
    },
    /// VRAM is already divided into as many blocks as can be.
    TooManyBlocks,
    /// The VDP has no planes of that size, in cells.
    PlaneSize(u16, u16),
    /// This console has no such resolution.
    Resolution(u16, u16),
    /// Larger planes, or a split screen, need VRAM that holds tiles.
    TilesInTheWay,
    /// Each plane of a map needs plane A or B to itself, and that must be wider than the screen.
    PlaneCannotScroll,
    /// A map view has no room to remember another changed cell.
    TooManyEdits,
    /// The cell is from another place of a streamed map, so its tile will not stay loaded.
    StreamedCell,
    /// A streamed map has no room to keep the tile of another copied cell.
    TooManyCopiedTiles,
    /// Too many uploads are waiting for a later frame.
    QueueFull,
    /// The next vblank has no room left for what was to be queued.
    VblankFull,
    /// More than 32 sheets are in view of a stage, with a streamed one counted for each entity.
    TooManySheets,
    /// The area of a panel or of a text has fewer than these columns and rows.
    AreaTooSmall(u16, u16),
    /// A panel's image has these columns and rows, which cannot be cut into thirds.
    NotNineSlice(u16, u16),
    /// A canvas would cross its plane's edge, or the plane is 128 cells wide.
    CanvasPlace,
}

impl Error {
    // Inlined, the table of sentences would become a branch for each.
    #[inline(never)]
    fn text(&self) -> &'static str {
        match self {
            Self::OutOfTiles { .. } => "out of VRAM: # tiles wanted, # free, # in one block",
            Self::TooManyBlocks => "VRAM is in # blocks already",
            Self::PlaneSize(..) => "no plane is #x# cells: sides are 32, 64 or 128, with at most 4096 cells",
            Self::Resolution(..) => "no screen is #x#: it is 256 or 320 by 224, or by 240 on a PAL console",
            Self::TilesInTheWay => "tiles are in the way: set plane size and split screen before loading",
            Self::PlaneCannotScroll => "each plane of a map needs plane A or B to itself, at least 64 cells wide",
            Self::CanvasPlace => "a canvas must lie within a plane that is at most 64 cells wide",
            Self::TooManyEdits => "too many changed cells: raise N in MapView<N>",
            Self::StreamedCell => "that cell's tile is streamed: use copy_cell",
            Self::TooManyCopiedTiles => "a streamed map's copies come from over 8 places",
            Self::AreaTooSmall(..) => "the area needs #x# cells inside any frame",
            Self::NotNineSlice(..) => "a panel's image is #x# cells: both must be multiples of 3",
            Self::TooManySheets => "over 32 sheets in view",
            Self::VblankFull => "the next vblank is full: commit first, or queue less at a time",
            Self::QueueFull => "too many uploads are waiting: commit first",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = match *self {
            Self::OutOfTiles { wanted, free, largest, .. } => [wanted, free, largest],
            Self::PlaneSize(x, y) | Self::Resolution(x, y) | Self::AreaTooSmall(x, y) | Self::NotNineSlice(x, y) => {
                [x, y, 0]
            }
            _ => [MAX_BLOCKS as u16, 0, 0],
        };
        write_with(f, self.text(), &numbers)?;
        match *self {
            Self::OutOfTiles { retired: retired @ 1.., .. } => {
                write_with(f, "; the next commit frees # more", &[retired])
            }
            _ => Ok(()),
        }
    }
}

// The sentence, so that `unwrap` puts it on the panic screen.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}
