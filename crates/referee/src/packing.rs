//! Requests in the short forms in which they go to the viewer. A painter's `unpackRequest` gives
//! their exact text back.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::value::RawValue;

use crate::Exchange;

/// An exchange whose request may be packed.
pub struct PackedExchange {
    /// Its request is empty if there is a packed one.
    pub exchange: Exchange,
    pub packed_request: Option<Box<RawValue>>,
}

/// Numbers the texts in a run of packed requests, so that each text is sent only once.
#[derive(Default)]
pub struct TextTable {
    numbers: HashMap<Rc<str>, usize>,
    /// The texts that the viewer has not been sent yet, in the order of their numbers.
    new_texts: Vec<Rc<str>>,
}

impl TextTable {
    /// The index of this text in the `texts` that `unpackRequest` is given.
    pub fn number_of(&mut self, text: &str) -> usize {
        if let Some(&number) = self.numbers.get(text) {
            return number;
        }
        let number = self.numbers.len();
        let text = Rc::<str>::from(text);
        self.new_texts.push(text.clone());
        self.numbers.insert(text, number);
        number
    }

    /// The texts that have got a number since the last call.
    pub fn take_new_texts(&mut self) -> Vec<Rc<str>> {
        std::mem::take(&mut self.new_texts)
    }
}
