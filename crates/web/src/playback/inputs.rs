//! A match's inputs as compressed JSON, which is far smaller than their typed form.

/// The inputs are compressed whenever this many bytes of them have come.
const BLOCK_BYTES: usize = 128 << 10;
const FASTEST_LEVEL: i32 = 1;
/// It ends each input, as no JSON holds it.
const END: char = '\0';

/// A list of inputs that can only grow.
#[derive(Default)]
pub struct Inputs {
    blocks: Vec<Block>,
    block_bytes: usize,
    /// The inputs after the last block.
    tail: String,
    count: usize,
}

struct Block {
    /// The number of inputs up to the end of this block.
    end: usize,
    compressed: Box<[u8]>,
}

impl Inputs {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn memory_bytes(&self) -> usize {
        self.block_bytes + self.tail.capacity()
    }

    /// Adds an input, which must be JSON.
    pub fn push(&mut self, json: &str) {
        self.tail.push_str(json);
        self.tail.push(END);
        self.count += 1;
        if self.tail.len() >= BLOCK_BYTES {
            self.compress_tail();
        }
    }

    pub fn compress_tail(&mut self) {
        let tail = std::mem::take(&mut self.tail);
        let compressed = zstd::bulk::compress(tail.as_bytes(), FASTEST_LEVEL);
        let compressed: Box<[u8]> = compressed.expect("memory can be written to").as_slice().into();
        self.block_bytes += size_of::<Block>() + compressed.len();
        self.blocks.push(Block { end: self.count, compressed });
    }

    /// The inputs from this index on. Each block is unpacked only when it is reached.
    pub fn starting_at(&self, index: usize) -> impl Iterator<Item = String> {
        let (earlier, blocks) =
            self.blocks.split_at(self.blocks.partition_point(|block| block.end <= index));
        let mut to_skip = index - earlier.last().map_or(0, |block| block.end);
        let texts = blocks.iter().map(Block::unpack);
        texts.chain(std::iter::once_with(|| self.tail.clone())).flat_map(move |text| {
            let inputs = text.split_terminator(END).skip(std::mem::take(&mut to_skip));
            Vec::from_iter(inputs.map(str::to_owned))
        })
    }
}

impl Block {
    fn unpack(&self) -> String {
        let bytes = zstd::decode_all(&*self.compressed).expect("it was compressed here");
        String::from_utf8(bytes).expect("it was text")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_can_be_read_from_any_index_and_take_little_room() {
        let all = Vec::from_iter((0..1000).map(|index| format!("{index:1000}")));
        let mut inputs = Inputs::default();
        for input in &all {
            inputs.push(input);
        }
        for index in [0, 1, 130, 131, 132, 916, 917, 999, 1000] {
            assert!(inputs.starting_at(index).eq(all[index..].iter().cloned()), "{index}");
        }
        inputs.compress_tail();
        assert!(inputs.memory_bytes() < 20_000);
        assert!(inputs.starting_at(0).eq(all));
    }
}
