//! Small files of each format, built here so that their content can be read in the tests.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, Rgb, RgbImage};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// As Korean Windows saves text.
pub fn cp949(text: &str) -> Vec<u8> {
    let mut utf8 = tempfile::NamedTempFile::new().unwrap();
    utf8.write_all(text.as_bytes()).unwrap();
    let converted = std::process::Command::new("iconv").args(["-f", "UTF-8", "-t", "CP949"]).arg(utf8.path()).output();
    converted.unwrap().stdout
}

pub fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A paragraph whose first word is split between runs, as Word leaves it, and a row of a table.
pub fn docx() -> Vec<u8> {
    let xml = r#"<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
        <w:p><w:r><w:t>소</w:t></w:r><w:r><w:t xml:space="preserve">풍 &amp; 운동회</w:t></w:r></w:p>
        <w:tbl><w:tr>
            <w:tc><w:p><w:r><w:t>준비물</w:t></w:r></w:p></w:tc><w:tc><w:p><w:r><w:t>도시락</w:t></w:r></w:p></w:tc>
        </w:tr></w:tbl></w:body></w:document>"#;
    zip(&[("word/document.xml", xml)])
}

/// Slides out of order, and a speaker's note.
pub fn pptx() -> Vec<u8> {
    let slide = |text| format!(r#"<sld xmlns:a="a"><txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></txBody></sld>"#);
    zip(&[
        ("ppt/notesSlides/notesSlide1.xml", &slide("렌터카")),
        ("ppt/slideLayouts/slideLayout1.xml", &slide("제목을 입력하세요")),
        ("ppt/slides/slide10.xml", &slide("우도")),
        ("ppt/slides/slide2.xml", &slide("성산")),
    ])
}

/// A paragraph with a tab and a table in it.
pub fn hwpx() -> Vec<u8> {
    let xml = r#"<hs:sec xmlns:hs="http://www.hancom.co.kr/hwpml/2011/section"
        xmlns:hp="http://www.hancom.co.kr/hwpml/2011/paragraph">
        <hp:p><hp:run><hp:t>급식비<hp:tab/>납부 안내</hp:t><hp:tbl><hp:tr>
            <hp:tc><hp:subList><hp:p><hp:run><hp:t>3월</hp:t></hp:run></hp:p></hp:subList></hp:tc>
        </hp:tr></hp:tbl></hp:run></hp:p></hs:sec>"#;
    zip(&[("mimetype", "application/hwp+zip"), ("Contents/section0.xml", xml)])
}

/// One paragraph with a tab in it, which takes eight units. `flags` are beside the one for compression.
pub fn hwp(flags: u8) -> Vec<u8> {
    hwp_of(flags, &[], &hwp_paragraph(0, "방학\tfiller\t계획", &[]))
}

pub fn hwp_record(tag: u32, level: u32, body: &[u8]) -> Vec<u8> {
    [&(tag | level << 10 | (body.len() as u32) << 20).to_le_bytes()[..], body].concat()
}

/// `shapes` are pairs of a position and the number of the character shape that starts there.
pub fn hwp_paragraph(level: u32, text: &str, shapes: &[u32]) -> Vec<u8> {
    let text: Vec<_> = format!("{text}\r").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shapes: Vec<_> = shapes.iter().copied().flat_map(u32::to_le_bytes).collect();
    [hwp_record(66, level, &[0; 22]), hwp_record(67, level + 1, &text), hwp_record(68, level + 1, &shapes)].concat()
}

pub fn hwp_of(flags: u8, info: &[u8], body: &[u8]) -> Vec<u8> {
    let mut header = [0; 256];
    header[..17].copy_from_slice(b"HWP Document File");
    header[36] = flags | 1;
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("FileHeader").unwrap().write_all(&header).unwrap();
    file.create_storage("BodyText").unwrap();
    for (name, records) in [("DocInfo", info), ("BodyText/Section0", body)] {
        DeflateEncoder::new(file.create_stream(name).unwrap(), Compression::fast()).write_all(records).unwrap();
    }
    file.into_inner().into_inner()
}

/// A row of a text, a date and a number, and a cell of two lines in the very last row.
pub fn xlsx() -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |kind, target| {
        format!(r#"<Relationships><Relationship Id="r1" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>"#)
    };
    let sheets = r#"<sheets><sheet name="가계부" sheetId="1" r:id="r1"/></sheets>"#;
    let row = r#"<c r="A1" t="inlineStr"><is><t>관리비</t></is></c><c r="B1" s="1"><v>46451</v></c>
        <c r="C1"><v>235000</v></c>"#;
    let last = "<row r='1048576'><c r='Z1048576' t='inlineStr'><is><t>맨\n끝</t></is></c></row>";
    zip(&[
        ("_rels/.rels", &relation("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", &format!(r#"<workbook xmlns:r="{RELATIONS}">{sheets}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", &relation("worksheet", "worksheets/sheet1.xml")),
        ("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#),
        (
            "xl/worksheets/sheet1.xml",
            &format!(r#"<worksheet><sheetData><row r="1">{row}</row>{last}</sheetData></worksheet>"#),
        ),
    ])
}

/// `text` on each page, in a Korean CID font that is not embedded.
pub fn pdf(text: &str, pages: usize) -> Vec<u8> {
    let hex: String = text.encode_utf16().map(|unit| format!("{unit:04X}")).collect();
    let stream = format!("BT /F 12 Tf 50 700 Td <{hex}> Tj ET");
    let kids: String = (0..pages).map(|page| format!("{} 0 R ", 5 + page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {pages} /MediaBox [0 0 595 842] >>"),
        "<< /Type /Font /Subtype /Type0 /BaseFont /HYSMyeongJo-Medium /Encoding /UniKS-UCS2-H /DescendantFonts [\
         << /Type /Font /Subtype /CIDFontType0 /BaseFont /HYSMyeongJo-Medium \
         /CIDSystemInfo << /Registry (Adobe) /Ordering (Korea1) /Supplement 1 >> >>] >>"
            .to_owned(),
        format!("<< /Length {} >>\nstream\n{stream}\nendstream", stream.len()),
    ];
    let page = "<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources << /Font << /F 3 0 R >> >> >>";
    objects.extend(std::iter::repeat_n(page.to_owned(), pages));
    let (mut file, mut offsets) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(&objects) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n");
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}").into()
}

/// Stored on its side, as a phone held upright does. Its left half is white, and belongs at the top.
pub fn photo(width: u32, height: u32) -> Vec<u8> {
    const TURN_RIGHT: &[u8] = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let picture = RgbImage::from_fn(width, height, |x, _| Rgb([if x < width / 2 { 255 } else { 0 }; 3]));
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(TURN_RIGHT.into()).unwrap();
    encoder.encode_image(&picture).unwrap();
    bytes
}

/// A small file that claims 20,000 pixels each way.
pub fn giant_photo() -> Vec<u8> {
    let mut bytes = photo(8, 8);
    let frame = bytes.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    bytes[frame + 5..frame + 9].copy_from_slice(&[20_000_u16.to_be_bytes(); 2].concat());
    bytes
}

/// A small file that claims to unpack to a gigabyte.
pub fn giant_docx() -> Vec<u8> {
    let mut bytes = docx();
    let entry = bytes.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    bytes
}
