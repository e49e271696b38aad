//! The engine's files import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module's path within the crate, such as `["kernel", "bits"]`. Each module is one file.
type Module = Vec<String>;

struct Source {
    /// The paths that its `use` declarations name, each with whether it is only passed on.
    uses: Vec<(Vec<String>, bool)>,
    /// The paths that the rest of its code names, such as `sweep::narrowest`.
    mentions: Vec<Vec<String>>,
}

fn segments(path: &str) -> Vec<String> {
    path.split("::").map(str::to_owned).collect()
}

/// Turns `a::{b, c::{d, e as f}}` into `a::b`, `a::c::d` and `a::c::e`.
fn expand(tree: &str) -> Vec<Vec<String>> {
    let mut prefixes = vec![String::new()];
    let mut paths = Vec::new();
    for part in tree.split_inclusive(['{', '}', ',', ';']) {
        let (name, mark) = part.split_at(part.len() - 1);
        let name = name.split_whitespace().next().unwrap_or_default();
        let path = format!("{}{name}", prefixes.last().unwrap());
        match mark {
            "{" => prefixes.push(path),
            _ if name.is_empty() => {}
            _ => paths.push(segments(&path)),
        }
        if mark == "}" {
            prefixes.pop();
        }
    }
    paths
}

fn parse(text: &str) -> Source {
    let without_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut lines = without_tests.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    let mut declarations = Vec::new();
    let mut words = Vec::new();
    while let Some(line) = lines.next() {
        // A visibility such as `pub(in crate::kernel)` imports nothing.
        let rest = match line.strip_prefix("pub") {
            Some(rest) if rest.starts_with('(') => rest.split_once(") ").unwrap().1,
            rest => rest.map_or(line, str::trim_start),
        };
        if let Some(tree) = rest.strip_prefix("use ") {
            let mut tree = tree.to_owned();
            while !tree.ends_with(';') {
                tree += lines.next().unwrap();
            }
            declarations.extend(expand(&tree).into_iter().map(|path| (path, rest != line)));
        } else {
            words.extend(rest.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it)));
        }
    }
    let mentions: Vec<_> = words.iter().map(|word| segments(word.trim_end_matches(':'))).collect();
    let is_used = |path: &[String]| mentions.iter().any(|it| it.first() == path.last());
    let uses = declarations.into_iter().map(|(path, is_public)| {
        let is_passed_on = is_public && !is_used(&path);
        (path, is_passed_on)
    });
    Source {
        uses: uses.collect(),
        mentions: mentions.iter().filter(|it| it.len() > 1).cloned().collect(),
    }
}

fn read(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, Source>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = match &name[..] {
            "tests" => continue,
            "mod" | "lib" => module.to_vec(),
            _ => [module, &[name]].concat(),
        };
        if path.is_dir() {
            read(&path, &own, sources);
        } else {
            sources.insert(own, parse(&fs::read_to_string(path).unwrap()));
        }
    }
}

/// The file that defines what `path` names in the file `from`, unless that is outside the crate.
fn resolve(sources: &BTreeMap<Module, Source>, from: &Module, path: &[String]) -> Option<Module> {
    let mut module = from.clone();
    for (place, name) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match &name[..] {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            _ if sources.contains_key(&child) => module = child,
            _ if place == 0 => return None,
            _ => {
                let passed_on = sources[&module].uses.iter().find(|it| it.0.last() == Some(name));
                return match passed_on {
                    Some((path, _)) if name != "self" => resolve(sources, &module, path),
                    _ => Some(module),
                };
            }
        }
    }
    Some(module)
}

/// For each file, the other files whose items it uses.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut sources = BTreeMap::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    let imports_of = |(module, source): (&Module, &Source)| {
        let used = source.uses.iter().filter(|(_, is_passed_on)| !is_passed_on).map(|it| &it.0);
        let files = used.chain(&source.mentions).filter_map(|path| resolve(&sources, module, path));
        (module.clone(), files.filter(|file| file != module).collect())
    };
    let imports: BTreeMap<_, BTreeSet<_>> = sources.iter().map(imports_of).collect();
    let count: usize = imports.values().map(BTreeSet::len).sum();
    assert!(count > 500, "only {count} imports were seen");
    imports
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut imports = imports();
    // Take away the files that import none that is left, or that none imports. Only circles stay.
    loop {
        let left: BTreeSet<_> = imports.keys().cloned().collect();
        let imported: BTreeSet<_> = imports.values().flatten().cloned().collect();
        imports.retain(|file, others| imported.contains(file) && !others.is_disjoint(&left));
        if imports.len() == left.len() {
            break;
        }
    }
    let circles: Vec<_> = imports.keys().map(|file| file.join("/")).collect();
    assert!(circles.is_empty(), "these import each other in circles: {circles:#?}");
}

#[test]
fn each_layer_imports_only_from_lower_ones() {
    let root = include_str!("../../src/lib.rs");
    let layers: Vec<_> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let height = |file: &Module| {
        layers.iter().position(|layer| Some(*layer) == file.first().map(|it| &it[..]))
    };
    for (file, others) in imports().iter().filter(|(file, _)| !file.is_empty()) {
        for other in others {
            assert!(
                !other.is_empty() && height(other) <= height(file),
                "{file:?} imports {other:?}"
            );
        }
    }
}
