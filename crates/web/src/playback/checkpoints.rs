//! The states that a playback keeps, so that it can make any frame without starting over.

use botyard_referee::Replayer;

/// When there are more, or they take more, every second one is dropped.
const MAX_CHECKPOINTS: usize = 128;
const MAX_BYTES: usize = 24 << 20;
/// A larger state is not kept, so that one cannot crowd out all others.
const MAX_STATE_BYTES: usize = MAX_BYTES / 3;

type State = Box<dyn Replayer>;

/// The states of evenly spaced frames, and the state from which the viewer last read.
pub struct Checkpoints {
    /// Frames with their states, in order. The first is frame 0.
    states: Vec<(usize, State)>,
    stride: usize,
    /// The first frame of the chunk that was made last, with its state.
    bookmark: Option<(usize, State)>,
    /// The bytes of the largest state that was kept. No bookmark is much larger.
    largest_bytes: usize,
}

impl Checkpoints {
    pub fn new(start: State, stride: usize) -> Self {
        let largest_bytes = start.state().bytes_of_a_copy();
        Self { states: vec![(0, start)], stride, bookmark: None, largest_bytes }
    }

    /// Keeps a copy of the state if a checkpoint is due. Every frame must be offered, in order.
    pub fn offer(&mut self, frame: usize, state: &dyn Replayer) {
        if !frame.is_multiple_of(self.stride) {
            return;
        }
        let bytes = state.state().bytes_of_a_copy();
        if bytes > MAX_STATE_BYTES {
            return;
        }
        self.largest_bytes = self.largest_bytes.max(bytes);
        self.states.push((frame, state.copy_state()));
        while self.states.len() > MAX_CHECKPOINTS || self.is_too_large() {
            self.stride *= 2;
            self.states.retain(|(frame, _)| frame.is_multiple_of(self.stride));
        }
    }

    fn is_too_large(&self) -> bool {
        self.states.len() > 1 && self.state_bytes() > MAX_BYTES
    }

    fn state_bytes(&self) -> usize {
        self.states.iter().map(|(_, state)| state.state().bytes_of_a_copy()).sum()
    }

    /// About how many bytes they take, with room for the bookmark.
    pub fn memory_bytes(&self) -> usize {
        self.state_bytes() + 2 * self.largest_bytes
    }

    /// Keeps this state too, because the viewer is likely to ask for it or the next chunk soon.
    pub fn bookmark(&mut self, frame: usize, state: &dyn Replayer) {
        if state.state().bytes_of_a_copy() <= 2 * self.largest_bytes {
            self.bookmark = Some((frame, state.copy_state()));
        }
    }

    /// The nearest kept frame that is not after `frame`, with its state.
    pub fn nearest(&mut self, frame: usize) -> (usize, State) {
        let not_after = self.states.partition_point(|&(kept, _)| kept <= frame);
        let (checkpoint_frame, checkpoint) = &self.states[not_after - 1];
        let nearer = *checkpoint_frame..=frame;
        let bookmark = self.bookmark.take_if(|(bookmarked, _)| nearer.contains(bookmarked));
        bookmark.unwrap_or_else(|| (*checkpoint_frame, checkpoint.clone()))
    }
}
