//! The ground and its hedges, as crisp rectangles.

use super::palette::Palette;
use super::pen::Mark;
use super::scene::Scene;
use crate::world::stage::{Cell, Grid};
use ecolor::Color32;
use emath::{Rect, pos2, vec2};

pub const MOST_RECTANGLES: usize = 16_000;

/// In cells, in painting order.
pub type Rectangles = Vec<(Rect, Color32)>;

fn blocks(grid: &Grid, test: impl Fn(i32, i32) -> bool) -> Vec<Rect> {
    let corner = |own: glam::IVec2| pos2(own.x as f32, own.y as f32);
    grid.blocks(test).into_iter().map(|(from, to)| Rect::from_min_max(corner(from), corner(to))).collect()
}

pub fn hedges(grid: &Grid, palette: &Palette) -> Rectangles {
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

/// Of a wall, a fence and a thicket, with no relief.
pub fn flat(grid: &Grid, colours: [Color32; 3]) -> Rectangles {
    let of_kind = |(cell, colour): (Cell, Color32)| {
        blocks(grid, |column, row| grid.get(column, row) == Some(cell)).into_iter().map(move |block| (block, colour))
    };
    Cell::ALL.into_iter().skip(1).zip(colours).flat_map(of_kind).collect()
}

impl Scene {
    /// With `is_bare`, the ground goes under them.
    pub fn map(&self, grid: &Grid, rectangles: &Rectangles, is_bare: bool) {
        let whole = self.area(grid.bounds().0, grid.bounds().1);
        let (cell, visible, mut all) = (grid.cell_size * self.camera.zoom, whole.intersect(self.rect), Vec::new());
        if is_bare {
            let spacing = (0..12).map(|doubling| cell * (1 << doubling) as f32).find(|spacing| *spacing >= 18.0);
            let spacing = spacing.unwrap_or(f32::MAX);
            let lines = |origin: f32, from: f32, to: f32| {
                (((from - origin) / spacing).ceil() as i32..=((to - origin) / spacing) as i32)
                    .map(move |line| origin + line as f32 * spacing)
            };
            let down = lines(whole.min.x, visible.min.x, visible.max.x)
                .map(|x| Rect::from_x_y_ranges(x..=x + 1.0, visible.y_range()));
            let across = lines(whole.min.y, visible.min.y, visible.max.y)
                .map(|y| Rect::from_x_y_ranges(visible.x_range(), y..=y + 1.0));
            all.push((visible, self.palette.ground));
            all.extend(down.chain(across).map(|line| (line, self.palette.ground_line)));
        }
        all.extend(
            rectangles
                .iter()
                .map(|(own, colour)| ((*own * cell).translate(whole.min.to_vec2()).intersect(visible), *colour)),
        );
        all.retain(|(own, _)| own.is_positive());
        self.pen.mark(Mark::Blocks(all));
    }
}
