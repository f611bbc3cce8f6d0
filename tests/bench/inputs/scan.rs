//! PDFs and photos that are large because of their pixels, as real ones are.

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use super::noise;
use crate::timing::time_of;

/// One scanned page with a line of text, at three bytes a pixel.
pub fn pdf(seed: u64, width: usize, height: usize) -> Vec<u8> {
    let stream = |keys: &str, bytes: &[u8]| {
        [format!("<< {keys} /Length {} >>\nstream\n", bytes.len()).as_bytes(), bytes, b"\nendstream"].concat()
    };
    let resources =
        "<< /XObject << /I 5 0 R >> /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>";
    let drawing =
        format!("q {width} 0 0 {height} 0 0 cm /I Do Q BT /F 12 Tf 9 9 Td (Notice {seed} from the school) Tj ET");
    let image = format!("/Subtype /Image /Width {width} /Height {height} /ColorSpace /DeviceRGB /BitsPerComponent 8");
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 {width} {height}] >>").into(),
        format!("<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources {resources} >>").into(),
        stream("", drawing.as_bytes()),
        stream(&image, &noise(&mut Rng::with_seed(seed), 3 * width * height)),
    ];
    let (mut file, mut table) = (b"%PDF-1.4\n".to_vec(), "xref\n0 6\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.append(&mut [format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    table += &format!("trailer << /Size 6 /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len());
    [file, table.into()].concat()
}

/// Leaves a school's notice in `folder`, as a phone would photograph it: notice.jpg and notice.pdf.
pub fn draw_notice(folder: &Path) {
    let draw = include_str!("../../../fixtures/papers/notice.py");
    time_of(Command::new("/usr/bin/python3").args(["-c", draw]).current_dir(folder));
}

/// A JPEG of about two bytes a pixel.
pub fn photo(seed: u64, width: usize, height: usize) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scan.pdf"), pdf(seed, width, height)).unwrap();
    let arguments = ["-r", "72", "-jpeg", "-jpegopt", "quality=100", "-singlefile", "scan.pdf", "photo"];
    time_of(Command::new("pdftoppm").args(arguments).current_dir(&folder));
    fs::read(folder.path().join("photo.jpg")).unwrap()
}
