//! Choosing a document's reader by what its container holds.

use std::fs::File;
use std::io::BufReader;

use cfb::CompoundFile;
use u1z_core::attachments::Unreadable;

use super::package::Package;
use super::{damaged, excel_xml, hancom, hwp, markup, ooxml, opendocument, xls, xlsx};

type PackageReader = fn(&mut Package) -> Result<String, Unreadable>;

/// By how the name of a part begins.
const PACKAGE_READERS: [(&str, PackageReader); 6] = [
    ("word/document", ooxml::text),
    ("ppt/presentation.xml", ooxml::text),
    ("ppt/slides/slide", ooxml::text),
    ("xl/workbook.xml", xlsx::text),
    ("xl/workbook.bin", |_| Err(Unreadable::OldKind)),
    ("Contents/section", hancom::hwpx),
];

pub fn in_zip(file: File) -> Result<String, Unreadable> {
    let mut package = Package::open(file)?;
    let read = match PACKAGE_READERS.into_iter().find(|(part, _)| package.has(part)) {
        Some((_, read)) => read,
        None if package.has("mimetype") && (package.has("content.xml") || package.has("encrypted-package")) => {
            opendocument::text
        }
        None => return package.listing(),
    };
    package.check()?;
    read(&mut package)
}

/// Microsoft's compound file is the container of hwp, of Office before 2007, and of any Office file with a password.
pub fn in_compound_file(file: &File) -> Result<String, Unreadable> {
    let mut storage = CompoundFile::open(BufReader::new(file)).map_err(damaged)?;
    let stream_among = |names: &[&'static str]| names.iter().copied().find(|name| storage.is_stream(name));
    if storage.is_stream("FileHeader") {
        hwp::text(&mut storage)
    } else if let Some(workbook) = stream_among(&["Workbook", "Book"]) {
        xls::text(storage.open_stream(workbook).map_err(damaged)?, file)
    } else if storage.is_stream("EncryptedPackage") {
        Err(Unreadable::Locked)
    } else if stream_among(&["WordDocument", "PowerPoint Document"]).is_some() {
        Err(Unreadable::OldKind)
    } else {
        Err(Unreadable::Kind)
    }
}

pub fn in_xml(source: &str) -> Result<String, Unreadable> {
    let document = markup::parse(source.trim_start())?;
    match markup::name(document.root_element()) {
        "HWPML" => hancom::hwpml(document.root_element()),
        "Workbook" => excel_xml::text(document.root_element()),
        _ => Ok(source.into()),
    }
}
