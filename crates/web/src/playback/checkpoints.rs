//! The states that a playback keeps, so that it can make any frame without starting over.

/// When there are more, every second one is dropped.
const MAX_CHECKPOINTS: usize = 128;

/// The states of evenly spaced frames, and the state from which the viewer last read.
pub struct Checkpoints<State> {
    /// The state of frame `index * stride` is at `index`.
    states: Vec<State>,
    stride: usize,
    /// The first frame of the chunk that was made last, with its state.
    bookmark: Option<(usize, State)>,
}

impl<State: Clone> Checkpoints<State> {
    pub fn new(start: State, stride: usize) -> Self {
        Self { states: vec![start], stride, bookmark: None }
    }

    /// Keeps a copy of the state if a checkpoint is due. Every frame must be offered, in order.
    pub fn offer(&mut self, frame: usize, state: &State) {
        if frame.is_multiple_of(self.stride) {
            self.states.push(state.clone());
        }
        if self.states.len() > MAX_CHECKPOINTS {
            self.states = self.states.drain(..).step_by(2).collect();
            self.stride *= 2;
        }
    }

    /// Keeps this state too, because the viewer is likely to ask for it or the next chunk soon.
    pub fn bookmark(&mut self, frame: usize, state: State) {
        self.bookmark = Some((frame, state));
    }

    /// The nearest kept frame that is not after `frame`, with its state.
    pub fn nearest(&mut self, frame: usize) -> Option<(usize, State)> {
        let checkpoint = self.states.get(frame / self.stride)?;
        let checkpoint_frame = frame - frame % self.stride;
        let nearer = checkpoint_frame..=frame;
        let bookmark = self.bookmark.take_if(|(bookmarked, _)| nearer.contains(bookmarked));
        Some(bookmark.unwrap_or_else(|| (checkpoint_frame, checkpoint.clone())))
    }
}
