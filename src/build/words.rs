//! Which texts hold a word. Searching all texts for each of a thousand names would take quadratic time.

use std::collections::HashMap;

use super::plan::Text;

/// For each word, the places of its texts in the list that was indexed.
pub struct Words(HashMap<&'static str, Vec<usize>>);

impl Words {
    pub fn of(texts: &[Text]) -> Self {
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        for (place, text) in texts.iter().enumerate() {
            for word in split(&text.source.text) {
                let own = places.entry(word).or_default();
                if own.last() != Some(&place) {
                    own.push(place);
                }
            }
        }
        Self(places)
    }

    /// The places of the texts that have every word of `phrases`, in order.
    pub fn places(&self, phrases: &[&str]) -> Vec<usize> {
        let of_word = |word| self.0.get(word).map_or(&[][..], Vec::as_slice);
        let lists: Vec<_> = phrases.iter().flat_map(|phrase| split(phrase)).map(of_word).collect();
        let rarest = lists.iter().copied().min_by_key(|list| list.len()).unwrap_or_default();
        rarest.iter().copied().filter(|place| lists.iter().all(|list| list.binary_search(place).is_ok())).collect()
    }
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric() && character != '-').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::keep;
    use crate::build::plan::EnvironmentRole;
    use crate::krm::Source;

    #[test]
    fn a_text_has_to_hold_each_word_whole() {
        let text = |text: &str| Text {
            source: keep(Source { name: String::new(), text: text.into(), walked: true }),
            role: EnvironmentRole::Resource,
        };
        let words = Words::of(&["A: app-10", "{A: 'app-1', b: app-1}", "B: app-1", "A: app-1.eu"].map(text));
        assert_eq!(words.places(&["A", "app-1"]), [1, 3]);
        assert_eq!(words.places(&["A", "app-1.eu"]), [3]);
        assert!(words.places(&["A", "app"]).is_empty());
    }
}
