use core::fmt;

/// What a [`World`](crate::World) has no room for, or cannot do.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
/// let mut world: World<(), 1> = World::new();
/// world.spawn(&THING, Vec2::ZERO, 0, ())?;
/// assert_eq!(world.spawn(&THING, Vec2::ZERO, 0, ()).err(), Some(Error::TooManyEntities));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// Every place for an entity is taken. That of a despawned one is free from the next step on.
    TooManyEntities,
    /// Some particles of a burst found no room. The others were emitted.
    TooManyParticles,
    /// Every place in a pool of [`Projectiles`](crate::Projectiles) is taken.
    TooManyProjectiles,
    /// A step had more events than it holds. The rest take their turns in the next steps, for as long as their
    /// cause lasts.
    TooManyEvents,
    /// 32 entities already have a parent. Nothing has changed.
    TooManyChildren,
    /// The child or the parent is gone, or the child would be its own ancestor. Nothing has changed.
    CannotAttach,
    /// There is no room to remember another changed tile. Nothing has changed.
    TooManyEdits,
    /// The map has no tile at that column and row.
    NoSuchTile(u16, u16),
    /// The map's tiles are not whole cells of 8x8, and so cannot be changed.
    TilesOffGrid,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooManyEntities => "too many entities: raise ENTITIES in World<D, ENTITIES>",
            Self::TooManyParticles => "too many particles: raise PARTICLES in World<D, ENTITIES, PARTICLES>",
            Self::TooManyProjectiles => "too many projectiles: raise N in Projectiles<N>",
            Self::TooManyEvents => "too many events in one step: some were put off",
            Self::TooManyChildren => "too many children: at most 32 entities can have a parent",
            Self::CannotAttach => "cannot attach: an entity is gone, or would be its own ancestor",
            Self::TooManyEdits => "too many changed tiles: raise EDITS in World<D, ENTITIES, PARTICLES, EDITS>",
            &Self::NoSuchTile(column, row) => {
                return m68k_rt::text::write_with(f, "the map has no tile at column #, row #", &[column, row]);
            }
            Self::TilesOffGrid => "only tiles whose sides are multiples of 8 can be changed",
        })
    }
}

// The sentence, so that `unwrap` puts it on the panic screen.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}
