//! A black-and-white picture: a pixel is a tile.

use super::level::{Layer, Level};
use crate::support::error::{Error, Result};
use crate::support::{files, limits};
use crate::world::stage::Grid;
use glam::IVec2;
use std::io::Cursor;
use std::path::Path;

pub fn read(path: &Path) -> Result<Level> {
    let unreadable = |cause: png::DecodingError| {
        Error::new(format!("This is not a readable PNG: {cause}")).cure("Save the picture again")
    };
    let mut decoder = png::Decoder::new(Cursor::new(files::read(path, limits::DOCUMENT_BYTES)?));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let header = decoder.read_header_info().map_err(unreadable)?;
    let width = header.width as usize;
    let height = header.height as usize;
    Grid::new(width, height)?;
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(unreadable)?;
    let mut layers =
        ["dark", "light"].map(|name| Layer { name: name.to_owned(), filled: Vec::new(), is_logic: name == "dark" });
    for (index, pixel) in pixels[..frame.buffer_size()].chunks(frame.color_type.samples()).enumerate() {
        let (colour, opacity) =
            if pixel.len() % 2 == 0 { (&pixel[..pixel.len() - 1], pixel[pixel.len() - 1]) } else { (pixel, 255) };
        let is_dark =
            opacity >= 128 && colour.iter().map(|part| usize::from(*part)).sum::<usize>() < 128 * colour.len();
        layers[usize::from(!is_dark)].filled.push(IVec2::new((index % width) as i32, (index / width) as i32));
    }
    // With nothing dark, the light pixels would otherwise be guessed to be the walls.
    let count = if layers[0].filled.is_empty() { 1 } else { 2 };
    Ok(Level {
        size: Some(IVec2::new(width as i32, height as i32)),
        layers: layers.into_iter().take(count).collect(),
        ..Level::default()
    })
}
