//! What a script does with its Timer nodes, and the signals that it connects.

use super::calls::{self};
use super::draft::{Deed, Role};
use super::formula::Formula;
use super::reader::Reader;
use super::syntax::Expression;
use super::value::{Value, mentions};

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
        match self.cast.scene.nodes.get(timer) {
            Some(node) => {
                let seconds =
                    node.values.get("wait_time").and_then(|text| super::scene::numbers(text).first().copied());
                Formula::Name(self.name(&wanted, &wanted, Role::Parameter(seconds.unwrap_or(1.0))))
            }
            None => {
                self.guess(format!("{timer} is not in the files given, so its time is a slider"));
                self.ask(&wanted, Role::Parameter(1.0), format!("How long does {timer} run?"))
            }
        }
    }

    /// `source` is a node's name, with a dot and its signal's unless that is the first argument.
    pub fn connect(&mut self, source: &str, arguments: &'a [Expression]) -> Value {
        let values: Vec<Value> = arguments.iter().map(|own| self.evaluate(own)).collect();
        let (node, signal) = match &values[..] {
            [Value::Word(signal), _, ..] if !source.contains('.') => (source, signal.as_str()),
            _ => source.rsplit_once('.').unwrap_or(("", source)),
        };
        match values.last() {
            Some(Value::Word(method)) => _ = self.facts.connections.insert([node, signal, method].map(str::to_owned)),
            Some(Value::Lambda(_)) if !mentions(node, calls::PRESENTATION) => {
                self.leave_out("The function that is connected here")
            }
            _ => {}
        }
        self.count_line();
        Value::Null
    }
}
