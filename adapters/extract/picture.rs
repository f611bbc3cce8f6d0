//! Opening a picture, and making it fit for a model.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::os::unix::fs::FileExt;
use std::process::Command;

use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Pixel, Rgba};
use u1z_core::attachments::{PICTURE_BYTES, Unreadable};

use super::format::is_heif;
use super::{Image, no_access, pdf, tools};

const MOST_PIXELS: u64 = 70_000_000;
/// Small print on a photographed page is still legible, and providers scale anything larger down themselves.
const LONGEST_SIDE: u32 = 2048;
/// Tried in turn until the picture is small enough.
const JPEG_QUALITIES: [u8; 4] = [80, 55, 25, 5];

/// A JPEG or PNG that is upright, scaled, and without metadata such as where it was taken.
pub fn for_model(file: File, image: Image) -> Result<Vec<u8>, Unreadable> {
    let mut start = [0; 4];
    let is_png = file.read_exact_at(&mut start, 0).is_ok() && start == *b"\x89PNG";
    let picture = open(file, image, LONGEST_SIDE)?.into_rgb8();
    let mut bytes = Vec::new();
    // A PNG is sharper for screenshots and charts, but a photo in one is large.
    if is_png {
        picture.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png).map_err(unreadable)?;
    }
    for quality in JPEG_QUALITIES {
        if (1..=PICTURE_BYTES).contains(&(bytes.len() as u64)) {
            break;
        }
        bytes.clear();
        JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(&picture).map_err(unreadable)?;
    }
    Ok(bytes)
}

/// Upright, opaque, and at most `longest_side` pixels each way.
pub fn open(file: File, image: Image, longest_side: u32) -> Result<DynamicImage, Unreadable> {
    let mut start = [0; 12];
    let (mut picture, orientation) = match image {
        Image::PdfPage(number) => decode(Cursor::new(pdf::page(file, number, longest_side)?))?,
        // libheif has turned it already.
        Image::Picture if file.read_exact_at(&mut start, 0).is_ok() && is_heif(&start) => {
            (decode(Cursor::new(heif_as_jpeg(file)?))?.0, Orientation::NoTransforms)
        }
        Image::Picture => decode(BufReader::new(file))?,
    };
    if picture.width().max(picture.height()) > longest_side {
        picture = picture.thumbnail(longest_side, longest_side);
    }
    picture.apply_orientation(orientation);
    Ok(on_white(picture))
}

fn decode(bytes: impl BufRead + Seek) -> Result<(DynamicImage, Orientation), Unreadable> {
    let reader = ImageReader::new(bytes).with_guessed_format().map_err(no_access)?;
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(Unreadable::TooManyPixels);
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    Ok((DynamicImage::from_decoder(decoder).map_err(unreadable)?, orientation))
}

/// The program writes to the current folder, which is this process's own.
fn heif_as_jpeg(file: File) -> Result<Vec<u8>, Unreadable> {
    let mut command = Command::new("heif-convert");
    let output = tools::run(command.args(["/dev/stdin", "out.jpg"]), file, Unreadable::NoHeicReader)?;
    let lacks_decoder = ["Unsupported codec", "plugin"].iter().any(|words| tools::complains_of(&output, words));
    // It numbers the pictures of a file that has several.
    let jpeg = ["out.jpg", "out-1.jpg"].into_iter().find_map(|name| fs::read(name).ok());
    jpeg.ok_or(if lacks_decoder { Unreadable::NoHeicReader } else { Unreadable::Damaged })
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
