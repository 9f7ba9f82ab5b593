//! Compresses the files of the built-in table, which would otherwise be a tenth of the executable.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=definitions");
    let out = env::var_os("OUT_DIR").expect("Cargo names the folder");
    for entry in fs::read_dir("definitions")? {
        let entry = entry?;
        fs::write(Path::new(&out).join(entry.file_name()), lz4_flex::compress_prepend_size(&fs::read(entry.path())?))?;
    }
    Ok(())
}
