//! Remembers the result of each slow step on each function, under a hash of the step's input.
//!
//! A step sees nothing but a copy of its input, made from the very bytes that are hashed, so no field can be missing
//! from a key. In those bytes, symbols and locations have numbers of the function's own, which edits elsewhere leave
//! alone. A result comes back as bytes too, so a new one takes the same path as one that is remembered.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use mega_isa::{Numbering, Symbols};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Result};

type Key = [u64; 2];

/// The work of an earlier compilation. Only the same build of the code generator may be given it.
///
/// It serialises as the results that have been asked for since it was made or deserialised, so it does not grow from
/// one compilation to the next.
///
/// ```
/// use mega_codegen::{Guide, Input, Memo, Options, compile_guided};
///
/// let input = Input { program: "define i16 @one() {\nstart:\n  ret i16 1\n}\n", libraries: &[] };
/// let memo = Memo::default();
/// compile_guided(&input, None, Guide::None, &Options::default(), &memo)?;
/// let steps = memo.steps_run();
/// compile_guided(&input, None, Guide::None, &Options::default(), &memo)?;
/// assert_eq!(memo.steps_run(), steps);
/// # Ok::<(), mega_codegen::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Memo(Mutex<Results>);

#[derive(Debug, Default)]
struct Results {
    unused: BTreeMap<Key, Vec<u8>>,
    used: BTreeMap<Key, Vec<u8>>,
    steps_run: usize,
}

/// A step that gives an `O` for an `I`.
pub(crate) struct Step<I, O> {
    /// Tells its results from those of other steps.
    pub name: &'static str,
    /// Not a closure, which could depend on more than its input. It is given names only to print a trace with.
    pub run: fn(I, Option<&Symbols>) -> Result<O>,
}

fn broken(error: postcard::Error) -> Error {
    Error::internal(format_args!("a function cannot be copied for the cache: {error}"))
}

impl Memo {
    /// How many steps have had to be run, because their results were not here.
    pub fn steps_run(&self) -> usize {
        self.results().steps_run
    }

    fn results(&self) -> MutexGuard<'_, Results> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The step's result. With the program's symbols as `trace`, the step is run even if that is known.
    pub(crate) fn run<I, O>(&self, step: Step<I, O>, input: I, trace: Option<&Symbols>) -> Result<O>
    where
        I: Serialize + DeserializeOwned,
        O: Serialize + DeserializeOwned,
    {
        let mut numbering = Numbering::default();
        let input = numbering.apply(move || postcard::to_allocvec(&input)).map_err(broken)?;
        let key = [0, 1].map(|half: u8| BuildHasherDefault::<DefaultHasher>::new().hash_one((half, step.name, &input)));
        let output = match self.find(key).filter(|_| trace.is_none()) {
            Some(output) => output,
            None => {
                let names = trace.map(|symbols| numbering.names(symbols));
                let output = (step.run)(postcard::from_bytes(&input).map_err(broken)?, names.as_ref())?;
                let (output, mut results) = (postcard::to_allocvec(&output).map_err(broken)?, self.results());
                results.steps_run += 1;
                results.used.insert(key, output.clone());
                output
            }
        };
        numbering.apply(|| postcard::from_bytes(&output)).map_err(broken)
    }

    fn find(&self, key: Key) -> Option<Vec<u8>> {
        let mut results = self.results();
        if let Some(output) = results.unused.remove(&key) {
            results.used.insert(key, output);
        }
        results.used.get(&key).cloned()
    }
}

/// Serde would take a `Vec<u8>` a byte at a time.
struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Serialize for Memo {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.results().used.iter().map(|(key, output)| (key, Bytes(output))))
    }
}

impl<'de> Deserialize<'de> for Memo {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let stored = BTreeMap::<Key, &[u8]>::deserialize(deserializer)?;
        let unused = stored.into_iter().map(|(key, output)| (key, output.to_vec())).collect();
        Ok(Self(Mutex::new(Results { unused, ..Results::default() })))
    }
}
