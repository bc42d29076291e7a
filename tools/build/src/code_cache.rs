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
