//! Joins a map's cells two by two, into the cells of 8x16 pixels that an interlaced screen has.

use std::collections::HashMap;

use super::{Importer, PRIORITY, Scenery};
use crate::color::{Drawing, RgbaTile};
use crate::error::Result;
use crate::limits;
use crate::picture::{Area, CLEAR, is_opaque};

const EMPTY: RgbaTile = [[CLEAR; 8]; 8];

pub struct Pairs {
    pub drawing: Drawing,
    /// For each plane. Both cells of a pair have its unit.
    cells: Vec<Vec<u16>>,
    clocks: Vec<Option<usize>>,
    /// The pairs whose two cells disagree, by their pixel in the map.
    mixed_priority: Vec<[usize; 2]>,
    mixed_clocks: Vec<[usize; 2]>,
}

impl Pairs {
    /// `singles` has the scenery's units.
    pub fn of(scenery: &Scenery, singles: &Drawing) -> Result<Pairs> {
        let (cells, clocks, mixed_priority, mixed_clocks) = Default::default();
        let mut pairs = Pairs { drawing: Drawing::new("pair of tiles"), cells, clocks, mixed_priority, mixed_clocks };
        let mut known = HashMap::new();
        let tiles = |unit: usize| &singles.tiles[singles.units[unit].tiles.clone()];
        for plane in &scenery.planes {
            let (mut cells, columns) = (plane.cells.clone(), plane.columns());
            for top in (0..cells.len()).filter(|at| (at / columns).is_multiple_of(2)) {
                // A plane's last row may have none below it.
                let both = [top, top + columns].map(|at| plane.cells.get(at).copied());
                let units = both.map(|cell| cell.map(|cell| usize::from(cell & !PRIORITY)));
                let clocks = units.map(|unit| scenery.unit_clocks[unit?]);
                let (clock, [x, y]) = (clocks[0].or(clocks[1]), plane.place(top % columns, top / columns));
                pairs.mixed_clocks.extend(clocks[1].filter(|_| clocks[1] != clock).map(|_| [x, y]));

                let priority = both.iter().flatten().fold(0, |bits, cell| bits | cell & PRIORITY);
                let is_drawn = |cell: u16| tiles(cell.into())[0].as_flattened().iter().any(|&pixel| is_opaque(pixel));
                let is_raised = priority != 0 && both.iter().flatten().any(|&cell| cell < PRIORITY && is_drawn(cell));
                pairs.mixed_priority.extend(is_raised.then_some([x, y]));

                let unit = *known.entry(units).or_insert_with(|| {
                    let tile = |half: usize, step: usize| {
                        units[half].map_or(EMPTY, |unit| tiles(unit)[if clocks[half] == clock { step } else { 0 }])
                    };
                    let steps = clock.map_or(1, |clock| scenery.clocks[clock].len());
                    pairs.clocks.push(clock);
                    let all = (0..steps).flat_map(|step| [tile(0, step), tile(1, step)]);
                    pairs.drawing.push(all, Area { x, y, width: 8, height: 16 }) as u16
                });
                limits::check("different tiles", pairs.drawing.tiles.len(), limits::DISTINCT_TILES)?;
                cells.iter_mut().skip(top).step_by(columns).take(2).for_each(|cell| *cell = unit | priority);
            }
            pairs.cells.push(cells);
        }
        Ok(pairs)
    }

    pub(super) fn replace_cells(self, scenery: &mut Scenery, importer: &mut Importer) {
        importer.warn_of(&self.mixed_priority, "of 8x16 have priority in one half only, and take it as a whole");
        importer.warn_of(&self.mixed_clocks, "of 8x16 hold differently timed animations, of which only one plays");
        scenery.planes.iter_mut().zip(self.cells).for_each(|(plane, cells)| plane.cells = cells);
        (scenery.unit_clocks, scenery.is_paired) = (self.clocks, true);
    }
}
