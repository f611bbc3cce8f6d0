//! Checking the programs that read and make documents.

use std::path::Path;

use tokio::process::Command;
use u1z_adapters::program;

use super::{Checks, Finding, Status};

/// Each Debian package, and a file of it. The sandbox sees only the system's Python, whatever `PATH` says.
const FOR_MAKING: [(&str, &str); 5] = [
    ("python3-matplotlib", "/usr/lib/python3/dist-packages/matplotlib"),
    ("python3-openpyxl", "/usr/lib/python3/dist-packages/openpyxl"),
    ("python3-docx", "/usr/lib/python3/dist-packages/docx"),
    ("python3-reportlab", "/usr/lib/python3/dist-packages/reportlab"),
    ("fonts-nanum", "/usr/share/fonts/truetype/nanum/NanumGothic.ttf"),
];

impl Checks {
    pub(super) async fn documents(&self) -> Finding {
        let for_reading = [
            ("poppler-utils", self.has("pdftotext")),
            ("libheif-examples", self.has("heif-convert")),
            ("tesseract-ocr", self.has("tesseract")),
            ("tesseract-ocr-kor", self.tesseract_reads_korean().await),
        ];
        let for_making = FOR_MAKING.map(|(package, file)| (package, Path::new(file).exists()));
        let packages = for_reading.into_iter().chain(for_making);
        let missing: Vec<_> = packages.filter(|(_, is_there)| !is_there).map(|(package, _)| package).collect();
        if missing.is_empty() {
            Status::Ok.of("documents", self.words.document_tools_installed())
        } else {
            Status::Warning.of("documents", self.words.document_tools_missing(missing.join(" ")))
        }
    }

    async fn tesseract_reads_korean(&self) -> bool {
        let Some(tesseract) = program::find("tesseract", self.settings.env.path()) else { return false };
        let mut command = Command::new(tesseract);
        command.arg("--list-langs");
        let Ok(Ok(listed)) = self.in_time("documents", program::run(command, &[])).await else { return false };
        String::from_utf8_lossy(&listed.stdout).lines().any(|language| language == "kor")
    }
}
