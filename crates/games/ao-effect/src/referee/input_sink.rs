//! Where the referee's inputs go: into a recorded round, or into a world between two rounds.

use botyard_core::{IllegalInput, Recorder, Rules};

use crate::rules::{Input, World};

/// A world that takes inputs, whether or not they are recorded.
pub trait InputSink {
    fn world(&self) -> &World;

    fn play(&mut self, input: &Input) -> Result<(), IllegalInput>;

    /// How many inputs have been recorded.
    fn recorded_inputs(&self) -> u32;

    /// How many more bytes of inputs it can take.
    fn room(&self) -> usize;
}

impl InputSink for Recorder<World> {
    fn world(&self) -> &World {
        self.state()
    }

    fn play(&mut self, input: &Input) -> Result<(), IllegalInput> {
        Recorder::play(self, input)
    }

    fn recorded_inputs(&self) -> u32 {
        self.input_count()
    }

    fn room(&self) -> usize {
        Recorder::room(self)
    }
}

impl InputSink for World {
    fn world(&self) -> &World {
        self
    }

    fn play(&mut self, input: &Input) -> Result<(), IllegalInput> {
        self.apply(input)
    }

    fn recorded_inputs(&self) -> u32 {
        0
    }

    fn room(&self) -> usize {
        usize::MAX
    }
}
