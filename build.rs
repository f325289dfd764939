//! Finds FLINT for the feature `flint`, and rebuilds when a derivation changes, since `cons examples` has them built in.

fn main() {
    println!("cargo::rerun-if-changed=derivations");
    #[cfg(feature = "flint")]
    match flint::find() {
        Some(library) => println!("cargo::rustc-env=CONS_FLINT_LIBRARY={}", library.display()),
        None => println!("cargo::error={}", flint::ADVICE),
    }
}

#[cfg(feature = "flint")]
mod flint {
    use std::env;
    use std::path::{Path, PathBuf};

    pub const ADVICE: &str = "the feature `flint` needs FLINT 2.9 or later, and it was not found. Install the package \
        libflint-dev (Debian, Ubuntu), flint-devel (Fedora) or flint (Homebrew, Arch), or set FLINT_LIB_DIR to the \
        absolute path of the folder that holds the library. In a checkout, `make install ENGINE=flint` does this for you.";

    /// Where the loader looks by itself, and where it may not.
    const FOLDERS: [&str; 3] = ["", "/usr/local/lib", "/opt/homebrew/lib"];

    /// What the program is to open at run time.
    pub fn find() -> Option<PathBuf> {
        println!("cargo::rerun-if-env-changed=FLINT_LIB_DIR");
        let file = libloading::library_filename("flint");
        let Some(folder) = env::var_os("FLINT_LIB_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from) else {
            // SAFETY: loading FLINT has no preconditions.
            let loads = |library: &PathBuf| unsafe { libloading::Library::new(library) }.is_ok();
            return FOLDERS.iter().map(|folder| Path::new(folder).join(&file)).find(loads);
        };
        if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
            // The old kind of search path also serves the libraries that FLINT itself needs from that folder.
            println!("cargo::rustc-link-arg=-Wl,--disable-new-dtags,-rpath,{}", folder.display());
        }
        Some(folder.join(file)).filter(|library| library.is_absolute() && library.exists())
    }
}
