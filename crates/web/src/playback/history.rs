//! What a playback keeps of the frames so far, so that it can play any of them again.

use std::ops::Range;

use botyard_referee::Replayer;

use super::checkpoints::Checkpoints;
use super::inputs::Inputs;

/// All the inputs of a match, and a state now and then.
pub struct History {
    inputs: Inputs,
    checkpoints: Checkpoints,
}

impl History {
    /// At first it keeps the state of every frame that is a multiple of `stride`.
    pub fn new(start: Box<dyn Replayer>, stride: usize) -> Self {
        Self { inputs: Inputs::default(), checkpoints: Checkpoints::new(start, stride) }
    }

    /// Adds an input, with the state that it has led to.
    pub fn add(&mut self, json: &str, state: &dyn Replayer) {
        self.inputs.push(json);
        self.checkpoints.offer(self.inputs.count(), state);
    }

    /// Says that no more inputs will come.
    pub fn close(&mut self) {
        self.inputs.compress_tail();
    }

    pub fn memory_bytes(&self) -> usize {
        self.inputs.memory_bytes() + self.checkpoints.memory_bytes()
    }

    /// Calls `visit` with each of these frames: its number, and its state with the input after it.
    pub fn play_again(
        &mut self,
        frames: Range<usize>,
        mut visit: impl FnMut(usize, &mut dyn Replayer),
    ) {
        if frames.is_empty() {
            return;
        }
        let (start, mut replayer) = self.checkpoints.nearest(frames.start);
        let mut inputs = self.inputs.starting_at(start);
        for frame in start..frames.end {
            if frame == frames.start {
                self.checkpoints.bookmark(frame, &*replayer);
            }
            if let Some(json) = inputs.next() {
                replayer.read_input(&json).expect("the input was read before");
            }
            if frame >= frames.start {
                visit(frame, &mut *replayer);
            }
            replayer.apply_input().expect("the input was played before");
        }
    }
}
