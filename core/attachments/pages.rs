//! Telling which pages of a PDF are only pictures.

/// A scanner's app may stamp its name or a page number on what is otherwise a picture.
const MOST_STAMPED_LETTERS: usize = 40;
/// No picture of a page takes less.
const LEAST_PICTURE_BYTES: u64 = 2048;

/// A PDF's own text, in which a form feed ends each page.
pub struct PdfText<'a>(pub &'a str);

impl PdfText<'_> {
    pub fn page_count(&self) -> usize {
        self.0.matches('\x0c').count()
    }

    /// Their numbers, from 1.
    pub fn scanned_pages(&self, file_bytes: u64) -> Vec<usize> {
        let is_bare = |page: &str| {
            page.chars().filter(|character| character.is_alphanumeric()).nth(MOST_STAMPED_LETTERS).is_none()
        };
        let pages = (1..).zip(self.0.split_terminator('\x0c'));
        let bare: Vec<_> = pages.filter(|(_, page)| is_bare(page)).map(|(number, _)| number).collect();
        if file_bytes < bare.len() as u64 * LEAST_PICTURE_BYTES { Vec::new() } else { bare }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_with_next_to_no_text_is_a_scan_if_the_file_has_room_for_one() {
        let text = format!("\x0c{}\x0cScanned with an app - 3\x0c", "약관 ".repeat(30));
        assert_eq!(PdfText(&text).page_count(), 3);
        assert_eq!(PdfText(&text).scanned_pages(500_000), [1, 3]);
        assert_eq!(PdfText(&text).scanned_pages(1500), [0; 0]);
    }
}
