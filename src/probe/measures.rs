//! Where an enemy notices and gives up, and how fast it chases.

use super::plan::Purpose;
use super::state::Track;
use crate::support::words::tenths;
use glam::Vec2;

/// In seconds: the span over which speed is taken, and how long it must stay calm to have given up.
const SPEED_SPAN: f64 = 0.25;
const CALM: f64 = 1.0;
/// In seconds. An enemy may need a moment to start.
const WAKING: f64 = 0.4;
/// The cosine of 5°.
const SAME_SIDE: f32 = 0.996;
/// In metres. Nearer than this it may have stopped to strike.
const REACH: f32 = 2.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Measures {
    /// The farthest at which it began a chase, and where the player had started from.
    pub farthest_notice: Option<(f32, Vec2)>,
    /// That distance, if it was also seen not to notice from farther off.
    pub notices_at: Option<f32>,
    pub gives_up_at: Option<f32>,
    pub chase_speed: Option<f32>,
}

fn quantile(mut values: Vec<f32>, share: f32) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * share) as usize).copied()
}

/// The last tick of the chase, in a flight that shook the enemy off.
pub fn gave_up(track: &Track) -> Option<usize> {
    let end = track.flight_end()?;
    let last = track.chases(end, |_| false).last?;
    let has_arrived = track.ticks[last.tick as usize..=end].iter().all(|tick| tick.gap() < REACH);
    (track.ticks[end].time - last.time > CALM && !has_arrived).then_some(last.tick as usize)
}

/// Whether a player who started on the same side as `from` went unnoticed in plain sight, more than `gap` away. Another
/// side says nothing of its range, since it may only be looking elsewhere.
fn is_calm_beyond(track: &Track, gap: f32, from: Vec2) -> bool {
    let (start, calm) = (&track.ticks[0], &track.ticks[..track.noticed().unwrap_or(track.ticks.len())]);
    let side = |player: Vec2| (player - start.enemy).normalize_or_zero();
    track.trial.purpose == Purpose::Show
        && side(start.player).dot(side(from)) > SAME_SIDE
        && calm.iter().any(|tick| tick.wall == 0 && tick.time > WAKING && tick.gap() > gap)
}

impl Measures {
    pub fn of(tracks: &[Track]) -> Self {
        let mut measures = Self::default();
        let (mut speeds, mut lost_in_sight, mut lost) = (Vec::new(), Vec::new(), Vec::new());
        for track in tracks {
            let ticks = &track.ticks;
            if let Some(at) = track.noticed().filter(|_| track.trial.purpose == Purpose::Show)
                && measures.farthest_notice.is_none_or(|(known, _)| ticks[at].gap() > known)
            {
                measures.farthest_notice = Some((ticks[at].gap(), ticks[0].player));
            }
            if let Some(at) = gave_up(track) {
                lost.push(ticks[at].gap());
                lost_in_sight.extend((ticks[at].wall == 0).then_some(ticks[at].gap()));
            }
            let span = ticks.partition_point(|tick| tick.time < SPEED_SPAN).max(2);
            for (ticks, is_chasing) in ticks.chunks_exact(span).zip(track.is_chasing.chunks_exact(span)) {
                let (from, to) = (&ticks[0], &ticks[span - 1]);
                let speed = from.enemy.distance(to.enemy) / (to.time - from.time) as f32;
                speeds.extend((!is_chasing.contains(&false) && speed > 0.1).then_some(speed));
            }
        }
        let is_a_limit = |&(gap, from): &(f32, Vec2)| tracks.iter().any(|track| is_calm_beyond(track, gap, from));
        measures.notices_at = measures.farthest_notice.filter(is_a_limit).map(|(gap, _)| gap);
        measures.gives_up_at = quantile(lost_in_sight, 0.0).or(quantile(lost, 0.5));
        // Starts and corners slow it, so its speed is nearer the top than the middle.
        measures.chase_speed = quantile(speeds, 0.75);
        measures
    }

    /// Each measure's name, and its value in words.
    pub fn rows(&self) -> [(&'static str, String); 3] {
        let or_unseen = |value: Option<String>| value.unwrap_or_else(|| "not seen".to_owned());
        let metres = |gap: f32| format!("{} m", tenths(gap));
        let at_least = self.farthest_notice.map(|(gap, _)| format!("{} or more", metres(gap)));
        [
            ("Notices at", or_unseen(self.notices_at.map(metres).or(at_least))),
            ("Gives up at", or_unseen(self.gives_up_at.map(|gap| format!("{} from a running player", metres(gap))))),
            ("Chases at", or_unseen(self.chase_speed.map(|speed| format!("{} m/s", tenths(speed))))),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probe::driver::Tick;
    use crate::probe::plan::Trial;

    fn stand(player: Vec2, is_chased: bool) -> Track {
        let ticks = (0..60).map(|tick| Tick { time: f64::from(tick) / 60.0, player, ..Tick::default() }).collect();
        let trial = Trial { name: String::new(), purpose: Purpose::Show, route: Vec::new() };
        Track { trial, ticks, states: Vec::new(), is_chasing: vec![is_chased; 60], has_reacted: is_chased }
    }

    #[test]
    fn being_unseen_behind_it_does_not_bound_how_far_it_sees_ahead() {
        let with_calm_at = |place| Measures::of(&[stand(Vec2::Y * 2.0, true), stand(place, false)]).notices_at;
        assert_eq!((with_calm_at(Vec2::Y * 2.2), with_calm_at(Vec2::Y * -9.0)), (Some(2.0), None));
    }
}
