//! Expands a buffer view that is compressed with meshopt, as `KHR_meshopt_compression` and its `EXT` form define.

use bytemuck::{Pod, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The extension's object in a buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CompressedView {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl CompressedView {
    pub(super) fn expanded_bytes(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    /// `None` if it is damaged, or breaks a rule of the extension.
    pub(super) fn expand(&self, buffers: &[Vec<u8>]) -> Option<Vec<u8>> {
        let CompressedView { byte_stride: stride, count, .. } = *self;
        let packed = buffers.get(self.buffer)?.get(self.byte_offset..)?.get(..self.byte_length)?;
        // Words, so that the filters may see it as any narrower type.
        let mut words = vec![0u32; self.expanded_bytes().div_ceil(4)];
        match (self.mode.as_str(), stride) {
            ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
                vertexcodec::decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, packed).ok()?
            }
            (_, 2) => self.indices::<u16>(&mut words, packed)?,
            (_, 4) => self.indices::<u32>(&mut words, packed)?,
            _ => return None,
        }
        match (self.filter.as_deref().unwrap_or("NONE"), stride) {
            ("NONE", _) => {}
            ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(&mut words)),
            ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(&mut words)),
            ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(&mut words)),
            ("EXPONENTIAL", 4..) => vertexfilter::decode_filter_exp(&mut words),
            ("COLOR", 4) => vertexfilter::decode_filter_color8(cast_slice_mut(&mut words)),
            ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(&mut words)),
            _ => return None,
        }
        Some(bytemuck::cast_slice(&words)[..self.expanded_bytes()].to_vec())
    }

    fn indices<T: Pod + indexcodec::IndexWrite>(&self, words: &mut [u32], packed: &[u8]) -> Option<()> {
        let indices = &mut cast_slice_mut::<_, T>(words)[..self.count];
        match self.mode.as_str() {
            "TRIANGLES" if self.count.is_multiple_of(3) => {
                indexcodec::decode_index_buffer(indices, packed).ok()
            }
            "INDICES" => indexcodec::decode_index_sequence(indices, packed).ok(),
            _ => None,
        }
    }
}
