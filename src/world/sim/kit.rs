//! What only a format-2 chaser's body carries, so that the others do not pay for it.

use glam::Vec2;

#[derive(Clone, Debug, Default)]
pub struct Kit {
    /// What the world told it before this tick's decision.
    pub news: News,
    /// What it has been told to do in this tick, beyond moving.
    pub orders: Orders,
    /// The preset's own points, and the answer of each gauge that gives one.
    pub points: Vec<Vec2>,
    pub worked: Vec<Vec2>,
    pub noise: Vec2,
    pub alarm: Vec2,
    pub dice: f32,
    /// Seconds since the start, for its inputs.
    pub age: f64,
    pub own_speed: Option<f32>,
    pub stun_left: f32,
    pub wind_up_left: Option<f32>,
    pub cooldown_left: f32,
    /// Seconds since its last blow and its last shout, for drawing them. A blow says whether it hit.
    pub blow: Option<(f32, bool)>,
    pub shouted: Option<f32>,
    /// The allies that its last shout reached.
    pub reached: Vec<Vec2>,
    /// While it looks round: the heading that it began with, and how many degrees it has swept.
    pub sweep: Option<(f32, f32)>,
    pub is_walking_back: bool,
    pub is_route_done: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct News {
    pub dt: f32,
    pub visibility: f32,
    pub is_player_crouching: bool,
    pub has_heard: bool,
    pub is_alerted: bool,
    pub health: f32,
    pub ally: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Orders {
    pub turn: f32,
    pub warp: Option<Vec2>,
    pub shout: Option<Vec2>,
    pub hurt: Option<f32>,
    pub heal: f32,
    pub catches: bool,
    pub looks_round: bool,
}

impl Kit {
    pub fn new(home: Vec2, points: usize, gauges: usize) -> Self {
        Self { points: vec![home; points], worked: vec![home; gauges], noise: home, alarm: home, ..Self::default() }
    }

    pub fn is_stunned(&self) -> bool {
        self.stun_left > 0.0
    }

    pub fn can_strike(&self) -> bool {
        self.wind_up_left.is_none() && self.cooldown_left <= 0.0 && !self.is_stunned()
    }

    /// It spoils a strike that is being wound up.
    pub fn stun(&mut self, seconds: f32) {
        self.stun_left = self.stun_left.max(seconds);
        self.wind_up_left.take_if(|_| seconds > 0.0);
    }

    /// Lets a tick's time pass. Returns whether a blow falls now.
    pub fn pass(&mut self, dt: f32) -> bool {
        self.orders = Orders::default();
        self.age += f64::from(dt);
        self.stun_left = (self.stun_left - dt).max(0.0);
        self.cooldown_left = (self.cooldown_left - dt).max(0.0);
        let ages = self.blow.iter_mut().map(|(age, _)| age).chain(&mut self.shouted);
        ages.for_each(|age| *age += dt);
        self.wind_up_left = self.wind_up_left.map(|left| left - dt);
        self.wind_up_left.take_if(|left| *left <= 0.0).is_some()
    }
}
