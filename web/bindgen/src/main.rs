//! `bindgen WASM FOLDER` writes a module's JavaScript bindings, so that nobody need install a tool.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let (wasm, folder) = arguments.next().zip(arguments.next()).ok_or("give WASM and FOLDER")?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.remove_name_section(true);
    Ok(bindgen.input_path(wasm).web(true)?.typescript(true).generate(folder)?)
}
