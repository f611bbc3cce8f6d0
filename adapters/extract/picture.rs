//! Making a picture fit for a model.

use std::fs::File;
use std::io::{BufReader, Cursor};

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Pixel, Rgba};
use u1z_core::attachments::Unreadable;

use super::no_access;

const MOST_PIXELS: u64 = 70_000_000;
/// Small print on a photographed page is still legible, and providers scale anything larger down themselves.
const LONGEST_SIDE: u32 = 2048;
const JPEG_QUALITY: u8 = 80;
/// A PNG is sharper for screenshots and charts, but a photo in one is sent again with every request.
const PNG_BYTES: usize = 1 << 20;

/// A JPEG or PNG that is upright, scaled, and without metadata such as where it was taken.
pub fn fit(file: File) -> Result<Vec<u8>, Unreadable> {
    let reader = ImageReader::new(BufReader::new(file)).with_guessed_format().map_err(no_access)?;
    let is_png = reader.format() == Some(ImageFormat::Png);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(Unreadable::TooManyPixels);
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    if width.max(height) > LONGEST_SIDE {
        picture = picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    picture.apply_orientation(orientation);
    let picture = on_white(picture).into_rgb8();
    let mut bytes = Vec::new();
    if is_png {
        picture.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png).map_err(unreadable)?;
    }
    if !is_png || bytes.len() > PNG_BYTES {
        bytes.clear();
        JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(&picture).map_err(unreadable)?;
    }
    Ok(bytes)
}

/// Merely dropping transparency would leave black text on black.
fn on_white(picture: DynamicImage) -> DynamicImage {
    if !picture.color().has_alpha() {
        return picture;
    }
    let mut picture = picture.into_rgba8();
    for pixel in picture.pixels_mut() {
        let above = std::mem::replace(pixel, Rgba([u8::MAX; 4]));
        pixel.blend(&above);
    }
    picture.into()
}

fn unreadable(error: ImageError) -> Unreadable {
    match error {
        ImageError::Limits(_) => Unreadable::TooManyPixels,
        ImageError::Unsupported(_) => Unreadable::PictureKind,
        _ => Unreadable::Damaged,
    }
}
