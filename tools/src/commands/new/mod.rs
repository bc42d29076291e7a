//! `cargo mega new`.

mod name;
mod workspace;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use mega_toolchain::status;

use crate::{files, sdk};
use name::Name;

const SOURCES: [(&str, &str); 7] = [
    (".gitignore", "/target\n"),
    ("Cargo.toml", include_str!("../../../template/package.toml")),
    ("README.md", include_str!("../../../template/README.md")),
    (
        "assets.toml",
        concat!(include_str!("../../../template/examples.toml"), "\n", include_str!("../../../template/ball.toml")),
    ),
    ("build.rs", include_str!("../../../template/build.rs")),
    ("src/lib.rs", include_str!("../../../template/src/lib.rs")),
    ("src/main.rs", include_str!("../../../template/src/main.rs")),
];

const SPRITE: (&str, &[u8]) = ("art/ball.png", include_bytes!("../../../template/art/ball.png"));

/// What a manifest may hold only at the root of a workspace.
const ROOT_TABLES: &str = include_str!("../../../template/workspace.toml");

/// Starts the game on the versions of its dependencies that this tool was tested with. Cargo drops the rest.
/// It holds `half`, which `fixed` needs, at 2.4: later versions add `zerocopy` to every game's first build.
const LOCK_FILE: &str = include_str!(env!("MEGA_LOCK_FILE"));

#[derive(Args)]
pub struct New {
    /// The folder to make; it may exist if it is empty
    dir: PathBuf,
    /// The package's name [default: made from the folder's]
    #[arg(long)]
    name: Option<String>,
}

impl New {
    pub fn run(&self) -> Result<()> {
        let shown = self.dir.display();
        let given_name = self.name.as_deref().map(Name::exactly).transpose()?;
        let existed = self.dir.exists();
        ensure!(!existed || is_empty(&self.dir), "{shown} exists and is not an empty folder; choose another name");
        fs::create_dir_all(&self.dir).with_context(|| format!("cannot make {shown}"))?;

        let folder = fs::canonicalize(&self.dir)?;
        let name = given_name.unwrap_or_else(|| Name::like(&folder.file_name().unwrap_or_default().to_string_lossy()));
        if let Err(error) = write_game(&folder, &name) {
            for made in ["art", "src", sdk::FOLDER] {
                let _ = fs::remove_dir_all(folder.join(made));
            }
            if !existed {
                let _ = fs::remove_dir(&folder);
            }
            return Err(error);
        }
        status::step("Created", format_args!("`{}` in {shown}; play it there with `cargo mega run`", name.package()));
        Ok(())
    }
}

/// A repository that has no files yet counts as empty.
fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(|entry| entry.file_name() == ".git"))
}

fn write_game(folder: &Path, name: &Name) -> Result<()> {
    // The games of one workspace must share an SDK, as its lock file holds each package once.
    let root = workspace::that_includes(folder);
    let depth = folder.ancestors().position(|ancestor| Some(ancestor) == root).unwrap_or(0);
    sdk::install(&root.unwrap_or(folder).join(sdk::FOLDER))?;

    let sdk_path = "../".repeat(depth) + sdk::FOLDER;
    let fill = |text: &str| {
        text.replace("{{sdk}}", &sdk_path)
            .replace("{{workspace}}", if root.is_some() { "" } else { ROOT_TABLES })
            .replace("template_game", &name.library())
            .replace("{{title}}", &name.title())
            .replace("{{name}}", name.package())
    };
    let texts = SOURCES.map(|(path, text)| (folder.join(path), (fill(text).trim_end().to_owned() + "\n").into_bytes()));
    let mut files = Vec::from_iter(texts.into_iter().chain([(folder.join(SPRITE.0), SPRITE.1.to_vec())]));
    if root.is_none() {
        files.push((folder.join("Cargo.lock"), LOCK_FILE.into()));
    }
    files::replace_all(&files)?;
    // If cargo has yet to hear of some dependency, the first build does this instead.
    let _ = mega_toolchain::tidy_lock_file(&folder.join("Cargo.toml"));
    Ok(())
}
