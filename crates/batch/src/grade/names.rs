//! Comparing people's names as different systems spell them.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The letters that Unicode does not take apart into a plain one and an accent.
const OTHER_LETTERS: [(char, &str); 6] =
    [('ß', "ss"), ('æ', "ae"), ('ø', "o"), ('ł', "l"), ('đ', "d"), ('ı', "i")];

/// The words of a text in lower case, with their accents.
pub fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let is_gap = |letter: char| !letter.is_alphanumeric() && !is_combining_mark(letter);
    text.split(is_gap).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The words of a text in lower case and without accents.
pub fn plain_words(text: &str) -> Vec<String> {
    let letters = text.nfkd().filter(|&letter| !is_combining_mark(letter));
    let mut plain = String::from_iter(letters).to_lowercase();
    for (letter, spelling) in OTHER_LETTERS {
        plain = plain.replace(letter, spelling);
    }
    words(&plain)
}

/// A name in the forms in which it is compared.
pub struct Spellings {
    exact: Vec<String>,
    /// Its plain words, and those with `ue` for `ü` and so on.
    plain: [Vec<String>; 2],
    /// Those written as one word, starting from each word, as Canvas does from the last name.
    joined: Vec<String>,
}

impl Spellings {
    pub fn of(name: &str) -> Self {
        let spelt_out =
            name.to_lowercase().replace('ä', "ae").replace('ö', "oe").replace('ü', "ue");
        let plain = [plain_words(name), plain_words(&spelt_out)];
        let mut joined = Vec::new();
        for words in &plain {
            for start in 0..words.len() {
                joined.push(words[start..].concat() + &words[..start].concat());
            }
        }
        Self { exact: words(name), plain, joined }
    }

    pub fn words(&self) -> &[String] {
        &self.plain[0]
    }

    /// The texts of which two names share one if they are [alike](Self::is_like).
    pub fn terms(&self) -> impl Iterator<Item = String> {
        let named = self.plain.iter().filter(|words| !words.is_empty());
        let in_order = named.map(|words| words.iter().sorted().dedup().join(" "));
        self.joined.iter().cloned().chain(in_order)
    }

    /// Whether the names have the same words with the same accents, in any order.
    pub fn is_exactly(&self, other: &Self) -> bool {
        are_same(&self.exact, &other.exact)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.joined.iter().any(|joined| other.joined.contains(joined))
            || self.plain.iter().any(|own| other.plain.iter().any(|words| are_same(own, words)))
    }

    /// Whether it has each word of the other name, apart from numbers such as a date.
    pub fn includes(&self, other: &Self) -> bool {
        other.plain.iter().any(|words| {
            let mut part = words.iter().filter(|word| word.parse::<u64>().is_err()).peekable();
            part.peek().is_some()
                && self.plain.iter().any(|whole| part.clone().all(|word| whole.contains(word)))
        })
    }

    /// Whether a word of the other name is in it, if only as a part of one long word.
    pub fn shares_a_word_with(&self, other: &Self) -> bool {
        let is_in_it = |word: &String| self.joined.iter().any(|joined| joined.contains(word));
        other.plain.iter().flatten().filter(|word| word.len() > 1).any(is_in_it)
    }
}

fn are_same(one: &[String], other: &[String]) -> bool {
    let has_all = |whole: &[String], part: &[String]| part.iter().all(|word| whole.contains(word));
    !one.is_empty() && has_all(one, other) && has_all(other, one)
}
