//! The custom classes of a Tiled project, whose members' defaults no map repeats.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::node::Node;
use super::{Loader, Properties, json};
use crate::error::{Error, Result, choices};
use crate::files::{self, Sources};
use crate::limits;

/// How many folders above a map's own are searched for its project.
const FOLDERS_ABOVE: usize = 4;

#[derive(Default)]
pub struct Project {
    path: PathBuf,
    folders: Vec<String>,
    classes: HashMap<String, Class>,
}

struct Class {
    /// What may be of this class: `object`, `tile`, `layer`, `map` or `property`.
    uses: Vec<String>,
    /// An element whose properties are the members.
    members: Node,
    defaults: Option<Properties>,
}

impl Project {
    pub fn read(path: &Path, sources: &mut Sources) -> Result<Project> {
        let bytes = sources.read(path)?;
        let attempt = || {
            limits::check("bytes", bytes.len(), limits::MAP_BYTES)?;
            let root = json::value(&files::text(&bytes)?)?;
            let texts = |list: &serde_json::Value| -> Vec<String> {
                list.as_array().into_iter().flatten().filter_map(|text| Some(text.as_str()?.to_owned())).collect()
            };
            let types = root["propertyTypes"].as_array().into_iter().flatten().enumerate();
            let classes = types.filter(|(_, it)| it["type"] == "class").map(|(index, class)| {
                let members = json::property_owner(&class["members"], format!("propertyTypes[{index}]"));
                let name = class["name"].as_str().unwrap_or_default().to_owned();
                (name, Class { uses: texts(&class["useAs"]), members, defaults: None })
            });
            Ok(Project { path: path.to_owned(), folders: texts(&root["folders"]), classes: classes.collect() })
        };
        attempt().map_err(|error: Error| error.in_file(path))
    }

    /// The project in the map's folder or the nearest above, up to the root of the game or of its repository.
    pub fn find(map: &Path, sources: &mut Sources) -> Result<Project> {
        let map = map.canonicalize().unwrap_or_else(|_| map.to_owned());
        for folder in map.ancestors().skip(1).take(1 + FOLDERS_ABOVE) {
            let paths = sources.files_in(folder, "tiled-project");
            let mut projects = paths.iter().map(|path| Project::read(path, sources)).collect::<Result<Vec<_>>>()?;
            projects.retain(|project| !project.classes.is_empty());
            if projects.iter().any(|project| project.holds(&map)) {
                projects.retain(|project| project.holds(&map));
            }
            if projects.len() > 1 {
                let names = choices(projects.iter().filter_map(|project| project.path.file_name()?.to_str()));
                let cause = format!("more than one Tiled project may hold the defaults of its classes: {names}");
                return Err(Error::new(cause).fix("name the right one with the key `project`"));
            }
            if !paths.is_empty() || ["Cargo.toml", ".git"].iter().any(|root| folder.join(root).exists()) {
                return Ok(projects.pop().unwrap_or_default());
            }
        }
        Ok(Project::default())
    }

    fn holds(&self, map: &Path) -> bool {
        let mut folders = self.folders.iter().flat_map(|folder| self.path.with_file_name(folder).canonicalize());
        folders.any(|folder| map.starts_with(folder))
    }
}

impl Loader<'_> {
    /// The defaults that a class gives to an `object`, a `tile`, a `layer`, a `map` or a `property`.
    pub(super) fn class_defaults(&mut self, class: Option<&str>, kind: &str) -> Result<Properties> {
        let is_usable = |class: &&mut Class| kind == "property" || class.uses.iter().any(|usage| usage == kind);
        let name = class.unwrap_or_default();
        let Some(class) = self.project.classes.get_mut(name).filter(is_usable) else { return Ok(Properties::new()) };
        if class.defaults.is_none() {
            // Were the class among its own members, it would find these empty defaults there.
            class.defaults = Some(Properties::new());
            let members = class.members.clone();
            self.class_depth += 1;
            let defaults = limits::check("levels of classes", self.class_depth, limits::NESTING)
                .and_then(|()| self.properties(&members))
                .map_err(|error| error.in_file(&self.project.path))?;
            self.class_depth -= 1;
            self.project.classes.get_mut(name).expect("it was found above").defaults = Some(defaults);
        }
        let defaults = self.project.classes[name].defaults.clone().unwrap_or_default();
        self.count_properties(&defaults)?;
        Ok(defaults)
    }
}
