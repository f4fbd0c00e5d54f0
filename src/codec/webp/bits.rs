//! A bit writer, least significant bit first, and the Huffman codes that WebP calls prefix codes.

#[derive(Default)]
pub(super) struct Bits {
    bytes: Vec<u8>,
    /// The `count` bits, fewer than 8, that are not yet in `bytes`.
    pending: u64,
    count: u32,
}

impl Bits {
    #[inline]
    pub(super) fn put(&mut self, value: u32, length: u32) {
        self.put_long(value.into(), length);
    }

    /// Writes each `(value, length in bits)` pair.
    pub(super) fn put_all(&mut self, fields: &[(u32, u32)]) {
        fields.iter().for_each(|&(value, length)| self.put(value, length));
    }

    /// At most 56 bits.
    #[inline]
    pub(super) fn put_long(&mut self, value: u64, length: u32) {
        self.pending |= value << self.count;
        self.count += length;
        // All eight bytes are written and some taken back, as a branch here could not be predicted.
        let whole = self.count / 8;
        self.bytes.extend_from_slice(&self.pending.to_le_bytes());
        self.bytes.truncate(self.bytes.len() - 8 + whole as usize);
        (self.pending, self.count) = (self.pending >> (8 * whole), self.count % 8);
    }

    /// Its whole bytes, then the bits that are left over, and then how many those are.
    pub(super) fn into_record(mut self) -> Vec<u8> {
        self.bytes.extend([self.pending as u8, self.count as u8]);
        self.bytes
    }

    /// Takes what [`Self::into_record`] gave.
    pub(super) fn append(&mut self, record: &[u8]) {
        let [bytes @ .., pending, count] = record else { return };
        let (words, rest) = bytes.as_chunks();
        self.bytes.reserve(bytes.len() + 8);
        words.iter().for_each(|&word| self.put(u32::from_le_bytes(word), 32));
        rest.iter().for_each(|&byte| self.put(byte.into(), 8));
        self.put((*pending).into(), (count % 8).into());
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.pending.to_le_bytes()[..self.count.div_ceil(8) as usize]);
        self.bytes
    }
}

/// A canonical Huffman code: `(code, length in bits)` for each symbol, ready for [`Bits::put`].
pub(super) struct PrefixCode(Vec<(u32, u32)>);

impl PrefixCode {
    /// Builds the code for symbols with these counts, and writes its code lengths for the decoder.
    ///
    /// The layout is RFC 9649's "normal code length code". The lengths are run-length coded with an alphabet of 19
    /// "letters", which has a Huffman code of its own.
    pub(super) fn declare(bits: &mut Bits, counts: &[u32]) -> PrefixCode {
        // The order in which the format stores the letters' own code lengths.
        const ORDER: [usize; 19] = [17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        // The letter for a run of 11 to 138 zeros. Seven extra bits give the run's length.
        const MANY_ZEROS: u32 = 18;
        let lengths = code_lengths(counts, 15);
        let runs = lengths.chunk_by(|&a, &b| a == 0 && b == 0).flat_map(|run| run.chunks(138));
        let spelling = |run: &[u32]| match run.len() as u32 {
            zeros @ 11.. => vec![(MANY_ZEROS, (zeros - 11, 7))],
            _ => run.iter().map(|&length| (length, (0, 0))).collect(),
        };
        // Each is (letter, (extra bits, how many)).
        let spelt: Vec<(u32, (u32, u32))> = runs.flat_map(spelling).collect();
        let mut letter_counts = [0; ORDER.len()];
        spelt.iter().for_each(|&(letter, _)| letter_counts[letter as usize] += 1);
        let letter_lengths = code_lengths(&letter_counts, 7);

        // Not a "simple" code; then the number of letters, less 4.
        bits.put_all(&[(0, 1), (ORDER.len() as u32 - 4, 4)]);
        ORDER.iter().for_each(|&letter| bits.put(letter_lengths[letter], 3));
        // No `max_symbol`: every symbol's length follows.
        bits.put(0, 1);
        let letters = PrefixCode::canonical(&letter_lengths);
        spelt.into_iter().for_each(|(letter, raw)| bits.put_all(&[letters.of(letter), raw]));
        PrefixCode::canonical(&lengths)
    }

    /// Assigns codes in order of length, then of symbol. They are bit-reversed, as a code is read from its top bit.
    fn canonical(lengths: &[u32]) -> PrefixCode {
        let mut used: Vec<usize> = (0..lengths.len()).filter(|&symbol| lengths[symbol] > 0).collect();
        used.sort_by_key(|&symbol| lengths[symbol]);
        let (mut codes, mut next) = (vec![(0, 0); lengths.len()], 0u32);
        // A lone symbol takes no bits.
        for &symbol in used.iter().filter(|_| used.len() > 1) {
            codes[symbol] = (next.reverse_bits(), lengths[symbol]);
            next = next.wrapping_add(1 << (32 - lengths[symbol]));
        }
        PrefixCode(codes)
    }

    pub(super) fn of(&self, symbol: u32) -> (u32, u32) {
        self.0[symbol as usize]
    }
}

/// Huffman code lengths of at most `limit` bits. Small counts are raised to a floor, which doubles until the tree is
/// shallow enough. If no symbol is used, symbol 0 gets length 1, so that the code is never empty.
fn code_lengths(counts: &[u32], limit: u32) -> Vec<u32> {
    let mut used = Vec::from_iter((0..counts.len()).filter(|&symbol| counts[symbol] > 0));
    used.sort_by_key(|&symbol| counts[symbol]);
    let mut lengths = vec![0; counts.len()];
    if used.len() < 2 {
        lengths[used.pop().unwrap_or(0)] = 1;
        return lengths;
    }
    let with_floor = |floor: u32| depths(used.iter().map(|&symbol| counts[symbol].max(floor)).collect());
    let fits = |depths: &Vec<u32>| depths.iter().all(|&depth| depth <= limit);
    let depths = (0..).map(|power| with_floor(1 << power)).find(fits).expect("equal counts give short codes");
    used.iter().zip(depths).for_each(|(&symbol, depth)| lengths[symbol] = depth);
    lengths
}

/// The depth of each leaf of a Huffman tree. Their weights must be in rising order. Branches are made in rising order
/// too, so the lightest node is the next leaf or the next branch.
fn depths(mut weights: Vec<u32>) -> Vec<u32> {
    let (leaves, nodes) = (weights.len(), 2 * weights.len() - 1);
    let (mut parents, mut leaf, mut branch) = (vec![0; nodes], 0, leaves);
    for parent in leaves..nodes {
        let children = [(); 2].map(|()| {
            let is_leaf = leaf < leaves && (branch == parent || weights[leaf] <= weights[branch]);
            let next = if is_leaf { &mut leaf } else { &mut branch };
            std::mem::replace(next, *next + 1)
        });
        children.into_iter().for_each(|child| parents[child] = parent);
        weights.push(weights[children[0]] + weights[children[1]]);
    }
    let mut depths = vec![0; nodes];
    (0..nodes - 1).rev().for_each(|node| depths[node] = depths[parents[node]] + 1);
    depths.truncate(leaves);
    depths
}
