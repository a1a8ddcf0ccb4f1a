//! Godot's official releases, downloaded into the private folder.
//!
//! Each file is held to the SHA-512 sum that its release lists before it is unpacked.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha512};

use crate::platform::Platform;
use crate::{archive, cache, layout, process};

const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";
const SUMS: &str = "SHA512-SUMS.txt";

pub struct Release {
    /// Such as `4.6.3-stable`.
    tag: String,
    mirror: String,
    platform: Platform,
    cache: PathBuf,
}

impl Release {
    pub fn new(version: &str) -> Result<Self> {
        Ok(Self {
            tag: tag(version).with_context(|| format!("\"{version}\" is no version of Godot"))?,
            mirror: process::setting("GOAP_GODOT_MIRROR").unwrap_or(RELEASES.to_owned()),
            platform: Platform::host()?,
            cache: cache::folder()?,
        })
    }

    pub fn editor(&self) -> Result<PathBuf> {
        let stem = format!("Godot_v{}", self.tag);
        let (suffix, program) = match self.platform {
            Platform::LinuxX86_64 => ("linux.x86_64", format!("{stem}_linux.x86_64")),
            Platform::LinuxArm64 => ("linux.arm64", format!("{stem}_linux.arm64")),
            // The console wrapper passes the editor's output on.
            Platform::WindowsX86_64 => ("win64.exe", format!("{stem}_win64_console.exe")),
            Platform::Macos => ("macos.universal", "Godot.app/Contents/MacOS/Godot".to_owned()),
            other => unreachable!("no recipe runs on {other:?}"),
        };
        let folder = cache::ensure_in(&self.cache, &format!("godot-{}", self.tag), |folder| {
            let zip = self.download(&format!("{stem}_{suffix}.zip"), folder)?;
            archive::unpack(&zip, folder)?;
            ensure!(folder.join(&program).exists(), "the download holds no {program}");
            layout::make_executable(&folder.join(&program))?;
            Ok(fs::remove_file(zip)?)
        });
        Ok(folder.context("set GODOT to use a Godot of your own")?.join(program))
    }

    /// This platform's release export template. All platforms' come as one download.
    pub fn release_template(&self) -> Result<PathBuf> {
        let name = match self.platform {
            Platform::LinuxX86_64 => "linux_release.x86_64",
            Platform::LinuxArm64 => "linux_release.arm64",
            Platform::WindowsX86_64 => "windows_release_x86_64.exe",
            Platform::Macos => "macos.zip",
            other => unreachable!("no recipe runs on {other:?}"),
        };
        let folder = cache::ensure_in(&self.cache, &format!("template-{}", self.tag), |folder| {
            let zip =
                self.download(&format!("Godot_v{}_export_templates.tpz", self.tag), folder)?;
            archive::unpack_one(&zip, &format!("templates/{name}"), &folder.join(name))?;
            Ok(fs::remove_file(zip)?)
        })?;
        Ok(folder.join(name))
    }

    fn download(&self, name: &str, folder: &Path) -> Result<PathBuf> {
        let sums = layout::read(&self.fetch(SUMS, folder)?)?;
        let mut rows = sums.lines().filter_map(|line| line.split_once(' '));
        let row = rows.find(|(_, file)| file.trim() == name);
        let (listed, _) = row.with_context(|| format!("{SUMS} does not list {name}"))?;
        let file = self.fetch(name, folder)?;
        ensure!(sha512(&file)? == listed, "{name} does not match its checksum");
        Ok(file)
    }

    fn fetch(&self, name: &str, folder: &Path) -> Result<PathBuf> {
        let address = format!("{}/{}/{name}", self.mirror.trim_end_matches('/'), self.tag);
        eprintln!("Downloading {address}");
        let file = folder.join(name);
        let mut curl = Command::new("curl");
        curl.args(["--fail", "--silent", "--show-error", "--location", "--retry", "2"]);
        // A stalled download ends after a minute.
        curl.args(["--speed-limit", "1", "--speed-time", "60", "--noproxy", "localhost,127.0.0.1"]);
        process::output(curl.arg("--output").arg(&file).arg("--url").arg(&address))
            .with_context(|| format!("downloading {address}"))?;
        Ok(file)
    }
}

/// The release's tag for `4.5`, `4.7-beta1` or what `godot --version` prints.
fn tag(version: &str) -> Option<String> {
    let parts: Vec<&str> = version.split(['.', '-']).collect();
    let count = parts.iter().take_while(|part| part.parse::<u32>().is_ok()).count();
    let status = parts.get(count).unwrap_or(&"stable");
    let is_valid = count >= 2 && status.chars().all(|letter| letter.is_ascii_alphanumeric());
    // The first release of a series has no patch number.
    let count = if count == 3 && parts[2] == "0" { 2 } else { count };
    is_valid.then(|| format!("{}-{status}", parts[..count].join(".")))
}

fn sha512(path: &Path) -> Result<String> {
    let (mut file, mut hasher, mut block) = (File::open(path)?, Sha512::new(), vec![0; 1 << 20]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(format!("{:x}", hasher.finalize())),
            length => hasher.update(&block[..length]),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::thread;

    use tempfile::TempDir;

    use super::*;

    const EDITOR: &str = "Godot_v4.5-stable_linux.x86_64";

    /// A release on a server of its own, which serves the files in the folder.
    fn release(platform: Platform) -> (Release, TempDir) {
        let folder = TempDir::new().unwrap();
        let served = folder.path().to_owned();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mirror = format!("http://{}/", listener.local_addr().unwrap());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let path = request[0].split(' ').nth(1).unwrap().strip_prefix("/4.5-stable/");
                let body = path.and_then(|name| fs::read(served.join(name)).ok());
                let status = if body.is_some() { "200 OK" } else { "404 Not Found" };
                let body = body.unwrap_or_default();
                let head = format!("HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len());
                stream.write_all(&[head.into_bytes(), body].concat()).unwrap();
            }
        });
        let cache = folder.path().join("cache");
        (Release { tag: "4.5-stable".to_owned(), mirror, platform, cache }, folder)
    }

    /// Serves a zip in which each entry holds its own name, and lists its sum.
    fn publish(folder: &TempDir, name: &str, entries: &[&str]) -> PathBuf {
        let files: Vec<_> = entries.iter().map(|&entry| (entry.into(), entry.into())).collect();
        let (zip, bytes) = (folder.path().join(name), archive::pack(&files).unwrap());
        let sums = format!("00  mono_{name}\n{:x}  {name}\n", Sha512::digest(&bytes));
        fs::write(folder.path().join(SUMS), sums).unwrap();
        fs::write(&zip, bytes).unwrap();
        zip
    }

    fn failure(release: &Release) -> String {
        format!("{:#}", release.editor().unwrap_err())
    }

    #[test]
    fn each_platform_gets_its_editor_and_downloads_it_once() {
        for (platform, zip, program) in [
            (Platform::LinuxX86_64, "linux.x86_64", EDITOR),
            (Platform::LinuxArm64, "linux.arm64", "Godot_v4.5-stable_linux.arm64"),
            (Platform::WindowsX86_64, "win64.exe", "Godot_v4.5-stable_win64_console.exe"),
            (Platform::Macos, "macos.universal", "Godot.app/Contents/MacOS/Godot"),
        ] {
            let (release, folder) = release(platform);
            let zip = publish(&folder, &format!("Godot_v4.5-stable_{zip}.zip"), &[program]);
            let editor = release.editor().unwrap();
            assert_eq!(layout::read(&editor).unwrap(), program);
            fs::remove_file(zip).unwrap();
            assert_eq!(release.editor().unwrap(), editor);
        }
    }

    #[test]
    fn an_altered_download_is_not_unpacked_and_a_later_try_succeeds() {
        let (release, folder) = release(Platform::LinuxX86_64);
        let zip = publish(&folder, &format!("{EDITOR}.zip"), &[EDITOR]);
        fs::write(zip, archive::pack(&[(EDITOR.into(), "altered".into())]).unwrap()).unwrap();
        assert!(failure(&release).ends_with("does not match its checksum"));
        assert!(!release.cache.join("godot-4.5-stable").join(EDITOR).exists());

        publish(&folder, &format!("{EDITOR}.zip"), &[EDITOR]);
        assert_eq!(layout::read(&release.editor().unwrap()).unwrap(), EDITOR);
    }

    #[test]
    fn a_missing_release_sum_or_program_is_named() {
        let (release, folder) = release(Platform::LinuxX86_64);
        assert!(failure(&release).contains("404"));
        publish(&folder, "other.zip", &[EDITOR]);
        assert!(failure(&release).ends_with(&format!("does not list {EDITOR}.zip")));
        publish(&folder, &format!("{EDITOR}.zip"), &["other"]);
        assert!(failure(&release).ends_with(&format!("holds no {EDITOR}")));
    }

    #[test]
    fn one_template_is_taken_from_them_all() {
        let (release, folder) = release(Platform::LinuxArm64);
        let templates = ["templates/linux_release.x86_64", "templates/linux_release.arm64"];
        publish(&folder, "Godot_v4.5-stable_export_templates.tpz", &templates);
        assert_eq!(layout::read(&release.release_template().unwrap()).unwrap(), templates[1]);
    }

    #[test]
    fn a_version_names_its_tag_however_it_is_written() {
        assert_eq!(tag("4.5").unwrap(), "4.5-stable");
        assert_eq!(tag("4.5.0").unwrap(), "4.5-stable");
        assert_eq!(tag("4.7-beta1").unwrap(), "4.7-beta1");
        assert_eq!(tag("4.6.3.stable.official.7d41c59c4").unwrap(), "4.6.3-stable");
        assert_eq!(tag("latest"), None);
        assert_eq!(tag("4.5-a/b"), None);
    }
}
