//! Random programs, compared between the host and the 68000.

mod aliasing;
mod batch;
mod bounds;
mod calls;
mod choices;
mod expressions;
mod generate;
mod idioms;
mod loops;
mod registers;
mod shrink;
mod statements;
mod tree;

use std::ops::Range;
use std::path::PathBuf;
use std::{fmt, fs, slice};

use anyhow::Result;
use batch::Batch;
use tree::Node;

use crate::{Image, Variant, work_dir};

/// A change to every compiled program. Tests plant bugs with it, to show that they are caught.
pub type Tamper = fn(Image) -> Result<Image>;

/// A program that the 68000 got wrong.
pub struct Finding {
    /// The seed that makes it.
    pub seed: u32,
    /// How it was compiled.
    pub variant: Variant,
    program: Node,
    failure: batch::Failure,
    tamper: Tamper,
}

/// Compiles the programs of these seeds as one crate in each variant, and gives those that fail.
pub fn check(seeds: Range<u32>, variants: &[Variant], tamper: Tamper) -> Result<Vec<Finding>> {
    check_batch(seeds, variants, tamper, false)
}

/// [`check`], keeping the IR and the host's results, so that a run with another code generator needs no rustc.
pub fn check_and_keep(seeds: Range<u32>, variant: Variant) -> Result<Vec<Finding>> {
    check_batch(seeds, &[variant], Ok, true)
}

fn check_batch(seeds: Range<u32>, variants: &[Variant], tamper: Tamper, is_kept: bool) -> Result<Vec<Finding>> {
    let programs: Vec<Node> = seeds.clone().map(generate::program).collect();
    let (mut batch, mut findings) = (Batch::new(&programs), Vec::new());
    batch.is_kept = is_kept;
    for &variant in variants {
        for ((seed, program), failure) in seeds.clone().zip(&programs).zip(batch.failures(variant, tamper)?) {
            findings.extend(failure.map(|failure| Finding {
                seed,
                variant,
                program: program.clone(),
                failure,
                tamper,
            }));
        }
    }
    Ok(findings)
}

/// The crate that holds the programs of these seeds.
pub fn source(seeds: Range<u32>) -> String {
    Batch::new(&seeds.map(generate::program).collect::<Vec<_>>()).source
}

impl Finding {
    /// Makes the program as small as it can be while it fails at the same stage.
    pub fn shrink(&mut self) -> Result<()> {
        let failures = |programs: &[Node]| Batch::new(programs).failures(self.variant, self.tamper);
        let alike =
            |failure: &Option<batch::Failure>| failure.as_ref().is_some_and(|it| it.compiled == self.failure.compiled);
        let small =
            shrink::shrink(self.program.clone(), |programs| Ok(failures(programs)?.iter().map(alike).collect()))?;
        match failures(slice::from_ref(&small))?.remove(0) {
            Some(failure) => (self.program, self.failure) = (small, failure),
            None => self.failure.message += "\n  once shrunk it fails only among other programs, so it is left whole",
        }
        Ok(())
    }

    /// The program, without the prelude.
    pub fn text(&self) -> String {
        self.program.to_string()
    }

    /// Writes the program as a crate of its own, with its IR and listing beside it. Gives the source's path.
    pub fn save(&self) -> Result<PathBuf> {
        let folder = work_dir().join("random");
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!("seed{}-{}.rs", self.seed, self.variant));
        let batch = Batch::new(slice::from_ref(&self.program));
        let ir = batch.ir(self.variant)?;
        fs::write(&path, &batch.source)?;
        fs::write(path.with_extension("ll"), &ir)?;
        if let Ok(image) = Image::compile(&ir, self.variant) {
            fs::write(path.with_extension("s"), image.program.listing())?;
        }
        Ok(path)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seed {} at level {}: {}", self.seed, self.variant, self.failure.message)
    }
}
