//! Places boxes, and the labelled links between them, in rows.
//!
//! Sugiyama's method keeps boxes apart and crossings few, and knows nothing of labels. So each label is handed to it as a
//! box of its own, in a row between two rows of real boxes, and a link has a sliver in every other row that it passes.

use emath::{Pos2, Rangef, Rect, Vec2, pos2, vec2};
use pathfinding::prelude::bfs_reach;
use rust_sugiyama::configure::Config;

const GAP: f32 = 14.0;
const ROW_GAP: f32 = 30.0;
/// With more boxes and slivers, trying every swap of neighbours takes seconds.
const MOST_SWAPPED: usize = 250;
const FEW_BOXES: usize = 8;

pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label: Vec2,
}

pub struct Layout {
    pub boxes: Vec<Rect>,
    /// For each link: its label, and its line from one box's edge to the other's.
    pub links: Vec<(Rect, Vec<Pos2>)>,
}

/// Each box lies below every linked one that is met sooner on the way out from the first.
fn rows(count: usize, links: &[Link]) -> Vec<usize> {
    let mut order: Vec<usize> = Vec::new();
    for first in 0..count {
        let onward =
            |own: &usize| links.iter().filter(|link| link.from == *own).map(|link| link.to).collect::<Vec<_>>();
        let new: Vec<usize> = bfs_reach(first, onward).filter(|own| !order.contains(own)).collect();
        order.extend(new);
    }
    let mut rows = vec![0; count];
    for (position, &own) in order.iter().enumerate() {
        let is_linked =
            |other: &&usize| links.iter().any(|link| [(own, **other), (**other, own)].contains(&(link.from, link.to)));
        rows[own] = order[..position].iter().filter(is_linked).map(|other| rows[*other] + 2).max().unwrap_or(0);
    }
    rows
}

/// The middle of each box across, with the unconnected parts side by side.
fn columns(sizes: &[Vec2], rows: &[usize], joints: &[(u32, u32)]) -> Vec<f32> {
    let vertices: Vec<_> = (0..).zip(sizes.iter().map(|size| (f64::from(size.x), f64::from(size.y)))).collect();
    let config = Config { vertex_spacing: GAP.into(), transpose: sizes.len() <= MOST_SWAPPED, ..Config::default() };
    let mut parts: Vec<_> =
        rust_sugiyama::from_vertices_and_edges(&vertices, joints, &config).into_iter().map(|part| part.0).collect();
    parts.sort_by_key(|part| part.iter().map(|(own, _)| *own).min());
    let (mut middles, mut left) = (vec![0.0; sizes.len()], 0.0_f32);
    for mut part in parts {
        part.sort_by(|a, b| a.1.0.total_cmp(&b.1.0).then(a.0.cmp(&b.0)));
        let least = part.iter().map(|(own, (x, _))| *x as f32 - sizes[*own].x / 2.0).fold(f32::MAX, f32::min);
        // Averaging its four alignments can leave two boxes a little too close.
        let mut ends = vec![left; rows.iter().max().map_or(0, |last| last + 1)];
        for (own, (x, _)) in part {
            middles[own] = (x as f32 - least + left).max(ends[rows[own]] + sizes[own].x / 2.0);
            ends[rows[own]] = middles[own] + sizes[own].x / 2.0 + GAP;
        }
        left = ends.into_iter().fold(left, f32::max) + GAP;
    }
    middles
}

/// Straight at both ends, which leaves room for an arrowhead.
fn swerve(from: Pos2, to: Pos2) -> impl Iterator<Item = Pos2> {
    let stub = vec2(0.0, 7.0_f32.copysign(to.y - from.y));
    let curve = (0..=10_u8).map(|step| f32::from(step) / 10.0).map(move |share| {
        let across = share * share * (3.0 - 2.0 * share);
        let down = 1.5 * share * (1.0 - share) + share * share * share;
        from + stub + (to - from - 2.0 * stub) * vec2(across, down)
    });
    [from].into_iter().chain(curve).chain([to])
}

/// Keeping long links straight scatters a large graph. So each row in turn is drawn toward its neighbours, in its order
/// and with its gaps, by pooling adjacent violators. Slivers give way to boxes.
fn draw_together(middles: &mut [f32], sizes: &[Vec2], rows: &[usize], joints: &[(u32, u32)]) {
    let mut order: Vec<usize> = (0..middles.len()).collect();
    order.sort_by(|a, b| rows[*a].cmp(&rows[*b]).then(middles[*a].total_cmp(&middles[*b])));
    let mut neighbours = vec![Vec::new(); middles.len()];
    for (own, other) in joints.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
        neighbours[own as usize].push(other as usize);
    }
    let weight = |own: usize| sizes[own].x.sqrt();
    middles.fill(0.0);
    for row in (0..60).flat_map(|_| order.chunk_by(|a, b| rows[*a] == rows[*b])) {
        // Each pool has a count, a weight and a weighted sum of wanted shifts.
        let (mut pools, mut packed, mut end): (Vec<(usize, f32, f32)>, Vec<f32>, f32) = Default::default();
        for &own in row {
            packed.push(end + sizes[own].x / 2.0);
            end += sizes[own].x + GAP / 2.0;
            let pull = |other: &usize| weight(own) * weight(*other);
            let wanted: f32 =
                neighbours[own].iter().map(|other| pull(other) * (middles[*other] - packed[packed.len() - 1])).sum();
            let mut pool = (1, neighbours[own].iter().map(pull).sum::<f32>().max(1.0), wanted);
            while let Some(last) = pools.pop_if(|last| last.2 / last.1 > pool.2 / pool.1) {
                pool = (last.0 + pool.0, last.1 + pool.1, last.2 + pool.2);
            }
            pools.push(pool);
        }
        let shifts = pools.iter().flat_map(|(count, weight, sum)| std::iter::repeat_n(sum / weight, *count));
        for ((own, packed), shift) in row.iter().zip(packed).zip(shifts) {
            middles[*own] = packed + shift;
        }
    }
}

pub fn layered(boxes: &[Vec2], links: &[Link]) -> Layout {
    let (mut sizes, mut rows) = (boxes.to_vec(), rows(boxes.len(), links));
    // From the upper box down to the lower. The label is the one next to where the link starts.
    let (mut chains, mut labels): (Vec<Vec<usize>>, Vec<usize>) = Default::default();
    for Link { from, to, label } in links {
        let (upper, lower) = if rows[*from] <= rows[*to] { (*from, *to) } else { (*to, *from) };
        let (mut chain, labelled) = (vec![upper], if upper == *from { rows[upper] + 1 } else { rows[lower] - 1 });
        for row in rows[upper] + 1..rows[lower].max(labelled + 1) {
            labels.extend((row == labelled).then_some(sizes.len()));
            chain.push(sizes.len());
            sizes.push(if row == labelled { *label } else { vec2(1.0, 1.0) });
            rows.push(row);
        }
        chain.extend((lower != upper).then_some(lower));
        chains.push(chain);
    }
    let joints: Vec<(u32, u32)> =
        chains.iter().flat_map(|own| own.windows(2)).map(|pair| (pair[0] as u32, pair[1] as u32)).collect();
    let mut middles = columns(&sizes, &rows, &joints);
    if boxes.len() > FEW_BOXES {
        draw_together(&mut middles, &sizes, &rows, &joints);
    }
    let mut bands: Vec<Rangef> = Vec::new();
    for row in 0..rows.iter().max().map_or(0, |last| last + 1) {
        let height =
            sizes.iter().zip(&rows).filter(|(_, own)| **own == row).fold(0.0_f32, |most, (size, _)| most.max(size.y));
        let top = bands.last().map_or(0.0, |band| band.max + ROW_GAP);
        bands.push(Rangef::new(top, top + height));
    }
    let rect = |own: usize| Rect::from_center_size(pos2(middles[own], bands[rows[own]].center()), sizes[own]);
    // Links share out a box's edge in the order in which they lie, so that none cross there.
    let port = |own: usize, other: usize| {
        let beside = joints
            .iter()
            .flat_map(|&(a, b)| [(a, b), (b, a)])
            .filter(|(a, _)| *a as usize == own)
            .map(|(_, b)| b as usize);
        let beside: Vec<usize> = beside.filter(|each| rows[*each] == rows[other]).collect();
        let before = beside.iter().filter(|each| middles[**each] < middles[other]).count();
        let x = rect(own).shrink2(vec2(8.0, 0.0)).lerp_inside(vec2((before as f32 + 0.5) / beside.len() as f32, 0.0)).x;
        pos2(x, if rows[other] > rows[own] { rect(own).max.y } else { rect(own).min.y })
    };
    let line = |chain: &[usize], link: &Link| {
        let edge = |own: usize, other: usize| match own < boxes.len() {
            true => port(own, other),
            false => {
                pos2(middles[own], if rows[other] > rows[own] { bands[rows[own]].max } else { bands[rows[own]].min })
            }
        };
        let mut points: Vec<Pos2> =
            chain.windows(2).flat_map(|pair| swerve(edge(pair[0], pair[1]), edge(pair[1], pair[0]))).collect();
        points.extend((link.from == link.to).then(|| rect(chain[1]).center()));
        if chain[0] == link.to {
            points.reverse();
        }
        points
    };
    let links = links.iter().zip(&chains).zip(labels).map(|((link, chain), label)| (rect(label), line(chain, link)));
    Layout { boxes: (0..boxes.len()).map(rect).collect(), links: links.collect() }
}
