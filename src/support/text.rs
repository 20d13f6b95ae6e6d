//! Text as people really save it: any common encoding, any line ending, full-width characters.

use super::error::{Error, Result};
use super::{files, limits};
use encoding_rs::{EUC_KR, Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::path::Path;

/// Decoded text with `\n` line ends, and what is needed to write it back as it was.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub content: String,
    encoding: &'static Encoding,
    has_mark: bool,
    has_returns: bool,
}

impl Text {
    pub fn plain(content: &str) -> Self {
        Self { content: content.to_owned(), encoding: UTF_8, has_mark: false, has_returns: false }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(&files::read(path, limits::DOCUMENT_BYTES)?).map_err(|error| error.in_file(path.display()))
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let (encoding, mark) = guess_encoding(bytes);
        let (content, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
        if content.contains('\0') {
            return Err(Error::new("This is not a text file").cure("Check that it is the right file"));
        }
        let has_returns = content.contains("\r\n");
        let content = content.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        Ok(Self {
            content: content.replace("\r\n", "\n").replace('\r', "\n"),
            encoding,
            has_mark: mark > 0,
            has_returns,
        })
    }

    /// New content in this text's own encoding and line ends, or in UTF-8 if that encoding cannot hold it.
    pub fn encode(&self, content: &str) -> Vec<u8> {
        let mark = if self.has_mark { "\u{feff}" } else { "" };
        let content = format!("{mark}{}", content.replace('\n', if self.has_returns { "\r\n" } else { "\n" }));
        if self.encoding == UTF_16LE {
            content.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            content.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            let (bytes, _, lossy) = self.encoding.encode(&content);
            let reads_back = guess_encoding(&bytes).0 == self.encoding;
            if lossy || !reads_back { content.clone().into_bytes() } else { bytes.into_owned() }
        }
    }
}

/// The encoding of a file that starts with `bytes`, and the length of its byte-order mark.
pub fn guess_encoding(bytes: &[u8]) -> (&'static Encoding, usize) {
    if let Some(marked) = Encoding::for_bom(bytes) {
        return marked;
    }
    let zeros = |first: usize| bytes.iter().take(400).skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    if even.max(odd) * 8 > bytes.len().min(400) {
        return (if odd >= even { UTF_16LE } else { UTF_16BE }, 0);
    }
    if std::str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none()) {
        return (UTF_8, 0);
    }
    // Korean read as Shift-JIS turns into half-width kana, and Japanese read as CP949 into rare syllables, whose
    // bytes lie below 0xA1. Everyday Korean has none of those.
    let decodes = |encoding: &'static Encoding| !encoding.decode_without_bom_handling(bytes).1;
    let everyday_korean = !bytes.iter().any(|byte| (0x80..0xa1).contains(byte));
    let order = if everyday_korean { [EUC_KR, SHIFT_JIS] } else { [SHIFT_JIS, EUC_KR] };
    let has_pairs = bytes.windows(2).any(|pair| pair[0] >= 0x80 && (pair[1] >= 0x80 || pair[0] < 0xa0));
    (order.into_iter().find(|&encoding| has_pairs && decodes(encoding)).unwrap_or(WINDOWS_1252), 0)
}

/// The ASCII twin of a full-width character, an unusual space or a typographic minus.
pub fn narrow(letter: char) -> char {
    match letter {
        '\u{3000}' | '\u{a0}' | '\u{feff}' | '\u{200b}' | '\u{202f}' => ' ',
        '、' => ',',
        '\u{2212}' => '-',
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(letter as u32 - 0xfee0).unwrap_or(letter),
        _ => letter,
    }
}

pub fn narrowed(text: &str) -> String {
    text.chars().map(narrow).collect()
}
