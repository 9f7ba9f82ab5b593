//! The packed elements of dense attributes and dense arrays.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::number::{Float, FloatKind, Int};

/// A list of scalars of one width, each in whole little-endian bytes (so an `i1` takes a byte).
///
/// A complex element is two scalars. The constructors for elements attributes store equal elements once, as a splat;
/// those for arrays never do. The shape is the type's business.
#[derive(Clone, PartialEq, Eq)]
pub struct Dense {
    bytes: Arc<Vec<u8>>,
    width: u32,
    splat: bool,
}

impl Dense {
    /// The bytes that a scalar of `width` bits takes.
    #[inline]
    pub fn scalar_size(width: u32) -> usize {
        width.div_ceil(8).max(1) as usize
    }

    /// Elements of `parts` scalars each (two if complex, else one), from their packed bytes.
    pub fn from_bytes(width: u32, parts: usize, mut bytes: Vec<u8>) -> Dense {
        let size = Dense::scalar_size(width) * parts;
        let splat = bytes.len() >= size && bytes[size..] == bytes[..bytes.len() - size];
        if splat {
            bytes.truncate(size);
            bytes.shrink_to_fit();
        }
        Dense { bytes: Arc::new(bytes), width, splat }
    }

    /// Integer elements.
    pub fn from_ints(width: u32, values: impl IntoIterator<Item = Int>) -> Dense {
        Dense::from_bytes(width, 1, pack(values))
    }

    /// Complex elements, from the bits of alternating real and imaginary parts.
    pub fn from_complex(width: u32, parts: impl IntoIterator<Item = Int>) -> Dense {
        Dense::from_bytes(width, 2, pack(parts))
    }

    /// The contents of a dense array, from their packed bytes.
    pub fn array_from_bytes(width: u32, bytes: Vec<u8>) -> Dense {
        Dense { bytes: Arc::new(bytes), width, splat: false }
    }

    /// The contents of a dense array, from the bits of each scalar.
    pub fn array(width: u32, values: impl IntoIterator<Item = Int>) -> Dense {
        Dense::array_from_bytes(width, pack(values))
    }

    /// The contents of a dense array of integers.
    pub fn array_from_i64s(width: u32, values: impl IntoIterator<Item = i64>) -> Dense {
        Dense::array(width, values.into_iter().map(|value| Int::new(width, value)))
    }

    /// The bits of one scalar.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of scalars stored: for a splat, those of one element.
    #[inline]
    pub fn len(&self) -> usize {
        self.bytes.len() / Dense::scalar_size(self.width)
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn is_splat(&self) -> bool {
        self.splat
    }

    /// The scalars stored, packed.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn shared_bytes(&self) -> Arc<Vec<u8>> {
        self.bytes.clone()
    }

    /// The bits of scalar `index`. A splat repeats for ever; anything else is zero past its end.
    #[inline]
    pub fn int(&self, index: usize) -> Int {
        Int::from_le_bytes(self.width, self.scalar_bytes(index))
    }

    /// Scalar `index` as a float, counted as in [`Dense::int`].
    #[inline]
    pub fn float(&self, index: usize, kind: FloatKind) -> Float {
        Float::from_bits(
            kind,
            self.scalar_bytes(index).iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
        )
    }

    /// The scalars stored.
    pub fn ints(&self) -> impl ExactSizeIterator<Item = Int> + DoubleEndedIterator + Clone + '_ {
        (0..self.len()).map(|index| self.int(index))
    }

    /// The signed values of the scalars stored, cut to 64 bits.
    pub fn i64s(&self) -> impl ExactSizeIterator<Item = i64> + DoubleEndedIterator + Clone + '_ {
        self.bytes.chunks_exact(Dense::scalar_size(self.width)).map(|bytes| match (self.width, bytes) {
            (32, &[a, b, c, d]) => i32::from_le_bytes([a, b, c, d]).into(),
            _ => Int::from_le_bytes(self.width.min(64), &bytes[..bytes.len().min(8)]).to_i64().unwrap_or_default(),
        })
    }

    /// The scalars stored, as floats.
    pub fn floats(&self, kind: FloatKind) -> impl ExactSizeIterator<Item = Float> + Clone + '_ {
        (0..self.len()).map(move |index| self.float(index, kind))
    }

    #[inline]
    fn scalar_bytes(&self, index: usize) -> &[u8] {
        let size = Dense::scalar_size(self.width);
        let index = if self.splat { index % self.len() } else { index };
        self.bytes.chunks_exact(size).nth(index).unwrap_or_default()
    }
}

fn pack(values: impl IntoIterator<Item = Int>) -> Vec<u8> {
    let mut bytes = Vec::new();
    values.into_iter().for_each(|value| value.write_le_bytes(&mut bytes));
    bytes
}

/// Hashes a bounded prefix, so that a large constant costs no more than a small one.
impl Hash for Dense {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.width, self.bytes.len(), &self.bytes[..self.bytes.len().min(256)]).hash(state);
    }
}

impl fmt::Debug for Dense {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.ints().take(16)).finish()
    }
}
