//! Zip files.

use std::fs::File;
use std::io::{self, Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// A zip of named contents. It holds no dates, so the same files give the same bytes.
pub fn pack(files: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o644))?;
        zip.write_all(contents)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn unpack(zip: &Path, folder: &Path) -> Result<()> {
    open(zip)?.extract(folder).with_context(|| format!("unpacking {}", zip.display()))
}

/// Unpacks the entry called `name` alone, as the file `to`.
pub fn unpack_one(zip: &Path, name: &str, to: &Path) -> Result<()> {
    let mut archive = open(zip)?;
    let mut entry = archive.by_name(name).with_context(|| format!("looking for {name}"))?;
    io::copy(&mut entry, &mut File::create(to)?).map(drop).context("unpacking")
}

fn open(zip: &Path) -> Result<ZipArchive<File>> {
    let archive = File::open(zip).map_err(Into::into).and_then(ZipArchive::new);
    archive.with_context(|| format!("opening {}", zip.display()))
}
