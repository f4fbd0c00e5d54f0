//! Reads the numbers of a glTF accessor, which may be of any component type, strided, normalised or sparse.

use gltf::accessor::sparse::IndexType;
use gltf::accessor::{Accessor, DataType};
use gltf::buffer::View;

use super::document::Document;
use super::refusal::{bad, over_limit};
use crate::base::limits::MODEL_NUMBERS;
use crate::base::problem::Problem;

/// A run of `count` elements in a buffer view, starting `offset` bytes in.
struct Extract<'a> {
    view: View<'a>,
    offset: usize,
    count: usize,
    /// Components per element, such as 3 for a `VEC3`.
    width: usize,
    kind: DataType,
}

fn out_of_range(accessor: &Accessor) -> Problem {
    bad(format_args!("has an index out of range: accessors[{}] reaches past its data", accessor.index()))
}

impl Document<'_> {
    /// The components of all the elements, in one flat list. An `f64` holds every component type exactly.
    pub(super) fn numbers(&self, accessor: &Accessor) -> Result<Vec<f64>, Problem> {
        let (count, width, kind) =
            (accessor.count(), accessor.dimensions().multiplicity(), accessor.data_type());
        self.numbers_read.update(|read| read.saturating_add(count.saturating_mul(width)));
        if self.numbers_read.get() > MODEL_NUMBERS {
            return Err(over_limit(MODEL_NUMBERS, "numbers in its meshes and animations"));
        }
        let read = |run: Extract| self.run(run)?.ok_or_else(|| out_of_range(accessor));
        let mut numbers = match accessor.view() {
            Some(view) => read(Extract { view, offset: accessor.offset(), count, width, kind })?,
            None => vec![0.0; count * width],
        };
        if let Some(sparse) = accessor.sparse() {
            let (indices, values, count) = (sparse.indices(), sparse.values(), sparse.count().min(count));
            let index_kind = match indices.index_type() {
                IndexType::U8 => DataType::U8,
                IndexType::U16 => DataType::U16,
                IndexType::U32 => DataType::U32,
            };
            let places = read(Extract {
                view: indices.view(),
                offset: indices.offset(),
                count,
                width: 1,
                kind: index_kind,
            })?;
            let changed = read(Extract { view: values.view(), offset: values.offset(), count, width, kind })?;
            for (place, element) in places.into_iter().zip(changed.chunks(width)) {
                let own =
                    numbers.chunks_mut(width).nth(place as usize).ok_or_else(|| out_of_range(accessor))?;
                own.copy_from_slice(element);
            }
        }
        if accessor.normalized() && kind != DataType::F32 {
            let bits = 8 * kind.size() - usize::from(matches!(kind, DataType::I8 | DataType::I16));
            numbers.iter_mut().for_each(|number| *number = (*number / ((1u64 << bits) - 1) as f64).max(-1.0));
        }
        match numbers.iter().all(|number| number.is_finite()) {
            true => Ok(numbers),
            false => {
                Err(bad(format_args!("has a number that is not finite in accessors[{}]", accessor.index())))
            }
        }
    }

    /// The elements as vectors of `N` components. Missing components are 1, such as the alpha of an RGB colour.
    pub(super) fn vectors<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f32; N]>, Problem> {
        let padded =
            |element: &[f64]| std::array::from_fn(|at| element.get(at).map_or(1.0, |&part| part as f32));
        Ok(self.numbers(accessor)?.chunks(accessor.dimensions().multiplicity()).map(padded).collect())
    }

    /// Decodes a run of elements. `None` if the run reaches past the end of its view.
    fn run(
        &self,
        Extract { view, offset, count, width, kind }: Extract,
    ) -> Result<Option<Vec<f64>>, Problem> {
        let (bytes, size) = (self.view(&view)?.get(offset..).unwrap_or_default(), width * kind.size());
        let number = |bytes: &[u8]| match kind {
            DataType::I8 => f64::from(bytes[0] as i8),
            DataType::U8 => f64::from(bytes[0]),
            DataType::I16 => f64::from(i16::from_le_bytes([bytes[0], bytes[1]])),
            DataType::U16 => f64::from(u16::from_le_bytes([bytes[0], bytes[1]])),
            DataType::U32 => f64::from(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
            DataType::F32 => f64::from(f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
        };
        let elements = bytes.windows(size).step_by(view.stride().unwrap_or(size)).take(count);
        let numbers: Vec<f64> =
            elements.flat_map(|element| element.chunks(kind.size()).map(number)).collect();
        Ok((numbers.len() == count * width).then_some(numbers))
    }
}
