//! Keeps a program's generated code for its next build: whole, for when the IR is the same, and function by function.

use std::hash::Hash;
use std::path::PathBuf;
use std::time::SystemTime;
use std::{env, fs};

use anyhow::Result;
use mega_codegen::Memo;
use mega_files::cache;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) struct CodeCache {
    path: PathBuf,
    /// The length and date of this tool. Another build of it may generate other code.
    tool: (u64, SystemTime),
}

impl CodeCache {
    /// There is none if the tool cannot identify itself, or if passes are to be traced, for which they must run.
    pub fn at(path: PathBuf) -> Option<Self> {
        let file = env::current_exe().and_then(fs::metadata).ok()?;
        let tool = (file.len(), file.modified().ok()?);
        env::var_os(mega_codegen::TRACE_VARIABLE).is_none().then_some(Self { path, tool })
    }

    /// What `generate` gives. `inputs` stands for all that it depends on.
    pub fn program<T: Serialize + DeserializeOwned>(
        &self,
        inputs: &impl Hash,
        generate: impl FnOnce(&Memo) -> Result<T>,
    ) -> Result<T> {
        let key = (self.tool, mega_files::fingerprint(inputs));
        if let Some(program) = cache::read(&self.path, &key) {
            return Ok(program);
        }
        let memo_path = self.path.with_extension("functions");
        let memo: Memo = cache::read(&memo_path, &self.tool).unwrap_or_default();
        let program = generate(&memo)?;
        cache::write(&memo_path, &self.tool, &memo);
        cache::write(&self.path, &key, &program);
        Ok(program)
    }
}

#[cfg(test)]
mod tests {
    use mega_codegen::{Guide, Input, Options, compile_guided};

    use super::*;

    /// How many steps it takes to generate a function, in a program that is known by `version`.
    fn steps(cache: &CodeCache, version: u32) -> usize {
        let input = Input { program: "define i16 @one() {\nstart:\n  ret i16 1\n}\n", libraries: &[] };
        let mut steps = 0;
        let generate = |memo: &Memo| {
            compile_guided(&input, None, Guide::None, &Options::default(), memo)?;
            steps = memo.steps_run();
            Ok(version)
        };
        assert_eq!(cache.program(&version, generate).unwrap(), version);
        steps
    }

    #[test]
    fn functions_outlast_an_edit_but_not_another_tool() {
        let folder = tempfile::tempdir().unwrap();
        let cache =
            |length| CodeCache { path: folder.path().join("game.code"), tool: (length, SystemTime::UNIX_EPOCH) };
        assert_eq!([steps(&cache(1), 1), steps(&cache(1), 2), steps(&cache(2), 2)], [3, 0, 3]);
    }
}
