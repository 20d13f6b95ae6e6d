//! The ground and its hedges: crisp rectangles for most maps, and a texture for those with too many.

use super::backdrop::Look;
use super::scene::Scene;
use crate::ui::theme::Palette;
use crate::world::stage::{Cell, Grid};
use egui::{Color32, ColorImage, Context, Mesh, Rect, TextureHandle, TextureOptions, pos2, vec2};
use std::sync::Arc;

const MOST_RECTANGLES: usize = 16_000;

pub struct Map {
    grid: Arc<Grid>,
    ground: Color32,
    look: Look,
    /// In cells, in painting order.
    rectangles: Vec<(Rect, Color32)>,
    texture: Option<TextureHandle>,
}

fn blocks(grid: &Grid, test: impl Fn(i32, i32) -> bool) -> Vec<Rect> {
    let corner = |own: glam::IVec2| pos2(own.x as f32, own.y as f32);
    grid.blocks(test).into_iter().map(|(from, to)| Rect::from_min_max(corner(from), corner(to))).collect()
}

fn hedges(grid: &Grid, palette: &Palette) -> Vec<(Rect, Color32)> {
    let is = |cell: Cell| move |column: i32, row: i32| grid.get(column, row) == Some(cell);
    let wall = is(Cell::Wall);
    // A hedge looks as tall whatever the size of a cell.
    let depth = (0.22 / grid.cell_size).min(0.34);
    let (walls, mut rectangles) = (blocks(grid, wall), Vec::new());
    let mut add = |blocks: &[Rect], colour: Color32, shape: &dyn Fn(Rect) -> Rect| {
        rectangles.extend(blocks.iter().map(|block| (shape(*block), colour)))
    };
    let thickets = blocks(grid, is(Cell::Thicket));
    let fences = blocks(grid, is(Cell::Fence));
    add(&thickets, palette.thicket.gamma_multiply(0.35), &|block| block);
    let cells = |block: &Rect| {
        (block.min.y as i32..block.max.y as i32)
            .flat_map(|row| (block.min.x as i32..block.max.x as i32).map(move |column| pos2(column as f32, row as f32)))
            .collect::<Vec<_>>()
    };
    let blades = [(0.2, 0.25), (0.34, 0.15), (0.62, 0.6), (0.76, 0.5)]
        .map(|(x, y)| Rect::from_min_size(pos2(x, y), vec2(0.07, 0.3)));
    let tufts: Vec<Rect> = thickets
        .iter()
        .flat_map(cells)
        .take(MOST_RECTANGLES)
        .flat_map(|cell| blades.map(|blade| blade.translate(cell.to_vec2())))
        .collect();
    add(&tufts, palette.thicket, &|block| block);
    add(&fences, palette.fence.gamma_multiply(0.4), &|block| block);
    let posts: Vec<Rect> = fences
        .iter()
        .flat_map(cells)
        .take(MOST_RECTANGLES)
        .map(|cell| Rect::from_min_size(cell + vec2(0.3, 0.3), vec2(0.4, 0.4)))
        .collect();
    add(&posts, palette.fence, &|block| block);
    add(&walls, Color32::from_black_alpha(45), &|block| block.translate(vec2(depth * 0.5, depth * 0.7)));
    add(&walls, palette.hedge, &|block| block);
    add(&blocks(grid, |column, row| wall(column, row) && !wall(column, row + 1)), palette.hedge_side, &|block| {
        block.with_min_y(block.max.y - depth)
    });
    add(&blocks(grid, |column, row| wall(column, row) && !wall(column, row - 1)), palette.hedge_rim, &|block| {
        block.with_max_y(block.min.y + depth * 0.35)
    });
    rectangles
}

impl Map {
    pub fn new(context: &Context, grid: &Arc<Grid>, palette: &Palette, look: Look) -> Self {
        let [wall, fence, thicket] = look.tints();
        let colours = match look {
            Look::Hedges => [palette.ground, palette.hedge, palette.fence, palette.thicket],
            _ => [Color32::TRANSPARENT, wall, fence, thicket],
        };
        let flat = |cell: Cell| {
            blocks(grid, |column, row| grid.get(column, row) == Some(cell))
                .into_iter()
                .map(move |block| (block, colours[cell as usize]))
        };
        let mut rectangles = match look {
            Look::Hedges => hedges(grid, palette),
            _ => Cell::ALL.into_iter().skip(1).flat_map(flat).collect(),
        };
        let texture = (rectangles.len() > MOST_RECTANGLES).then(|| {
            rectangles = Vec::new();
            let colour = |cell: &Cell| colours[*cell as usize];
            let image = ColorImage::new([grid.width(), grid.height()], grid.rows().flatten().map(colour).collect());
            context.load_texture(
                "map",
                image,
                TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST },
            )
        });
        Self { grid: grid.clone(), ground: palette.ground, look, rectangles, texture }
    }

    pub fn is_of(&self, grid: &Arc<Grid>, palette: &Palette, look: Look) -> bool {
        Arc::ptr_eq(&self.grid, grid) && self.ground == palette.ground && self.look == look
    }

    pub fn paint(&self, scene: &Scene) {
        let (low, high) = self.grid.bounds();
        let whole = scene.area(low, high);
        let cell = self.grid.cell_size * scene.camera.zoom;
        if let Some(texture) = &self.texture {
            scene.painter.image(
                texture.id(),
                whole,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
            return;
        }
        let mut mesh = Mesh::default();
        let visible = whole.intersect(scene.rect);
        let is_bare = self.look == Look::Hedges;
        mesh.add_colored_rect(whole, if is_bare { self.ground } else { Color32::TRANSPARENT });
        let spacing =
            (0..12).map(|doubling| cell * (1 << doubling) as f32).find(|spacing| *spacing >= 18.0).unwrap_or(f32::MAX);
        let lines = |origin: f32, from: f32, to: f32| {
            (((from - origin) / spacing).ceil() as i32..=((to - origin) / spacing) as i32)
                .filter(move |_| is_bare)
                .map(move |line| origin + line as f32 * spacing)
        };
        for x in lines(whole.min.x, visible.min.x, visible.max.x) {
            mesh.add_colored_rect(Rect::from_x_y_ranges(x..=x + 1.0, visible.y_range()), scene.palette.ground_line);
        }
        for y in lines(whole.min.y, visible.min.y, visible.max.y) {
            mesh.add_colored_rect(Rect::from_x_y_ranges(visible.x_range(), y..=y + 1.0), scene.palette.ground_line);
        }
        for (rectangle, colour) in &self.rectangles {
            let placed = (*rectangle * cell).translate(whole.min.to_vec2()).intersect(visible);
            if placed.is_positive() {
                mesh.add_colored_rect(placed, *colour);
            }
        }
        scene.painter.add(mesh);
    }
}
