//! The object files and archives that the manifest's `link` names.

use std::fs;

use anyhow::{Context, Result};
use mega_link::Objects;

use crate::Project;

impl Project {
    /// Nothing if it names none. They are read after cargo has run, so a build script may make them.
    pub(crate) fn objects(&self) -> Result<Option<Objects>> {
        let mut objects = Objects::default();
        for (name, path) in &self.settings.link {
            let contents = fs::read(path).with_context(|| {
                format!("cannot read {}, which `link` names in {}", path.display(), self.manifest_path().display())
            })?;
            objects.add(name, &contents)?;
        }
        Ok((!self.settings.link.is_empty()).then_some(objects))
    }
}
