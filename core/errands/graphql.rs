//! What a GraphQL request does, which its address never says.

use super::request::FormField;

#[derive(Debug, PartialEq, Eq)]
pub enum GraphQl {
    Query,
    /// The fields that it calls, such as `cartLinesAdd`.
    Mutation(Vec<String>),
}

impl GraphQl {
    /// `None` unless the fields hold a document. A stored query has only its name to go by.
    pub fn of(fields: &[FormField]) -> Option<Self> {
        let texts = fields.iter().filter(|field| field.name == "query" && field.value.contains('{'));
        let documents: Vec<_> = texts.map(|field| outer_names(&field.value)).collect();
        let keywords = || documents.iter().flatten().filter(|(depth, _)| *depth == 0);
        if keywords().any(|(_, name)| name == "mutation") {
            return Some(Self::Mutation(documents.iter().flat_map(|names| called_fields(names)).collect()));
        }
        // One stored mutation could ride in a batch of queries.
        let operations = fields.iter().filter(|field| field.name == "operationName").count();
        (!documents.is_empty() && operations <= documents.len()).then_some(Self::Query)
    }
}

/// Without those of a fragment such as `fragment F on Cart { checkoutUrl }`, which only lists what to answer with.
fn called_fields(names: &[(usize, String)]) -> Vec<String> {
    let mut called = Vec::new();
    let definitions = names.chunk_by(|(before, _), (depth, _)| *before == 0 || *depth > 0);
    for definition in definitions {
        let at_depth = |wanted: usize| definition.iter().filter(move |it| it.0 == wanted).map(|it| it.1.clone());
        let heading = at_depth(0).collect::<Vec<_>>().join(" ").to_lowercase();
        if !heading.starts_with("fragment ") || heading.contains("mutation") {
            called.extend(at_depth(1));
        }
    }
    called
}

/// The names outside arguments, strings and comments, each with the number of braces around it.
/// `mutation M { add(id: 1) { ok } }` gives `mutation` and `M` at 0, `add` at 1 and `ok` at 2.
fn outer_names(document: &str) -> Vec<(usize, String)> {
    let (mut names, mut braces, mut brackets) = (Vec::new(), 0_usize, 0_usize);
    let mut characters = document.chars().peekable();
    let is_name = |character: &char| character.is_ascii_alphanumeric() || *character == '_';
    while let Some(character) = characters.next() {
        match character {
            '#' => while characters.next_if(|next| !matches!(next, '\n' | '\r')).is_some() {},
            '"' => {
                while let Some(inner) = characters.next().filter(|inner| *inner != '"') {
                    if inner == '\\' {
                        characters.next();
                    }
                }
            }
            '(' => brackets += 1,
            ')' => brackets = brackets.saturating_sub(1),
            _ if brackets > 0 => {}
            '{' => braces += 1,
            '}' => braces = braces.saturating_sub(1),
            // What stood before it was an alias, which the page chooses freely.
            ':' => drop(names.pop()),
            _ if is_name(&character) => {
                let rest = std::iter::from_fn(|| characters.next_if(is_name));
                names.push((braces, std::iter::once(character).chain(rest).collect()));
            }
            _ => {}
        }
    }
    names
}
