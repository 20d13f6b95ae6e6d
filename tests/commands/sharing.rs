//! `sneak`, `report` and `clip`.

use super::Folder;
use std::fs;

#[test]
fn a_sneaking_route_is_saved_and_plays_to_the_goal() {
    let folder = Folder::new();
    let answer = folder.json(0, "sneak dock.ron --record way.chase");
    assert!(answer["verdict"] == "possible" && answer["slack"].as_f64().unwrap() > 0.5);
    let played = folder.json(0, "run way.chase");
    assert!((played["seconds"].as_f64().unwrap() - answer["seconds"].as_f64().unwrap()).abs() < 0.01);
    assert!(played["caught_at"].is_null() && played["stopped_matching_at"].is_null());
    assert_eq!(folder.json(0, "sneak dock.ron --seconds 3 --record none.chase")["verdict"], "impossible");
    assert!(!folder.path("none.chase").exists());
}

#[test]
fn a_report_stands_alone_and_keeps_names_as_text() {
    let folder = Folder::new();
    let stage = fs::read_to_string(super::project("stages/flicker.ron")).unwrap();
    let preset = fs::read_to_string(super::project("presets/guard_flicker.ron")).unwrap();
    fs::write(folder.path("own.ron"), preset.replace("\"patrol\"", "\"</svg><i>&巡\"")).unwrap();
    let stage = stage.replace("name: \"", "name: \"<script>\\\"").replace("\"guard_flicker\"", "\"own.ron\"");
    fs::write(folder.path("stage.ron"), stage).unwrap();
    let report = folder.json(0, "report stage.ron --set speed=3.25 --rounds 4 -o page.html");
    assert_eq!((&report["verdict"], &report["findings"][0]["kind"]), (&"found".into(), &"flicker".into()));
    let page = folder.read("page.html");
    for wanted in ["&lt;script&gt;", "&lt;/svg&gt;&lt;i&gt;&amp;巡", "Raise stop distance to 21 m", "3.25", "Balance"]
    {
        assert!(page.contains(wanted), "{wanted}");
    }
    assert!(["<script", "<i>", "src=", "href=", "http", "@import"].iter().all(|outside| !page.contains(outside)));
    assert!(page.matches("<svg").count() >= 4 && page.matches("<svg").count() == page.matches("</svg>").count());
    folder.expect(2, "report stage.ron -o stage.ron");
}

#[test]
fn a_clip_lasts_as_long_as_its_stretch_and_moves() {
    let folder = Folder::new();
    folder.expect(0, "clip flicker --from 1 --to 3 -o clip.gif");
    let mut decoder = gif::Decoder::new(fs::File::open(folder.path("clip.gif")).unwrap()).unwrap();
    let (mut hundredths, mut orange) = (0, 0);
    let colours = decoder.global_palette().unwrap().to_vec();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert!(frame.buffer.iter().any(|pixel| Some(*pixel) != frame.transparent));
        hundredths += frame.delay;
        let is_orange =
            |pixel: &&u8| matches!(colours.get(3 * **pixel as usize..), Some([220..=255, 90..140, 0..70, ..]));
        orange += frame.buffer.iter().filter(is_orange).count();
    }
    assert!((190..=215).contains(&hundredths) && orange > 200, "{hundredths}, {orange}");
    assert!(folder.said(2, "clip flicker --from 3 --to 1 -o none.gif").contains("end after"));
    assert!(folder.said(2, "clip flicker --from 9000 --to 9001 -o none.gif").contains("The run is over"));
}
