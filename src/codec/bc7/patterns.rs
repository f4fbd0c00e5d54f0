//! BC7's partition patterns, from the partition and anchor tables in the BPTC chapter of the Khronos Data Format
//! Specification. Each word is one: a letter for each texel's partition, row by row, with a capital for its anchor.

use crate::codec::lines::Members;

const TWO: &str = "
    AabbaabbaabbaabB AaabaaabaaabaaaB AbbbabbbabbbabbB AaabaabbaabbabbB
    AaaaaaabaaabaabB AabbabbbabbbbbbB AaabaabbabbbbbbB AaaaaaabaabbabbB
    AaaaaaaaaaabaabB AabbabbbbbbbbbbB AaaaaaababbbbbbB AaaaaaaaaaababbB
    AaababbbbbbbbbbB AaaaaaaabbbbbbbB AaaabbbbbbbbbbbB AaaaaaaaaaaabbbB
    AaaabaaabbbabbbB AbBbaaabaaaaaaaa AaaaaaaaBaaabbba AbBbaabbaaabaaaa
    AaBbaaabaaaaaaaa AaaabaaaBbaabbba AaaaaaaaBaaabbaa AbbbaabbaabbaaaB
    AaBbaaabaaabaaaa AaaabaaaBaaabbaa AbBaabbaabbaabba AaBbabbaabbabbaa
    AaababbbBbbabaaa AaaabbbbBbbbaaaa AbBbaaabbaaabbba AaBbbaabbaabbbaa
    AbababababababaB AaaabbbbaaaabbbB AbabbaBaababbaba AabbaabbBbaabbaa
    AaBbbbaaaabbbbaa AbabababBabababa AbbabaababbabaaB AbabbabababaabaB
    AbBbaabbbbaabbba AaabaabbBbaabaaa AaBbaabaabaabbaa AaBbbabbbbabbbaa
    AbBabaabbaababba AabbbbaabbaaaabB AbbaabbabaabbaaB AaaaabBaabbaaaaa
    AbaabbBaabaaaaaa AaBaabbbaabaaaaa AaaaaaBaabbbaaba AaaaabaaBbbaabaa
    AbbabbaabaabaabB AabbabbabbaabaaB AbBaaabbbaabbbaa AaBbbaabbbaaabba
    AbbabbaabbaabaaB AbbaaabbaabbbaaB AbbbbbbabaaaaaaB AaabbaaabbbaabbB
    AaaabbbbaabbaabB AaBbaabbbbbbaaaa AaBaaababbbabbba AbaaabaaabbbabbB
";

const THREE: &str = "
    AabBaabbaccbcccC AaaBaabbCcbbcccb AaaacaabCcbbccbB AccCaaccaabbabbB
    AaaaaaaaBbccbbcC AabBaabbaaccaacC AacCaaccbbbbbbbB AabbaabbCcbbccbB
    AaaaaaaaBbbbcccC AaaabbbbBbbbcccC AaaabbBbcccccccC AabcaaBcaabcaabC
    AbbcabBcabbcabbC AbccaBccabccabcC AabBabbcbbccbccC AabBcaabCcaaccca
    AaaBaabbabbcbbcC AbbBaabbCaabccaa AaaabbccBbccbbcC AacCaaccaaccbbbB
    AbbBabbbacccaccC AaaBaaabCccbcccb AaaaaaBbabccabcC AaaabbaaCcBaccba
    AbcCaBccaabbaaaa AabcaabcBbcccccC AbbabcCbBccbabba AaaaabBabcCbbccb
    AaccbbacBbacaacC AbbaaBbacaaccccC AabbabccabCcaabB AaaacaaaCcbbcccB
    AaaaaaacBbccbccC AccCaaccaabcaabB AabBaabcaaccaccC AbcaaBcaabCaabca
    AaaabbBbccCcaaaa AbcabcabCaBcabca AbcacabcBCababca AabbccaabbCcaabB
    AabbbbCcccaaaabB AbaBababcccccccC AaaaaaaaCbcbcbcB AaccbBccaaccbbcC
    AacCaabbaaccaabB AccabcCbaccabccB AbabccCcccccabaB AaaacbcbCbcbcbcB
    AbaBababababcccC AccCabbbacccabbB AaacbBbcaaacbbbC AaaacBbccbbccbbC
    AcccaBbbabbbaccC AaacbbbcBbbcaaaC AbbaaBbaabbacccC AaaaaaaacbBccbbC
    AbbaaBbacccccccC AaccaabbaaBbaacC AaccbbccBbccaacC AaaaaaaaaaaacBbC
    AaaCaaabaaacaaaB AcccbcccacccBccC AbaBcccccccccccC AbbBcabbCcabccca
";

pub(super) struct Split {
    pub(super) members: Members,
    /// A bit for one texel of each partition, whose step is stored without its top bit.
    pub(super) anchors: u64,
}

pub(super) fn all(parts: u32) -> Vec<Split> {
    let split = |word: &str| {
        let mask = |is_in: &dyn Fn(u8) -> bool| {
            word.bytes().rev().fold(0, |mask, letter| mask << 1 | u64::from(is_in(letter)))
        };
        Split {
            members: b"abc".map(|own| mask(&|letter| letter.eq_ignore_ascii_case(&own))),
            anchors: mask(&|letter| letter.is_ascii_uppercase()),
        }
    };
    ["Aaaaaaaaaaaaaaaa", TWO, THREE][parts as usize - 1].split_whitespace().map(split).collect()
}
