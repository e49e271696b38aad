//! No import runs against the layers, which lib.rs lists from the lowest up.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn each_module_imports_only_from_lower_ones() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(folder.join("lib.rs")).unwrap();
    let layers: Vec<_> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let mut imports = 0;
    for (height, layer) in layers.iter().enumerate().filter(|(_, layer)| **layer != "tests") {
        for file in sources(&folder.join(layer)) {
            let text = fs::read_to_string(&file).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            for rest in code.flat_map(|line| line.split("crate::").skip(1)) {
                let module =
                    rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
                assert!(
                    layers[..=height].contains(&module.unwrap()),
                    "{} imports {rest}",
                    file.display()
                );
                imports += 1;
            }
        }
    }
    assert!(imports > 100, "only {imports} imports were seen");
}
