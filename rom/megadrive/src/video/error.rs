use core::fmt;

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

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OutOfTiles { wanted, free, largest, retired } => {
                write!(f, "out of VRAM: {wanted} tiles wanted, {free} free, {largest} in one block")?;
                if retired == 0 { Ok(()) } else { write!(f, "; the next commit frees {retired} more") }
            }
            Self::TooManyBlocks => write!(f, "VRAM is in {} blocks already", MAX_BLOCKS),
            Self::PlaneSize(columns, rows) => {
                write!(f, "no plane is {columns}x{rows} cells: sides are 32, 64 or 128, with at most 4096 cells")
            }
            Self::Resolution(width, height) => {
                write!(f, "no screen is {width}x{height}: it is 256 or 320 by 224, or by 240 on a PAL console")
            }
            Self::TilesInTheWay => f.write_str("tiles are in the way: set plane size and split screen before loading"),
            Self::PlaneCannotScroll => {
                f.write_str("each plane of a map needs plane A or B to itself, at least 64 cells wide")
            }
            Self::CanvasPlace => f.write_str("a canvas must lie within a plane that is at most 64 cells wide"),
            Self::TooManyEdits => f.write_str("too many changed cells: raise N in MapView<N>"),
            Self::StreamedCell => f.write_str("that cell's tile is streamed: use copy_cell"),
            Self::TooManyCopiedTiles => f.write_str("a streamed map's copies come from over 8 places"),
            Self::AreaTooSmall(columns, rows) => write!(f, "the area needs {columns}x{rows} cells inside any frame"),
            Self::NotNineSlice(columns, rows) => {
                write!(f, "a panel's image is {columns}x{rows} cells: both must be multiples of 3")
            }
            Self::TooManySheets => f.write_str("over 32 sheets in view"),
            Self::VblankFull => f.write_str("the next vblank is full: commit first, or queue less at a time"),
            Self::QueueFull => f.write_str("too many uploads are waiting: commit first"),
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
