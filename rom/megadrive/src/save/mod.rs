//! Saved games, in the cartridge's battery-backed RAM.
//!
//! ```
//! use megadrive::save::{Error, Savable, Save, Slot};
//!
//! #[derive(Savable, Debug, Default, PartialEq)]
//! struct Progress {
//!     level: u8,
//!     score: u32,
//! }
//!
//! impl Save for Progress {
//!     const NAME: &str = "star courier progress";
//!     const VERSION: u16 = 1;
//! }
//!
//! const FILE: Slot<Progress> = Slot::new(0);
//!
//! # let (mut console, _machine) = megadrive::testing::console();
//! assert_eq!(console.saves.load(FILE), Err(Error::Empty));
//! console.saves.store(FILE, &Progress { level: 3, score: 1200 })?;
//! assert_eq!(console.saves.load(FILE)?.score, 1200);
//! # Ok::<(), Error>(())
//! ```
//!
//! A slot holds two copies and a store overwrites the older, so a power cut leaves the old save or the new one.
#![doc(alias("SRAM", "save RAM", "battery"))]

mod checksum;
mod description;
mod list;
mod place;
mod ram;
mod reader;
mod record;
mod savable;
mod slot;
mod storage;
mod survey;
#[cfg(not(target_arch = "m68k"))]
mod testing;
mod writer;

use core::cmp::Ordering;
use core::fmt;
use core::marker::PhantomData;

#[doc(hidden)]
pub use description::{Names, shape};
/// Implements [`Savable`](trait@Savable) for a struct or an enum whose fields all have it.
///
/// Fields and variants may be renamed, and new variants may go at the end. Any other change needs a new
/// [`Save::VERSION`]; without one, older saves are [`Error::Unreadable`].
pub use mega_macros::Savable;
pub use reader::Reader;
use record::Record;
pub use savable::Savable;
pub use slot::Slot;
use storage::{Refusal, TypeKey};
pub use writer::Writer;

/// What a game keeps in a [`Slot`].
///
/// ```
/// use megadrive::save::{Savable, Save};
///
/// #[derive(Savable)]
/// struct Record(u32);
///
/// impl Save for Record {
///     const NAME: &str = "star courier record";
///     const VERSION: u16 = 1;
/// }
/// ```
pub trait Save: Savable {
    /// Tells this save from other kinds, and from what another game left on the same cartridge. Never change it.
    const NAME: &'static str;

    /// Raise it whenever the saved fields change.
    const VERSION: u16;

    /// Makes a value from a save of an earlier `version`. By default there is no way to.
    ///
    /// It must read every value of the old save in order, also those that it drops, or the save is
    /// [`Error::Unreadable`].
    ///
    /// ```
    /// # use megadrive::save::{Reader, Savable, Save};
    /// #[derive(Savable)]
    /// struct Progress {
    ///     level: u8,
    ///     score: u32,
    ///     lives: u8,
    /// }
    ///
    /// impl Save for Progress {
    ///     const NAME: &str = "star courier progress";
    ///     const VERSION: u16 = 2;
    ///
    ///     fn migrate(version: u16, old: &mut Reader) -> Option<Self> {
    ///         match version {
    ///             1 => Some(Progress { level: old.read()?, score: old.read()?, lives: 3 }),
    ///             _ => None,
    ///         }
    ///     }
    /// }
    /// ```
    fn migrate(version: u16, old: &mut Reader) -> Option<Self> {
        let _ = (version, old);
        None
    }
}

/// Why a save was not loaded, stored or erased.
///
/// ```
/// # use megadrive::save::{Error, Savable, Save, Slot};
/// # #[derive(Savable)] struct Progress { level: u8 }
/// # impl Save for Progress { const NAME: &str = "progress"; const VERSION: u16 = 1; }
/// # const FILE: Slot<Progress> = Slot::new(0);
/// # let (console, _machine) = megadrive::testing::console();
/// let choice = match console.saves.load(FILE) {
///     Ok(_) => "CONTINUE",
///     Err(Error::Unreadable { .. }) => "ERASE THE OLD SAVE?",
///     Err(_) => "NEW GAME",
/// };
/// # assert_eq!(choice, "NEW GAME");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The slot holds no intact save of this name.
    Empty,
    /// The slot holds an intact save that this build cannot read: it is of a later version, [`Save::migrate`] refused
    /// it or did not read all of it, or the type changed and the version did not.
    ///
    /// [`Saves::store`] refuses to overwrite such a save until the game calls [`Saves::erase`].
    Unreadable {
        /// The version that it was stored with.
        version: u16,
    },
    /// What was written did not read back: the cartridge has no save RAM, or it is faulty.
    NoSaveRam,
    /// The cartridge's save RAM ends before the slot does. One with 8 KiB has only slots 0 to 3.
    SaveRamTooSmall,
    /// Storing would destroy another of this game's saves, whose slots overlap these.
    Overlap {
        /// The first slot of that save.
        slot: u8,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("there is no save"),
            Self::Unreadable { version } => {
                write!(f, "the save of version {version} cannot be read; migrate it, or erase the slot to replace it")
            }
            Self::NoSaveRam => f.write_str("the cartridge has no working save RAM"),
            Self::SaveRamTooSmall => {
                f.write_str("the cartridge's save RAM is too small for this slot; use a lower one")
            }
            Self::Overlap { slot } => write!(f, "the save in slot {slot} is in the way; erase it, or use other slots"),
        }
    }
}

impl core::error::Error for Error {}

/// The cartridge's save RAM (SRAM). A ROM declares it in its header if it calls any of these methods.
///
/// ```
/// # use megadrive::save::{Error, Savable, Save, Slot};
/// # #[derive(Savable, Default)] struct Progress { level: u8 }
/// # impl Save for Progress { const NAME: &str = "progress"; const VERSION: u16 = 1; }
/// # let (mut console, _machine) = megadrive::testing::console();
/// const FILE: Slot<Progress> = Slot::new(0);
///
/// let mut progress = console.saves.load(FILE).unwrap_or_default();
/// progress.level += 1;
/// console.saves.store(FILE, &progress)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
#[doc(alias("SRAM", "SRAM_enable", "SRAM_enableRO", "SRAM_disable"))]
pub struct Saves(PhantomData<*mut ()>);

impl Saves {
    pub(crate) const fn new() -> Self {
        Self(PhantomData)
    }

    /// The slot's save. A save of an earlier version is migrated, and stays as it is until the game next stores.
    ///
    /// ```
    /// # use megadrive::save::{Savable, Save, Slot};
    /// # #[derive(Savable)] struct Progress { level: u8 }
    /// # impl Save for Progress { const NAME: &str = "progress"; const VERSION: u16 = 1; }
    /// # const FILE: Slot<Progress> = Slot::new(0);
    /// # let (console, _machine) = megadrive::testing::console();
    /// let level = console.saves.load(FILE).map_or(1, |progress| progress.level);
    /// # assert_eq!(level, 1);
    /// ```
    #[doc(alias("SRAM_readByte", "SRAM_readWord", "SRAM_readLong"))]
    pub fn load<T: Save>(&self, slot: Slot<T>) -> Result<T, Error> {
        let record = slot.claims().find().ok_or(Error::Empty)?;
        let value = read(&record).ok_or(Error::Unreadable { version: record.version() })?;
        storage::note_readable(&record, TypeKey::of::<T>());
        Ok(value)
    }

    /// Replaces the slot's save, and checks the result. If it fails, or the power does, the slot keeps what it had.
    ///
    /// It never overwrites a save that is [`Error::Unreadable`]. To replace such a save, erase it first:
    ///
    /// ```
    /// # use megadrive::save::{Error, Savable, Save, Slot};
    /// # #[derive(Savable)] struct Progress { level: u8 }
    /// # impl Save for Progress { const NAME: &str = "progress"; const VERSION: u16 = 1; }
    /// # const FILE: Slot<Progress> = Slot::new(0);
    /// # let (mut console, _machine) = megadrive::testing::console();
    /// # let (progress, player_agrees) = (Progress { level: 1 }, || true);
    /// match console.saves.store(FILE, &progress) {
    ///     Err(Error::Unreadable { .. }) if player_agrees() => {
    ///         console.saves.erase(FILE)?;
    ///         console.saves.store(FILE, &progress)
    ///     }
    ///     result => result,
    /// }?;
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("SRAM_writeByte", "SRAM_writeWord", "SRAM_writeLong"))]
    pub fn store<T: Save>(&mut self, slot: Slot<T>, value: &T) -> Result<(), Error> {
        loop {
            match slot.claims().store(TypeKey::of::<T>(), &|writer| writer.write(value)) {
                Ok(()) => return Ok(()),
                Err(Refusal::Failed(error)) => return Err(error),
                Err(Refusal::Unread(record)) => try_reading::<T>(&record)?,
            }
        }
    }

    /// Empties the slot, even if its save is [`Error::Unreadable`].
    ///
    /// ```
    /// # use megadrive::save::{Error, Savable, Save, Slot};
    /// # #[derive(Savable)] struct Progress { level: u8 }
    /// # impl Save for Progress { const NAME: &str = "progress"; const VERSION: u16 = 1; }
    /// # const FILE: Slot<Progress> = Slot::new(0);
    /// # let (mut console, _machine) = megadrive::testing::console();
    /// console.saves.erase(FILE)?;
    /// assert!(matches!(console.saves.load(FILE), Err(Error::Empty)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn erase<T: Save>(&mut self, slot: Slot<T>) -> Result<(), Error> {
        slot.claims().erase()
    }
}

#[inline(always)]
fn read<T: Save>(record: &Record) -> Option<T> {
    let mut reader = Reader::new(record);
    match record.version().cmp(&T::VERSION) {
        Ordering::Less => T::migrate(record.version(), &mut reader).filter(|_| reader.has_migrated(record)),
        Ordering::Equal => reader.read().filter(|_| reader.has_read::<T>(record)),
        Ordering::Greater => None,
    }
}

/// It has a whole `T` on the stack, so it is neither inlined nor called through a pointer, which would count towards
/// the worst case of every such call.
#[inline(never)]
fn try_reading<T: Save>(record: &Record) -> Result<(), Error> {
    read::<T>(record).ok_or(Error::Unreadable { version: record.version() })?;
    storage::note_readable(record, TypeKey::of::<T>());
    Ok(())
}
