//! Writes Aseprite files, chunk by chunk, from the format's specification.

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

fn sized(kind: u16, body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 6).to_le_bytes()[..], &kind.to_le_bytes(), body].concat()
}

/// An RGBA sprite, four pixels wide and one high. Each frame is its milliseconds and its chunks.
pub(crate) fn file(frames: &[(u16, Vec<Vec<u8>>)]) -> Vec<u8> {
    let mut body = words(&[frames.len() as u16, 4, 1, 32, 1, 0]);
    body.resize(122, 0);
    for (duration, chunks) in frames {
        let count = chunks.len() as u16;
        body.extend(sized(0xf1fa, &[words(&[count, *duration, 0, count, 0]), chunks.concat()].concat()));
    }
    sized(0xa5e0, &body)
}

#[derive(Default)]
pub(crate) struct Layer {
    pub(crate) name: &'static str,
    pub(crate) is_hidden: bool,
    pub(crate) is_group: bool,
    pub(crate) depth: u16,
    /// 0 is normal, and 1 multiplies.
    pub(crate) blend: u16,
}

pub(crate) fn layer(Layer { name, is_hidden, is_group, depth, blend }: Layer) -> Vec<u8> {
    sized(
        0x2004,
        &[words(&[(!is_hidden).into(), is_group.into(), depth, 0, 0, blend, 255, 0]), text(name)].concat(),
    )
}

fn cel_header(layer: u16, x: u16, opacity: u8, kind: u16, z: i16) -> Vec<u8> {
    [words(&[layer, x, 0]), vec![opacity], words(&[kind, z as u16]), vec![0; 5]].concat()
}

/// One pixel.
pub(crate) fn cel(layer: u16, x: u16, pixel: [u8; 4], opacity: u8, z: i16) -> Vec<u8> {
    sized(0x2005, &[cel_header(layer, x, opacity, 0, z), words(&[1, 1]), pixel.to_vec()].concat())
}

/// The layer's pixels from frame 0, at the left edge.
pub(crate) fn linked(layer: u16) -> Vec<u8> {
    sized(0x2005, &[cel_header(layer, 0, 255, 1, 0), words(&[0])].concat())
}

/// Each is a name, a first and a last frame, and a direction.
pub(crate) fn tags(tags: &[(&str, u16, u16, u8)]) -> Vec<u8> {
    let tag = |&(name, from, to, direction): &(&str, _, _, _)| {
        [words(&[from, to]), vec![direction], vec![0; 12], text(name)].concat()
    };
    sized(0x2018, &[words(&[tags.len() as u16, 0, 0, 0, 0]), tags.iter().flat_map(tag).collect()].concat())
}

/// A slice whose pivot is one pixel right of and below its corner. Each key is a frame, and the corner's column.
pub(crate) fn slice(keys: &[[u16; 2]]) -> Vec<u8> {
    let longs = |numbers: &[u16]| Vec::from_iter(numbers.iter().flat_map(|&number| words(&[number, 0])));
    let keys_bytes = keys.iter().flat_map(|&[frame, x]| longs(&[frame, x, 0, 1, 1, 1, 1])).collect();
    sized(0x2022, &[longs(&[keys.len() as u16, 2, 0]), text("feet"), keys_bytes].concat())
}

/// Four frames: a red body that stays, and a yellow spark that moves, with tags and a pivot.
pub(crate) fn hero() -> Vec<u8> {
    let spark = |x| cel(1, x, [255, 255, 0, 255], 255, 0);
    let [body, sparks] = ["body", "spark"].map(|name| layer(Layer { name, ..Layer::default() }));
    let tags = tags(&[("idle", 0, 1, 0), ("hit", 2, 3, 0), ("back", 1, 3, 1), ("sway", 0, 3, 2)]);
    let first =
        vec![body, sparks, tags, slice(&[[0, 0], [2, 1]]), cel(0, 0, [255, 0, 0, 255], 255, 0), spark(0)];
    let later = |x| vec![linked(0), spark(x)];
    file(&[(100, first), (250, later(1)), (50, later(2)), (400, later(3))])
}
