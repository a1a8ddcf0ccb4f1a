//! Checks a built library for what would keep it from loading on a player's machine.

use std::fs;

use anyhow::{Context, Result, ensure};
use object::macho::{FAT_MAGIC, LC_CODE_SIGNATURE, MachHeader64};
use object::read::macho::{FatArch, MachHeader, MachOFatFile32};
use object::{Architecture, BinaryFormat, File, ImportFlags, LittleEndian, Object};

use crate::platform::{self, Platform};
use crate::{layout, zig};

/// How the names of the libraries that every installation has begin, in lower case.
const LINUX_SYSTEM: &[&str] =
    &["ld-linux-", "libc.so.", "libdl.so.", "libm.so.", "libpthread.so.", "librt.so."];
const ANDROID_SYSTEM: &[&str] = &["libc.so", "libdl.so", "liblog.so", "libm.so"];
const APPLE_SYSTEM: &[&str] = &["/usr/lib/", "/system/library/"];
const WINDOWS_SYSTEM: &[&str] = &[
    "advapi32.dll",
    "api-ms-win-",
    "bcrypt.dll",
    "bcryptprimitives.dll",
    "kernel32.dll",
    "msvcrt.dll",
    "ntdll.dll",
    "userenv.dll",
    "ws2_32.dll",
];

/// What Emscripten adds to a library that it links for threads.
const THREADS_EXPORT: &str = "_emscripten_tls_init";

/// What a library for one processor offers and needs.
struct Linkage {
    kind: (BinaryFormat, Architecture),
    exports: Vec<String>,
    libraries: Vec<String>,
    /// Such as `2.17`.
    glibc_versions: Vec<String>,
    /// Whether it has a signature of Apple's kind.
    is_signed: bool,
}

/// Checks the addon's library for `platform`, and prints what it needs.
pub fn check(platform: Platform) -> Result<()> {
    let path = platform.library()?;
    let symbol = platform::manifest_value("entry_symbol")?;
    let name = layout::name(&path);
    let parts = read(&fs::read(&path)?).with_context(|| format!("reading {name}"))?;
    let problems = problems(&parts, platform, &symbol);
    ensure!(problems.is_empty(), "{name} is not fit to ship: it {}", problems.join("; it "));
    for part in &parts {
        let glibc = part.glibc().map(|version| format!(" (glibc {version})")).unwrap_or_default();
        let libraries = part.libraries.join(", ");
        let libraries = if libraries.is_empty() { "no library" } else { &libraries };
        println!("{name} exports {symbol} and needs {libraries}{glibc}");
    }
    Ok(())
}

/// Joins Mach-O libraries for different processors, as `lipo` does.
pub fn make_universal(parts: &[Vec<u8>]) -> Result<Vec<u8>> {
    /// Each part starts on a page, of 2^14 bytes.
    const ALIGN: u32 = 14;
    let mut header = vec![FAT_MAGIC, parts.len().try_into()?];
    let mut universal = vec![0; 1 << ALIGN];
    for part in parts {
        let own = MachHeader64::<LittleEndian>::parse(&**part, 0)?;
        universal.resize(universal.len().next_multiple_of(1 << ALIGN), 0);
        header.extend([own.cputype(LittleEndian).0, own.cpusubtype(LittleEndian).0]);
        header.extend([universal.len().try_into()?, part.len().try_into()?, ALIGN]);
        universal.extend(part);
    }
    let header: Vec<_> = header.into_iter().flat_map(u32::to_be_bytes).collect();
    universal[..header.len()].copy_from_slice(&header);
    Ok(universal)
}

/// A universal macOS library has a part for each processor. Any other is one part.
fn read(bytes: &[u8]) -> Result<Vec<Linkage>> {
    match MachOFatFile32::parse(bytes) {
        Ok(fat) => fat.arches().iter().map(|part| Linkage::read(part.data(bytes)?)).collect(),
        Err(_) => Ok(vec![Linkage::read(bytes)?]),
    }
}

impl Linkage {
    fn read(bytes: &[u8]) -> Result<Self> {
        let file = File::parse(bytes)?;
        let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
        let (mut exports, mut libraries, mut glibc_versions) = (vec![], vec![], vec![]);
        for export in file.exports()? {
            exports.extend(export?.name().into_name().map(text));
        }
        for library in file.import_libraries()? {
            libraries.push(text(library?.name()));
        }
        for import in file.imports()? {
            if let ImportFlags::Elf { version: Some(version), .. } = import?.flags() {
                glibc_versions.extend(version.strip_prefix(b"GLIBC_").map(text));
            }
        }
        let mut is_signed = false;
        if let File::MachO64(file) = &file {
            for command in file.macho_load_commands()? {
                is_signed |= command?.cmd() == LC_CODE_SIGNATURE;
            }
        }
        let kind = (file.format(), file.architecture());
        Ok(Self { kind, exports, libraries, glibc_versions, is_signed })
    }

    fn glibc(&self) -> Option<&String> {
        self.glibc_versions.iter().max_by_key(|version| numbers(version))
    }
}

fn problems(parts: &[Linkage], platform: Platform, symbol: &str) -> Vec<String> {
    use Architecture::{Aarch64, X86_64};
    let (format, processors, system): (_, &[_], _) = match platform {
        Platform::LinuxX86_64 => (BinaryFormat::Elf, &[X86_64], LINUX_SYSTEM),
        Platform::LinuxArm64 => (BinaryFormat::Elf, &[Aarch64], LINUX_SYSTEM),
        Platform::WindowsX86_64 => (BinaryFormat::Pe, &[X86_64], WINDOWS_SYSTEM),
        Platform::Macos => (BinaryFormat::MachO, &[Aarch64, X86_64], APPLE_SYSTEM),
        Platform::AndroidArm64 => (BinaryFormat::Elf, &[Aarch64], ANDROID_SYSTEM),
        Platform::Ios => (BinaryFormat::MachO, &[Aarch64], APPLE_SYSTEM),
        Platform::Web { .. } => (BinaryFormat::Wasm, &[Architecture::Wasm32], &[]),
    };
    let symbol =
        if format == BinaryFormat::MachO { format!("_{symbol}") } else { symbol.to_owned() };

    let mut problems = Vec::new();
    for &processor in processors {
        let Some(part) = parts.iter().find(|part| part.kind == (format, processor)) else {
            problems.push(format!("holds no {format:?} code for {processor:?}"));
            continue;
        };
        if !part.exports.contains(&symbol) {
            problems.push(format!("does not export {symbol}"));
        }
        if format == BinaryFormat::MachO && !part.is_signed {
            problems.push(format!("is not signed for {processor:?}"));
        }
        if let Platform::Web { threads } = platform
            && threads != part.exports.iter().any(|name| name == THREADS_EXPORT)
        {
            problems.push(format!("is built {} threads", if threads { "without" } else { "with" }));
        }
        for library in &part.libraries {
            if !system.iter().any(|start| library.to_lowercase().starts_with(start)) {
                problems.push(format!("needs {library}, which a system may lack"));
            }
        }
        if let Some(glibc) = part.glibc().filter(|glibc| numbers(glibc) > numbers(zig::GLIBC)) {
            problems.push(format!("needs glibc {glibc}, which is newer than {}", zig::GLIBC));
        }
    }
    problems
}

/// A version that is not numbers, such as `PRIVATE`, counts as newer than any.
fn numbers(version: &str) -> Vec<u32> {
    version.split('.').map(|part| part.parse().unwrap_or(u32::MAX)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linux(libraries: &[&str], glibc_versions: &[&str]) -> [Linkage; 1] {
        let owned = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect();
        [Linkage {
            kind: (BinaryFormat::Elf, Architecture::X86_64),
            exports: owned(&["init"]),
            libraries: owned(libraries),
            glibc_versions: owned(glibc_versions),
            is_signed: false,
        }]
    }

    fn part(format: BinaryFormat, processor: Architecture, exports: &[&str]) -> Linkage {
        let [plain] = linux(&[], &[]);
        let exports = exports.iter().map(|name| name.to_string()).collect();
        Linkage { kind: (format, processor), exports, ..plain }
    }

    #[test]
    fn each_half_for_macos_must_be_signed() {
        let half = |processor| part(BinaryFormat::MachO, processor, &["_init"]);
        let parts = [
            Linkage { is_signed: true, ..half(Architecture::Aarch64) },
            half(Architecture::X86_64),
        ];
        assert_eq!(problems(&parts, Platform::Macos, "init"), ["is not signed for X86_64"]);
    }

    #[test]
    fn neither_web_library_passes_for_the_other() {
        let check = |exports, threads| {
            let parts = [part(BinaryFormat::Wasm, Architecture::Wasm32, exports)];
            problems(&parts, Platform::Web { threads }, "init")
        };
        assert_eq!(check(&["init"], true), ["is built without threads"]);
        assert_eq!(check(&["init", THREADS_EXPORT], false), ["is built with threads"]);
        assert_eq!(check(&["init", THREADS_EXPORT], true), [""; 0]);
    }

    #[test]
    fn a_library_that_needs_only_an_old_system_is_fit() {
        let parts = linux(&["libc.so.6"], &["2.2.5", "2.28", "2.9"]);
        assert_eq!(problems(&parts, Platform::LinuxX86_64, "init"), [""; 0]);
    }

    #[test]
    fn a_missing_symbol_a_foreign_library_and_a_new_glibc_are_each_named() {
        let parts = linux(&["libc.so.6", "libssl.so.3"], &["2.9", "2.34"]);
        assert_eq!(
            problems(&parts, Platform::LinuxX86_64, "start"),
            [
                "does not export start",
                "needs libssl.so.3, which a system may lack",
                "needs glibc 2.34, which is newer than 2.28"
            ]
        );
    }

    #[test]
    fn a_library_for_another_processor_is_refused() {
        let found = problems(&linux(&[], &[]), Platform::LinuxArm64, "init");
        assert_eq!(found, ["holds no Elf code for Aarch64"]);
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fn the_needs_of_a_real_program_are_read() {
        let parts = read(&fs::read("/bin/sh").unwrap()).unwrap();
        assert!(parts[0].libraries.contains(&"libc.so.6".to_owned()));
        assert!(parts[0].glibc().unwrap().starts_with("2."));
    }
}
