//! The words in which a request says what it does: its path, and the fields that name an operation.

use percent_encoding::percent_decode_str;
use url::Url;

use super::request::FormField;
use super::word_lists::{is_address_word, is_in, letters};

/// Longer runs of letters are ids, and are not searched for words.
const LONGEST_COMPOUND: usize = 24;

/// `/shop/cartupdate.php?mode=addItem` is `[shop] [cart update] [add item]`.
#[derive(Clone, Debug, Default)]
pub struct Route(pub Vec<Segment>);

#[derive(Clone, Debug)]
pub struct Segment {
    /// An id has none.
    pub words: Vec<String>,
    /// It is spelled as a program or a function is, and so is not the name of a product.
    is_code: bool,
}

impl Route {
    pub fn of(url: &Url, fields: &[FormField]) -> Self {
        let mut route = Self::default();
        route.extend(&percent_decode_str(url.path()).decode_utf8_lossy());
        for field in fields {
            if is_in(&["operation fields"], &letters(&field.name)) {
                route.extend(&field.value);
            } else if is_flag(field) {
                route.extend(field.own_name());
            } else if names_an_operation(field) {
                route.extend(&field.value);
            }
        }
        route
    }

    pub fn extend(&mut self, path: &str) {
        self.0.extend(path.split(['/', ';']).filter_map(Segment::of));
    }

    /// Without the segments that may be a product's name, such as `the-order-of-time`.
    pub fn without_names(&self) -> Self {
        Self(self.0.iter().filter(|segment| !segment.may_be_a_name()).cloned().collect())
    }

    pub fn has(&self, lists: &[&str]) -> bool {
        self.0.iter().any(|segment| segment.has(lists))
    }

    /// The last segment that is no id.
    pub fn last(&self) -> Option<&Segment> {
        self.0.iter().rfind(|segment| !segment.is_id())
    }

    pub fn ends_with(&self, lists: &[&str]) -> bool {
        self.last().is_some_and(|segment| segment.has(lists))
    }
}

impl Segment {
    /// `None` if it is only filler, like `api` or `index.php`.
    fn of(text: &str) -> Option<Self> {
        let mut words: Vec<_> = words_of(text).into_iter().flat_map(split_compound).collect();
        let is_version = text.strip_prefix(['v', 'V']).is_some_and(|number| number.parse::<u8>().is_ok());
        words.retain(|word| !is_in(&["filler"], word));
        if text.contains(|character: char| character.is_ascii_digit())
            && !words.iter().any(|word| is_address_word(word))
        {
            return (!is_version).then_some(Self { words: Vec::new(), is_code: false });
        }
        (!words.is_empty()).then_some(Self { words, is_code: is_code(text) })
    }

    pub fn is_id(&self) -> bool {
        self.words.is_empty()
    }

    pub fn has(&self, lists: &[&str]) -> bool {
        self.words.iter().any(|word| is_in(lists, word))
    }

    pub fn has_only(&self, lists: &[&str]) -> bool {
        self.words.iter().all(|word| is_in(lists, word))
    }

    pub fn may_be_a_name(&self) -> bool {
        !self.is_code && !self.is_known()
    }

    fn is_known(&self) -> bool {
        self.words.iter().all(|word| is_address_word(word))
    }
}

/// `order_ok.asp` and `placeOrderFast` are.
fn is_code(segment: &str) -> bool {
    let is_program = [".php", ".asp", ".aspx", ".jsp", ".do", ".cgi"].iter().any(|ending| segment.ends_with(ending));
    let is_camel_case = segment.starts_with(char::is_lowercase)
        && segment.contains(char::is_uppercase)
        && segment.chars().all(|character| character.is_ascii_alphabetic());
    is_program || is_camel_case
}

impl FormField {
    pub fn is_named(&self, list: &str) -> bool {
        words_of(self.own_name()).iter().any(|word| is_in(&[list], word))
    }

    /// The same for any part of its name, however that is divided: `payment[method]`, `pay_method`.
    pub fn mentions(&self, list: &str) -> bool {
        let words = words_of(&self.name);
        words.iter().any(|word| is_in(&[list], word)) || words.windows(2).any(|pair| is_in(&[list], &pair.concat()))
    }

    pub fn is_set(&self) -> bool {
        !self.value.is_empty() && !self.is_off()
    }

    fn is_off(&self) -> bool {
        is_in(&["no"], &letters_or_digits(&self.value))
    }
}

fn letters_or_digits(value: &str) -> String {
    value.to_lowercase().replace(['-', '_', ' '], "")
}

/// A field whose name is the operation: `place_order=1`, `checkout=` or `add-to-cart=12`, but not `checkout=2027-03-06`.
fn is_flag(field: &FormField) -> bool {
    let Some(name) = Segment::of(field.own_name()).filter(|name| name.is_known() && !field.is_off()) else {
        return false;
    };
    // Any form may call its button so.
    let is_generic = matches!(field.name.as_str(), "submit" | "commit");
    let is_switch = field.value == "1" || !field.value.contains(|character: char| character.is_ascii_digit());
    let acts = name.has(&["paying", "finishing", "cancelling"]) || name.has(&["orders"]) && name.has(&["ordering"]);
    name.has(&["carts"]) && name.has(&["cart verbs"]) || acts && is_switch && !is_generic
}

/// A value such as `place_order`, under any name but a search's. `/checkout/` only says where to go next.
fn names_an_operation(field: &FormField) -> bool {
    let is_identifier =
        field.value.chars().all(|character| character.is_ascii_alphabetic() || "_-".contains(character));
    let finishes_something = |value: Segment| {
        value.is_known() && value.has(&["finishing", "ordering"]) && value.has(&["orders", "paying", "bookings"])
    };
    is_identifier && !field.is_named("search fields") && Segment::of(&field.value).is_some_and(finishes_something)
}

/// `addToCart2.do` gives add, to, cart and do.
fn words_of(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        if character.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphabetic() { character } else { ' ' });
        previous = character;
    }
    spaced.to_lowercase().replace("check out", "checkout").split_whitespace().map(Into::into).collect()
}

/// `placeorder` gives place and order. A word that known ones don't make up stays whole.
fn split_compound(word: String) -> Vec<String> {
    fn parts(text: &str) -> Option<Vec<String>> {
        if is_address_word(text) {
            return Some(vec![text.into()]);
        }
        (2..text.len()).rev().filter(|at| is_address_word(&text[..*at])).find_map(|at| {
            let rest = parts(&text[at..])?;
            Some([vec![text[..at].to_owned()], rest].concat())
        })
    }
    let split = (word.is_ascii() && word.len() <= LONGEST_COMPOUND).then(|| parts(&word)).flatten();
    split.unwrap_or_else(|| vec![word])
}
