//! Writes a manifest's JSON: indented, but with each frame and each list of numbers on one line.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};

/// A frame is this deep: in the manifest, its `clips`, a clip and its `frames`.
const FRAME_DEPTH: usize = 4;

pub(super) fn compact_json(value: &impl Serialize) -> String {
    let mut text = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut text, Lines::default())).expect("it is plain data");
    String::from_utf8(text).expect("JSON is text") + "\n"
}

#[derive(Default)]
struct Lines {
    /// For each object or list that is open, whether its members have lines of their own.
    open: Vec<bool>,
}

impl Lines {
    fn new_line<W: ?Sized + Write>(&self, out: &mut W) -> io::Result<()> {
        out.write_all(b"\n")?;
        self.open.iter().try_for_each(|_| out.write_all(b"  "))
    }

    fn separate<W: ?Sized + Write>(&self, out: &mut W, is_first: bool) -> io::Result<()> {
        let is_broken = self.open.last() == Some(&true);
        out.write_all(if is_first {
            b""
        } else if is_broken {
            b","
        } else {
            b", "
        })?;
        if is_broken { self.new_line(out) } else { Ok(()) }
    }

    /// A list is broken into lines once it turns out to hold more than numbers.
    fn begin<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8], is_broken: bool) -> io::Result<()> {
        if self.open.len() <= FRAME_DEPTH
            && let Some(parent @ false) = self.open.last_mut()
        {
            *parent = true;
            self.new_line(out)?;
        }
        self.open.push(is_broken);
        out.write_all(bracket)
    }

    fn end<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        if self.open.pop() == Some(true) {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }
}

impl Formatter for Lines {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin(out, b"{", self.open.len() < FRAME_DEPTH)
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.separate(out, is_first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, b"}")
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin(out, b"[", false)
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.separate(out, is_first)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, b"]")
    }

    /// `16`, not `16.0`: some readers take only an integer for `fps`.
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, number: f64) -> io::Result<()> {
        match number as i64 {
            whole if whole as f64 == number => CompactFormatter.write_i64(out, whole),
            _ => CompactFormatter.write_f64(out, number),
        }
    }
}
