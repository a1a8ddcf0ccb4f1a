//! An export template for the web, built from the source of Debian's Godot.
//!
//! It is for tests only: unoptimised, and with little more than a 2D game needs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result};

use super::debian;
use crate::{cache, emscripten, layout, process};

const OPTIONS: &str = "platform=web target=template_debug dlink_enabled=yes \
                       optimize=none debug_symbols=no lto=none scu_build=yes warnings=no \
                       builtin_certs=no modules_enabled_by_default=no disable_3d=yes \
                       disable_advanced_gui=yes";
const MODULES: [&str; 6] =
    ["freetype", "gdscript", "godot_physics_2d", "navigation_2d", "text_server_fb", "webp"];

/// Debian strips libraries from Godot's `thirdparty`. Each comes back from a source package: its
/// name, the part of it that Godot keeps, and the folder for that.
const LIBRARIES: [(&str, &str, &str); 8] = [
    ("brotli", "c", "brotli"),
    ("freetype", "", "freetype"),
    ("libpng1.6/trixie", "", "libpng"),
    ("libwebp", "", "libwebp"),
    ("libzstd", "lib", "zstd"),
    ("mbedtls", "", "mbedtls"),
    ("recastnavigation", "", "recastnavigation"),
    ("zlib", "", "zlib"),
];
/// Stand-ins for Godot's own files among those libraries, which were stripped with them.
const STAND_INS: [(&str, &str); 3] = [
    ("certs/ca-bundle.crt", ""),
    (
        "mbedtls/include/godot_core_mbedtls_config.h",
        "#define MBEDTLS_AES_C\n#define MBEDTLS_BASE64_C\n#define MBEDTLS_CTR_DRBG_C\n\
         #define MBEDTLS_ENTROPY_C\n#define MBEDTLS_MD_C\n#define MBEDTLS_MD5_C\n\
         #define MBEDTLS_SHA1_C\n#define MBEDTLS_SHA256_C\n#define MBEDTLS_CIPHER_MODE_CBC\n\
         #define MBEDTLS_CIPHER_MODE_CFB\n#define MBEDTLS_NO_DEFAULT_ENTROPY_SOURCES\n\
         #include <limits.h>\n",
    ),
    (
        "mbedtls/library/godot_core_mbedtls_platform.c",
        "#define _DEFAULT_SOURCE\n#include <string.h>\n\
         void mbedtls_platform_zeroize(void *bytes, size_t count) { explicit_bzero(bytes, count); }\n",
    ),
];

/// The template for Debian's `editor`. A build that was interrupted goes on where it stopped.
pub fn web_template(editor: &Path, threads: bool) -> Result<PathBuf> {
    let version = process::output(Command::new(editor).args(["--headless", "--version"]))?;
    let folder = cache::ensure(&cache::keyed("godot-web", version.trim()), fetch_source)?;
    let source = folder.join("godot");
    let suffix = if threads { "" } else { ".nothreads" };
    let template = source.join(format!("bin/godot.web.template_debug.wasm32{suffix}.dlink.zip"));
    if !template.exists() {
        let mut scons = Command::new("scons");
        process::prefer_programs(&mut scons, vec![emscripten::programs()?])?;
        scons.current_dir(&source).arg(format!("-j{}", thread::available_parallelism()?));
        scons.args(OPTIONS.split_whitespace()).arg(format!("threads={threads}"));
        process::run(scons.args(MODULES.map(|name| format!("module_{name}_enabled=yes"))))?;
    }
    Ok(template)
}

fn fetch_source(folder: &Path) -> Result<()> {
    let work = folder.join("apt");
    let packages: Vec<_> = LIBRARIES.iter().map(|library| library.0).chain(["godot"]).collect();
    let archives = debian::download_sources(&work, &packages)?;
    let unpack = |package: &str, part: &str, to: &Path| {
        let start = format!("{}_", package.split_once('/').map_or(package, |(name, _)| name));
        let archive = archives.iter().find(|path| layout::name(path).starts_with(&start));
        let archive = archive.with_context(|| format!("no source of {package} has come"))?;
        let unpacked = work.join(&start);
        fs::create_dir(&unpacked)?;
        let mut tar = Command::new("tar");
        tar.args(["--extract", "--strip-components=1", "--file"]).arg(archive);
        process::run(tar.current_dir(&unpacked))?;
        fs::rename(unpacked.join(part), to).with_context(|| format!("making {}", to.display()))
    };

    unpack("godot", "", &folder.join("godot"))?;
    let libraries = folder.join("godot/thirdparty");
    for (package, part, name) in LIBRARIES {
        unpack(package, part, &libraries.join(name))?;
    }
    for (name, contents) in STAND_INS {
        layout::write(&libraries.join(name), contents)?;
    }
    let png = libraries.join("libpng");
    layout::copy(&png.join("scripts/pnglibconf.h.prebuilt"), &png.join("pnglibconf.h"))?;
    Ok(fs::remove_dir_all(work)?)
}
