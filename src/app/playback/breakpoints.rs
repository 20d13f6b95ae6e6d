//! Where play should pause by itself.

use crate::analysis::monitor::Monitor;
use crate::run::Timeline;
use crate::world::sim::Event;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Breakpoints {
    pub switch: bool,
    pub finding: bool,
    pub catch: bool,
}

impl Breakpoints {
    /// The first of `ticks` to pause on, and why.
    pub(super) fn first_in(
        self,
        timeline: &Timeline<Monitor>,
        ticks: RangeInclusive<u32>,
        is_by_hand: bool,
    ) -> Option<(u32, &'static str)> {
        let switches = timeline
            .lanes
            .iter()
            .filter(|_| self.switch)
            .filter_map(|lane| lane.get(lane.partition_point(|switch| switch.tick < *ticks.start())));
        let findings = timeline.observer.findings.iter().filter(|_| self.finding).filter_map(|finding| finding.first);
        // By hand a finding is recognised some ticks after its first, which the cursor has passed by then.
        let known_before = timeline.observer.newest_finding_tick().filter(|_| self.finding && is_by_hand);
        let catches = timeline
            .events
            .iter()
            .filter(|(_, event)| self.catch && matches!(event, Event::Touch { .. } | Event::Blow { .. }));
        let findings = findings.map(|(tick, _)| tick).chain(known_before).map(|tick| (tick, "a finding"));
        let all = switches
            .map(|switch| (switch.tick, "a switch"))
            .chain(findings)
            .chain(catches.map(|(tick, _)| (*tick, "a catch")));
        all.filter(|(tick, _)| ticks.contains(tick)).min()
    }
}
