//! What a script does with its Timer nodes, and what they call.

use super::draft::{Deed, Role};
use super::formula::{self, Formula};
use super::reader::Reader;
use super::value::{Origin, Value};
use std::collections::BTreeSet;

impl<'a> Reader<'a> {
    pub fn set_wait_time(&mut self, timer: &str, seconds: Formula) {
        let is_lasting = self.is_starting && self.depth == 0 && !seconds.is_random();
        let usage = self.facts.timers.entry(timer.to_owned()).or_default();
        usage.is_retimed |= !is_lasting;
        match usage.is_retimed {
            true => {
                let length = self.timer_length(timer);
                self.emit(Deed::Let(length, seconds));
            }
            false => _ = self.settled.insert(format!("timer {timer}"), (Value::Number(seconds), self.origin.clone())),
        }
    }

    pub fn timer_length(&mut self, timer: &str) -> usize {
        self.name(&format!("length {timer}"), &format!("{timer}_length"), Role::Number)
    }

    pub fn start_timer(&mut self, timer: &str) {
        self.facts.timers.entry(timer.to_owned()).or_default().is_started = true;
        let seconds = self.wait_time(timer);
        self.begin_wait(&format!("timer {timer}"), timer, seconds, None, true);
    }

    pub fn wait_time(&mut self, timer: &str) -> Formula {
        match self.facts.timers.get(timer).is_some_and(|usage| usage.is_retimed) {
            true => Formula::Name(self.timer_length(timer)),
            false => self.first_wait_time(timer),
        }
    }

    pub fn first_wait_time(&mut self, timer: &str) -> Formula {
        if let Some((Value::Number(seconds), origin)) = self.settled.get(&format!("timer {timer}")).cloned() {
            self.origin.add(&origin);
            return seconds;
        }
        let wanted = format!("{timer}_time");
        match self.inputs.scene.nodes.get(timer) {
            Some(node) => Formula::Name(self.slider(&wanted, &wanted, node.values.get("wait_time"), 1.0)),
            None => {
                self.guess(format!("{timer} is not in the files given, so its time is a slider"));
                self.ask(&wanted, Role::Parameter(1.0), format!("How long does {timer} run?"))
            }
        }
    }

    /// Each timer with its handlers. The line under way becomes the first one's.
    fn each_timer(&mut self, with: &dyn Fn(&mut Self, &str, &[String])) {
        let handlers = self.handlers("timeout");
        let timers: BTreeSet<String> =
            handlers.iter().map(|own| &own.0).chain(self.facts.timers.keys()).cloned().collect();
        for timer in timers {
            let own: Vec<String> = handlers.iter().filter(|own| own.0 == timer).map(|own| own.1.clone()).collect();
            let first = own.first().and_then(|own| self.method(self.inputs.main, own, None));
            (self.line, self.origin) = (first.map_or(self.line, |own| own.1.line), Origin::default());
            with(self, &timer, &own);
        }
    }

    pub fn size_timers(&mut self) {
        self.each_timer(&|reader, timer, _| {
            if reader.facts.timers.get(timer).is_some_and(|usage| usage.is_retimed) {
                let (length, seconds) = (reader.timer_length(timer), reader.first_wait_time(timer));
                reader.emit(Deed::Let(length, seconds));
            }
        });
    }

    /// Whether a timer is in no scene, and nothing starts it. It must then start by itself.
    fn is_left_alone(&self, timer: &str) -> bool {
        !self.inputs.scene.nodes.contains_key(timer)
            && self.facts.timers.get(timer).is_none_or(|usage| !usage.is_started)
    }

    pub fn start_timers(&mut self) {
        self.each_timer(&|reader, timer, _| {
            let node = reader.inputs.scene.nodes.get(timer);
            if node.is_some_and(|node| node.is_set("autostart")) || reader.is_left_alone(timer) {
                let seconds = reader.wait_time(timer);
                reader.begin_wait(&format!("timer {timer}"), timer, seconds, None, true);
            }
        });
    }

    pub fn fire_timers(&mut self) {
        self.each_timer(&|reader, timer, handlers| {
            let (flag, left) = reader.wait_names(&format!("timer {timer}"), timer);
            let saved = reader.inputs.scene.nodes.get(timer).map(|node| node.is_set("one_shot"));
            let is_one_shot =
                reader.facts.timers.get(timer).and_then(|usage| usage.is_one_shot).or(saved).unwrap_or_else(|| {
                    let is_left_alone = reader.is_left_alone(timer);
                    let how = if is_left_alone {
                        "again and again from the start"
                    } else {
                        "once each time that it is started"
                    };
                    reader.guess(format!("{timer} is not in the files given, and is taken to run {how}"));
                    !is_left_alone
                });
            reader.when(formula::is_due(flag, left), &mut |reader| {
                let deed = if is_one_shot {
                    Deed::Let(flag, Formula::Truth(false))
                } else {
                    Deed::Let(left, reader.wait_time(timer))
                };
                reader.emit(deed);
                reader.event(handlers, &[]);
            });
        });
    }
}
