//! Making a photographed page look scanned. Tesseract misreads Hangul that is tilted by two degrees, or in shadow.

use image::GrayImage;

/// The side of the squares in which the paper's brightness is measured: a letter or two.
const TILE: usize = 64;
/// The tilts that are tried, in tenths of a degree each way.
const MOST_TILT: i32 = 120;
/// Enough to find the lines by.
const MOST_INK_SAMPLES: usize = 40_000;
const INK_BELOW: u8 = 150;

/// Dark on white, with level lines.
pub fn straighten(mut page: GrayImage) -> GrayImage {
    let width = page.width() as usize;
    even_out_light(&mut page, width);
    match tilt(&page, width) {
        0 => page,
        tenths => rotated(&page, radians(tenths)),
    }
}

/// Each pixel becomes its share of the brightness around it. Light letters on a dark screen are turned dark too.
fn even_out_light(pixels: &mut [u8], width: usize) {
    let across = width.div_ceil(TILE);
    let mut paper = Vec::new();
    for band in pixels.chunks(width * TILE) {
        for left in (0..width).step_by(TILE) {
            let mut tile: Vec<u8> =
                band.chunks(width).flat_map(|row| row[left..].iter().take(TILE).step_by(4)).copied().collect();
            let middle = tile.len() / 2;
            paper.push(*tile.select_nth_unstable(middle).1);
        }
    }
    for (y, row) in pixels.chunks_mut(width).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            let paper = u32::from(paper[y / TILE * across + x / TILE]);
            // On paper, ink can only be darker. On a dark ground it is what is far lighter.
            let (ink, room) = match u32::from(*pixel) {
                darker if darker <= paper => (paper - darker, paper.max(64)),
                lighter if paper < 128 => (lighter - paper, 255 - paper),
                _ => (0, 1),
            };
            *pixel = 255 - (255 * ink / room) as u8;
        }
    }
}

/// The angle at which the ink gathers into the sharpest lines.
fn tilt(pixels: &[u8], width: usize) -> i32 {
    let ink = || pixels.iter().enumerate().filter(|(_, pixel)| **pixel < INK_BELOW);
    let sample = ink().step_by(ink().count() / MOST_INK_SAMPLES + 1);
    let sample: Vec<_> = sample.map(|(at, _)| ((at % width) as f32, (at / width) as f32)).collect();
    let sharpness = |tenths: i32| {
        let slope = radians(tenths).tan();
        let mut rows = vec![0_u64; pixels.len() / width + 2 * width];
        sample.iter().for_each(|(x, y)| rows[(y - x * slope + width as f32) as usize / 2] += 1);
        (rows.iter().map(|ink| ink * ink).sum::<u64>(), -tenths.abs())
    };
    let rough = (-MOST_TILT..=MOST_TILT).step_by(5).max_by_key(|tenths| sharpness(*tenths)).unwrap_or(0);
    (rough - 4..=rough + 4).max_by_key(|tenths| sharpness(*tenths)).unwrap_or(0)
}

/// On a canvas that is large enough for its corners.
fn rotated(page: &GrayImage, angle: f32) -> GrayImage {
    let ((sin, cos), width, height) = (angle.sin_cos(), page.width() as f32, page.height() as f32);
    let (new_width, new_height) = (width * cos + height * sin.abs(), height * cos + width * sin.abs());
    let (pixels, stride) = (page.as_raw(), page.width() as usize);
    GrayImage::from_fn(new_width as u32, new_height as u32, |x, y| {
        let (x, y) = (x as f32 - new_width / 2.0, y as f32 - new_height / 2.0);
        let (x, y) = (x * cos - y * sin + width / 2.0, x * sin + y * cos + height / 2.0);
        if x < 0.0 || y < 0.0 || x >= width - 1.0 || y >= height - 1.0 {
            return [u8::MAX].into();
        }
        let (at, right, down) = (y as usize * stride + x as usize, x.fract(), y.fract());
        let in_row = |at: usize| f32::from(pixels[at]) * (1.0 - right) + f32::from(pixels[at + 1]) * right;
        [(in_row(at) * (1.0 - down) + in_row(at + stride) * down) as u8].into()
    })
}

fn radians(tenths_of_a_degree: i32) -> f32 {
    (tenths_of_a_degree as f32 / 10.0).to_radians()
}
