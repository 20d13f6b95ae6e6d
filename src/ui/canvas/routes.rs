//! Routes along their real paths, kept while the ground and the points stay the same.

use crate::analysis::overlay;
use crate::world::nav::Nav;
use glam::Vec2;
use std::sync::Arc;

pub type Legs = Vec<(Vec<Vec2>, bool)>;

/// Dragging a point makes a new route on every frame.
const MOST_KEPT: usize = 2000;

#[derive(Default)]
pub struct Routes {
    nav: Option<Arc<Nav>>,
    kept: Vec<Route>,
}

struct Route {
    points: Vec<Vec2>,
    is_loop: bool,
    legs: Legs,
}

impl Routes {
    pub fn legs(&mut self, nav: &Arc<Nav>, points: &[Vec2], is_loop: bool) -> &Legs {
        if !self.nav.replace(nav.clone()).is_some_and(|old| Arc::ptr_eq(&old, nav)) || self.kept.len() > MOST_KEPT {
            self.kept.clear();
        }
        let known = self.kept.iter().position(|route| route.points == points && route.is_loop == is_loop);
        let index = known.unwrap_or_else(|| {
            self.kept.push(Route { points: points.to_vec(), is_loop, legs: overlay::route_legs(nav, points, is_loop) });
            self.kept.len() - 1
        });
        &self.kept[index].legs
    }
}
