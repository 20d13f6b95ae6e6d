//! The link to a running game, with a socket playing the game's part.

use super::*;
use crate::app::change::Change;
use crate::app::command::{Command, Output};
use crate::app::session::Session;
use crate::formats::load::Loaded;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

const HEADER: &str = "time,agent,x,z,heading,remaining,state,dest_x,dest_z\n";

fn listening() -> (Session, impl Fn() -> TcpStream) {
    let mut session = Session::new(Loaded::unsaved(stage("flicker")), None, Arc::new(|| ())).unwrap();
    session.apply(Command::Listen(Some(0))).unwrap();
    let port = session.jobs.link.as_ref().unwrap().listener.port;
    (session, move || TcpStream::connect(("127.0.0.1", port)).unwrap())
}

/// Each chaser stands 17 m from the player, and faces it.
fn rows(ticks: std::ops::Range<u32>, names: &[&str]) -> String {
    let tick = |tick: u32| {
        let time = f64::from(tick) / 60.0;
        format!("{time},player,19,-5,0,,,,\n")
            + &names.iter().map(|name| format!("{time},{name},2,-5,90,1,,,\n")).collect::<String>()
    };
    ticks.map(tick).collect()
}

#[track_caller]
fn until(session: &mut Session, holds: impl Fn(&Session) -> bool) {
    for _ in 0..60_000 {
        session.update(0.001);
        if holds(session) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    panic!("It never came to hold");
}

fn head(session: &Session) -> u32 {
    session.playback.run().log.as_ref().map_or(0, |_| session.playback.timeline.head().tick)
}

#[test]
fn a_trace_in_any_pieces_follows_live_takes_a_value_and_a_newcomer_and_is_kept_when_the_game_dies() {
    let (mut session, call) = listening();
    let (name, mut game) = (session.stage().chasers[0].name.clone(), call());
    for piece in (HEADER.to_owned() + &rows(0..41, &[&name])).as_bytes().chunks(7) {
        game.write_all(piece).unwrap();
    }
    until(&mut session, |session| session.playback.world.tick == 39 && head(session) == 39);
    assert!(!session.playback.timeline.is_finished() && !session.playback.is_busy());

    session.playback.step(-20);
    let tuned = with(session.stage().clone(), &[("stop_distance", 22.0)]);
    session.apply(Command::Change(Change::Whole("Tune", Box::new(tuned)))).unwrap();
    let mut line = String::new();
    BufReader::new(&game).read_line(&mut line).unwrap();
    assert_eq!(line, format!("set,{name},stopChaseDis,22\n"));
    game.write_all(rows(41..61, &[&name]).as_bytes()).unwrap();
    until(&mut session, |session| head(session) == 59);
    let stop_distance = |tick: u32| session.playback.timeline.world_at(tick).tuning.chasers[0].values.contains(&22.0);
    assert_eq!((session.playback.world.tick, stop_distance(39), stop_distance(40)), (19, false, true));

    let late = rows(61..70, &[&name, "Late"]);
    game.write_all(format!("{late}1.2,player,1").as_bytes()).unwrap();
    drop(game);
    until(&mut session, |session| session.playback.live_log().is_none() && session.playback.timeline.is_finished());
    let is_there = |tick: u32| !session.playback.timeline.world_at(tick).chasers[1].is_down;
    assert_eq!((head(&session), is_there(60), is_there(61)), (70, false, true));
    let folder = tempfile::tempdir().unwrap();
    session.apply(Command::Listen(None)).unwrap();
    session.apply(Command::Save(Output::GameTrace, folder.path().join("game.csv"))).unwrap();
    assert_eq!(
        std::fs::read_to_string(folder.path().join("game.csv")).unwrap(),
        HEADER.to_owned() + &rows(0..61, &[&name]) + &late
    );
}

#[test]
fn a_stranger_a_silent_caller_and_an_endless_line_are_dropped_and_listening_goes_on() {
    let (mut session, call) = listening();
    let _silent = call();
    for opening in ["GET / HTTP/1.1\r\n".to_owned(), "x".repeat(70_000), HEADER.to_owned() + &"9".repeat(70_000)] {
        let mut stranger = call();
        _ = stranger.write_all(opening.as_bytes());
        assert!(
            stranger.read(&mut [0]).is_err_and(|own| own.kind() == std::io::ErrorKind::ConnectionReset)
                || stranger.read(&mut [0]).unwrap() == 0
        );
    }
    let mut game = call();
    game.write_all((HEADER.to_owned() + &rows(0..11, &["Guard"])).as_bytes()).unwrap();
    until(&mut session, |session| head(session) == 9);
}
