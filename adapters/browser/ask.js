// Runs in the page, and passes a request to the shield. A page that has no shield gives null.
(/** @type {Ask} */ request) =>
  new Promise((resolve) => {
    if (location.protocol === "chrome-extension:") return resolve({ busy: true });
    addEventListener("u1z-answer", (event) => resolve(JSON.parse(event.detail)), { once: true });
    if (dispatchEvent(new CustomEvent("u1z-ask", { detail: JSON.stringify(request), cancelable: true }))) resolve(null);
  })
