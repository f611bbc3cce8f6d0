//! The words in a message's poll, embeds and components, as plain text.

use super::payloads::{Component, Embed, Poll, flattened};

/// `[poll] 저녁 뭐 먹을까?`, then a line for each answer: `- 치킨 (2 votes)`.
pub fn of_poll(poll: &Poll) -> String {
    let mut text = format!("[poll] {}", poll.question.text.as_deref().unwrap_or_default());
    for answer in &poll.answers {
        text += &format!("\n- {}", answer.poll_media.text.as_deref().unwrap_or_default());
        if let Some(results) = &poll.results {
            let counted = results.answer_counts.iter().find(|counted| counted.id == answer.answer_id);
            text += &format!(" ({} votes)", counted.map_or(0, |counted| counted.count));
        }
    }
    text
}

pub fn of_embeds(embeds: &[Embed]) -> String {
    let mut parts = Vec::new();
    for embed in embeds {
        parts.extend(embed.author.iter().map(|author| author.name.clone()));
        parts.extend([embed.title.clone(), embed.description.clone()]);
        parts.extend(embed.fields.iter().map(|field| format!("{}: {}", field.name, field.value)));
        parts.extend(embed.footer.text.clone());
    }
    lines(parts)
}

/// Texts and links. A button that only acts says nothing that the text does not.
pub fn of_components(components: &[Component]) -> String {
    lines(flattened(components).into_iter().map(|component| match component.url.as_str() {
        "" => component.content.clone(),
        url => format!("{} {url}", component.label),
    }))
}

/// Those that are not empty, each on a line.
pub fn lines(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}
