//! Shows a running game as its trace arrives.

use super::parts::Session;
use crate::app::jobs::link::Link;
use crate::run::link::{Listener, News};
use crate::run::replay::Log;
use crate::run::trace::Frame;
use crate::support::error::{Error, Result};
use std::time::{Duration, Instant};

/// Of each frame of the window.
const SLICE: Duration = Duration::from_millis(4);

impl Session {
    pub(super) fn listen(&mut self, port: Option<u16>) -> Result<()> {
        self.jobs.link = None;
        self.playback.change_live_log(|log| log.is_live = false);
        self.jobs.link = port.map(|port| Listener::start(port, self.jobs.wake.clone())).transpose()?.map(Link::new);
        Ok(())
    }

    pub(super) fn follow_game(&mut self) -> Result<()> {
        let began = Instant::now();
        // A task has its own copy of the trace, which would miss whatever came meanwhile.
        while let Some(link) = self.jobs.link.as_mut().filter(|_| !self.playback.is_lent()) {
            if began.elapsed() > SLICE {
                (self.jobs.wake)();
                break;
            }
            match link.listener.news.try_recv() {
                Ok(News::Connected(game)) => {
                    (self.jobs.game, link.is_connected, link.early) =
                        (Some(game), true, Some(Log { is_live: true, ..Log::default() }))
                }
                Ok(News::Tick(frame, names)) => self.take_tick(frame, names)?,
                Ok(News::HungUp(fault)) => {
                    (link.is_connected, link.early) = (false, None);
                    self.playback.change_live_log(|log| log.is_live = false);
                    fault.map_or(Ok(()), Err)?;
                }
                Err(_) => break,
            }
        }
        Ok(())
    }

    fn take_tick(&mut self, mut frame: Frame, names: Vec<String>) -> Result<()> {
        let Some(link) = &mut self.jobs.link else { return Ok(()) };
        if link.early.is_none() && !names.is_empty() {
            // A newcomer needs a part in the stage, so the run is made afresh.
            link.early = self.playback.live_log().cloned();
        }
        let Some(early) = &mut link.early else {
            let pushed = self.playback.change_live_log(|log| {
                for (agent, key, value) in link.untold.drain(..) {
                    frame.note_value(log.names.iter().position(|name| *name == agent), &key, value);
                }
                log.push(frame).inspect_err(|_| log.is_live = false)
            });
            return pushed
                .unwrap_or(Ok(()))
                .map_err(|error: Error| error.cure("The rest is still kept, so save the game's trace"));
        };
        early.names.extend(names);
        if !early.names.is_empty() {
            early.push(frame)?;
        }
        let Some(log) = link.early.take_if(|log| log.frames.len() > 1) else { return Ok(()) };
        self.show_trace(log)?;
        let (stage, log) = (self.document.stage(), self.playback.live_log());
        self.jobs.link.iter_mut().for_each(|link| link.send(stage, self.jobs.game.as_ref(), log, link.tuned.clone()));
        Ok(())
    }
}
