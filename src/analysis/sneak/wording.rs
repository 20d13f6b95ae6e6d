//! The answer about sneaking, in words.

use super::answer::{Answer, Sneak, Verdict};
use super::barrier::{Barrier, Doubt, top_speed};
use super::route::Route;
use super::watch::MOST_SECONDS;
use crate::support::words::{counted, listed, point, rounded};
use crate::world::stage::ChaserId;

impl Doubt {
    /// As JSON spells it, and as a reason, of one chaser and of several.
    fn words(self) -> (&'static str, [&'static str; 2]) {
        match self {
            Self::Noise => {
                ("noise", ["hears noise, so a lure could draw it off", "hear noise, so a lure could draw them off"])
            }
            Self::Meter => (
                "meters",
                [
                    "has a meter or a delay, so a glimpse may not be enough",
                    "have meters or delays, so a glimpse may not be enough",
                ],
            ),
            Self::Chance => ("random_routes", ["makes random choices", "make random choices"]),
            Self::Shots => ("shots", ["can be shot", "can be shot"]),
            Self::Company => ("company", ["can be moved by the others", "can be moved by the others"]),
            Self::Rules => ("rules", ["has rules that cannot be bounded", "have rules that cannot be bounded"]),
        }
    }
}

impl Sneak {
    pub fn headline(&self) -> &'static str {
        match self.verdict() {
            Verdict::Possible => "It can be sneaked",
            Verdict::Impossible => "It cannot be sneaked",
            Verdict::Unknown => "Not sure that it can be sneaked",
        }
    }

    /// Why the verdict is unknown, as JSON spells each reason.
    pub fn reasons(&self) -> Vec<&'static str> {
        let mut reasons: Vec<&str> = match &self.answer {
            _ if self.verdict() != Verdict::Unknown => Vec::new(),
            Answer::Open(doubts) if doubts.is_empty() => vec!["too_close"],
            Answer::Open(doubts) => doubts.iter().map(|(_, doubt)| doubt.words().0).collect(),
            _ => vec!["timing"],
        };
        reasons.sort_unstable();
        reasons.dedup();
        reasons
    }

    /// Those whose watch closes the way.
    pub fn closers(&self) -> Vec<ChaserId> {
        let Answer::Barrier(barrier) = &self.answer else { return Vec::new() };
        let mut closers: Vec<ChaserId> = barrier.closed.iter().map(|(_, id)| *id).collect();
        closers.sort_unstable();
        closers.dedup();
        closers
    }

    /// How near to a goal a player might get, in metres.
    pub fn nearest_approach(&self) -> Option<f32> {
        let Answer::Barrier(Barrier { lattice, reached, .. }) = &self.answer else { return None };
        let places = (0..lattice.count()).filter(|square| reached[*square]).map(|square| lattice.centre(square));
        places.flat_map(|at| self.setup.stage.goals.iter().map(move |goal| goal.distance_to(at))).reduce(f32::min)
    }

    /// A sentence or two each.
    pub fn story(&self) -> Vec<String> {
        let stage = &self.setup.stage;
        let names = |ids: Vec<ChaserId>| listed(ids.into_iter().map(|id| stage.chasers[id].name.clone()).collect());
        let pace = match top_speed(&self.setup) {
            speed if speed > stage.player.rules.speed => format!("even running at {} m/s", rounded(speed, 1)),
            speed => format!("at {} m/s, without running", rounded(speed, 1)),
        };
        let mut story = match &self.answer {
            Answer::Route(route) => self.story_of(route),
            Answer::NoPath => vec!["No path leads from the player to a goal, whatever the chasers do.".to_owned()],
            Answer::NoTime(seconds) if !seconds.is_finite() => vec!["The player's speed is 0.".to_owned()],
            Answer::NoTime(seconds) => vec![format!(
                "The way takes at least {} s {pace}, and the round has {} s.",
                rounded(*seconds, 1),
                stage.round.seconds
            )],
            Answer::Barrier(barrier) => {
                let why = match (self.closers(), barrier.noticed_by) {
                    (closers, _) if closers.is_empty() => "The round ends before the way is clear.".to_owned(),
                    (closers, Some(0.0)) => {
                        format!("{} notices the player at the very start.", names(closers[..1].to_vec()))
                    }
                    (closers, Some(seconds)) => format!(
                        "Wherever the player goes, {} will have noticed by {} s.",
                        names(closers),
                        rounded(seconds, 1)
                    ),
                    (closers, None) => format!("The watch of {} closes the way.", names(closers)),
                };
                let metres = rounded(self.nearest_approach().unwrap_or(0.0), 1);
                vec![why, format!("Nobody gets within {metres} m of a goal unnoticed, {pace}.")]
            }
            Answer::Open(doubts) => {
                let mut kinds: Vec<Doubt> = doubts.iter().map(|(_, doubt)| *doubt).collect();
                kinds.sort_unstable();
                kinds.dedup();
                let reason = |kind: Doubt| {
                    let who: Vec<ChaserId> = doubts.iter().filter(|(_, own)| *own == kind).map(|(id, _)| *id).collect();
                    let why = kind.words().1[usize::from(who.len() > 1)];
                    format!("{} {why}.", names(who))
                };
                let mut story = vec!["No route was found, and none could be ruled out.".to_owned()];
                story.extend(kinds.into_iter().map(reason));
                story.extend(
                    doubts
                        .is_empty()
                        .then(|| "It is too close to call: any gap is a few steps wide at most.".to_owned()),
                );
                story.extend(
                    (stage.round.seconds > MOST_SECONDS)
                        .then(|| format!("Only the first {MOST_SECONDS} s were searched.")),
                );
                story
            }
        };
        if let Some(sample) = &self.sample {
            if !sample.seeds.is_empty() {
                let slacks: Vec<f32> = sample.seeds.iter().filter_map(|(_, slack)| *slack).collect();
                let ends =
                    [f32::min, f32::max].map(|pick| slacks.iter().copied().reduce(pick).map(|own| rounded(own, 1)));
                let range = if let [Some(least), Some(most)] = ends {
                    format!(", with {least} to {most} s of slack")
                } else {
                    String::new()
                };
                story.push(format!(
                    "That is for seed {}: the chasers' timing depends on it. A route was found for {} of {} other seeds{range}.",
                    stage.seed,
                    slacks.len(),
                    sample.seeds.len()
                ));
            }
            if sample.bot_rounds > 0 {
                story.push(format!(
                    "The expert sneaking bot arrived unnoticed in {} of {} rounds.",
                    sample.bot_successes, sample.bot_rounds
                ));
            }
        }
        story
    }

    fn story_of(&self, route: &Route) -> Vec<String> {
        let waits = route.waits();
        let waiting = match waits.len() {
            0 => "no wait".to_owned(),
            count @ 1..=3 => {
                let lengths = listed(waits.iter().map(|wait| rounded(wait.seconds, 1)).collect());
                format!("{} of {lengths} s", counted(count, "wait", "waits"))
            }
            count => counted(count, "wait", "waits"),
        };
        let tightest = match route.tightest.and_then(|slip| Some((slip, slip.chaser?))) {
            Some((slip, chaser)) => format!(
                "Any {}, and {} notices at {}.",
                if slip.is_early { "earlier" } else { "later" },
                self.setup.stage.chasers[chaser].name,
                point(slip.at)
            ),
            None => "Any later, and the round ends first.".to_owned(),
        };
        let pace = if route.has_running() { " at a run" } else { "" };
        vec![
            format!(
                "A route of {} s{pace}, with {waiting}, was played and nobody noticed.",
                rounded(route.seconds(), 1)
            ),
            format!("It may run {} s early or late. {tightest}", rounded(route.slack, 2)),
        ]
    }
}
