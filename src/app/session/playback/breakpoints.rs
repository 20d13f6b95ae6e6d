//! Where play should pause by itself.

use super::Playback;
use crate::world::sim::Event;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Breakpoints {
    pub switch: bool,
    pub finding: bool,
    pub catch: bool,
}

impl Playback {
    pub(super) fn breakpoint(&self, ticks: std::ops::RangeInclusive<u32>) -> Option<(u32, &'static str)> {
        let (timeline, on) = (&self.timeline, self.breakpoints);
        let switches = timeline
            .lanes
            .iter()
            .filter(|_| on.switch)
            .filter_map(|lane| lane.get(lane.partition_point(|switch| switch.tick < *ticks.start())));
        let findings = timeline.observer.findings.iter().filter(|_| on.finding).filter_map(|finding| finding.first);
        // By hand a finding is recognised some ticks after its first, which the cursor has passed by then.
        let known_before = self.hand_end.and_then(|_| timeline.observer.newest_finding_tick()).filter(|_| on.finding);
        let catches = timeline.events.iter().filter(|(_, event)| on.catch && matches!(event, Event::Touch { .. }));
        let findings = findings.map(|(tick, _)| tick).chain(known_before).map(|tick| (tick, "a finding"));
        let all = switches
            .map(|switch| (switch.tick, "a switch"))
            .chain(findings)
            .chain(catches.map(|(tick, _)| (*tick, "a catch")));
        all.filter(|(tick, _)| ticks.contains(tick)).min()
    }
}
