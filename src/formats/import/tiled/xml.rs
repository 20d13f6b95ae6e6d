//! A map, tileset or template in XML, as the JSON that Tiled would have written for it.

use crate::formats::import::level::damaged;
use crate::support::error::Result;
use quick_xml::events::{BytesStart, Event};
use serde_json::{Map, Value, json};

const MOST_DEPTH: usize = 64;
const NUMBERS: [&str; 8] = ["x", "y", "width", "height", "offsetx", "offsety", "opacity", "gid"];

struct Element {
    tag: String,
    fields: Map<String, Value>,
    text: String,
}

impl Element {
    fn open(start: &BytesStart<'_>) -> quick_xml::Result<Self> {
        let mut fields = Map::new();
        for attribute in start.attributes() {
            let attribute = attribute?;
            let key = String::from_utf8_lossy(attribute.key.as_ref()).into_owned();
            let text = attribute.normalized_value(quick_xml::XmlVersion::Implicit1_0)?;
            let value = match key.as_str() {
                "visible" | "infinite" => json!(text != "0"),
                key if NUMBERS.contains(&key)
                    && let Ok(number) = text.trim().parse::<f64>() =>
                {
                    json!(number)
                }
                _ => json!(text),
            };
            fields.insert(key, value);
        }
        Ok(Self { tag: String::from_utf8_lossy(start.name().as_ref()).into_owned(), fields, text: String::new() })
    }

    fn push(&mut self, key: &str, value: Value) {
        if let Value::Array(list) = self.fields.entry(key).or_insert(json!([])) {
            list.push(value);
        }
    }

    fn take(&mut self, Self { tag, mut fields, text }: Self) {
        let mut set = |key: &str, value: Option<Value>| self.fields.extend(value.map(|value| (key.to_owned(), value)));
        match (self.tag.as_str(), tag.as_str()) {
            ("tile", "objectgroup") | ("template", _) | (_, "tileoffset" | "text") => set(&tag, Some(fields.into())),
            (_, "ellipse" | "point" | "capsule") => set(&tag, Some(json!(true))),
            (_, "properties") => set(&tag, fields.remove("all")),
            (_, "polygon" | "polyline") => {
                let pairs = fields.get("points").and_then(Value::as_str).unwrap_or_default().split_whitespace();
                set(
                    &tag,
                    Some(pairs.filter_map(|own| own.split_once(',')).map(|(x, y)| json!({"x": x, "y": y})).collect()),
                )
            }
            (_, "image") => {
                let keys = [
                    ("source", "image"),
                    ("width", "imagewidth"),
                    ("height", "imageheight"),
                    ("trans", "transparentcolor"),
                ];
                keys.into_iter().for_each(|(old, new)| set(new, fields.remove(old)));
            }
            (_, "data") => {
                set("data", Some(json!(text)));
                self.fields.extend(fields);
            }
            // The oldest form of a layer has an element for each tile.
            ("data" | "chunk", "tile") => {
                let id = fields.get("gid").and_then(Value::as_f64).unwrap_or(0.0);
                self.text += &format!("{id},");
            }
            (_, "layer" | "objectgroup" | "imagelayer" | "group") => {
                fields.insert("type".to_owned(), json!(if tag == "layer" { "tilelayer" } else { &tag }));
                self.push("layers", fields.into());
            }
            (_, "property" | "chunk") => {
                fields.entry(if tag == "chunk" { "data" } else { "value" }).or_insert(json!(text));
                self.push(if tag == "chunk" { "chunks" } else { "all" }, fields.into());
            }
            (_, "tileset" | "tile" | "object") => self.push(&format!("{tag}s"), fields.into()),
            _ => {}
        }
    }
}

pub fn to_json(text: &str) -> Result<Value> {
    let (mut reader, mut open) = (quick_xml::Reader::from_str(text), Vec::<Element>::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        let (event, reached) = (reader.read_event(), reader.buffer_position() as usize);
        let fault = |cause: String| {
            let line = 1 + text.bytes().take(reached).filter(|byte| *byte == b'\n').count();
            damaged(format!("This is not readable XML: {cause}")).on_line(line)
        };
        let mut add_text = |bytes: &[u8]| open.last_mut().map(|own| own.text += &String::from_utf8_lossy(bytes));
        match event.map_err(|cause| fault(cause.to_string()))? {
            Event::Text(own) => _ = add_text(&own),
            Event::CData(own) => _ = add_text(&own),
            Event::Start(_) if open.len() > MOST_DEPTH => {
                return Err(fault(format!("it is nested past the limit of {MOST_DEPTH}")));
            }
            Event::Start(start) => open.push(Element::open(&start).map_err(|cause| fault(cause.to_string()))?),
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => parent.take(child),
                (root, _) => return Ok(root.map_or(Value::Null, |root| root.fields.into())),
            },
            Event::Eof => return Err(fault("it ends too soon".to_owned())),
            _ => {}
        }
    }
}
