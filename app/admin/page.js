// Keeps what is typed into the memory's editor until it is saved, and fetches the parts of the page that are slow.
// The page works without it.

const DRAFT = "u1z-memory-draft";

/** @typedef {{ text: string, version: string }} Draft */

/**
 * A draft keeps the version that it began from, so restoring one cannot overwrite a newer text.
 * @param {HTMLTextAreaElement} editor
 * @param {HTMLInputElement} version
 */
function keepDraft(editor, version) {
  const savedNote = document.getElementById("saved");
  const unsavedNote = document.getElementById("unsaved");
  const remember = () => {
    localStorage.setItem(DRAFT, JSON.stringify({ text: editor.value, version: version.value }));
    savedNote?.remove();
    unsavedNote?.removeAttribute("hidden");
  };

  if (new URLSearchParams(location.search).has("saved")) {
    localStorage.removeItem(DRAFT);
    // Coming back to this address later must not claim another save.
    history.replaceState(null, "", `/${location.hash}`);
  }
  /** @type {Draft | null} */
  const draft = JSON.parse(localStorage.getItem(DRAFT) ?? "null");
  // Only the overview has that note. The other pages hand back a text of their own.
  if (!unsavedNote) {
    remember();
  } else if (draft && draft.text !== editor.value) {
    editor.value = draft.text;
    version.value = draft.version;
    remember();
  }
  editor.addEventListener("input", remember);
}

const editor = document.querySelector("textarea");
const version = document.querySelector("input[name=version]");
if (editor && version instanceof HTMLInputElement) keepDraft(editor, version);

for (const control of document.querySelectorAll("[data-drops-draft]")) {
  control.addEventListener("click", () => localStorage.removeItem(DRAFT));
}

const slowEvents = document.getElementById("slow-events");
if (slowEvents) {
  fetch("/events").then(async (answer) => {
    if (answer.ok) slowEvents.innerHTML = await answer.text();
  });
}
