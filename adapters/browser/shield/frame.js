// In every frame, out of the page's reach: lets a click or key through only to what u1z has just seen and allowed.

// How long after its scripts have run a frame's first request may take to reach the worker.
const FIRST_REQUEST_MS = 250;

/** @type {{ clientX: number, clientY: number, at: number } | null} */
let pointer = null;
/** @type {Aim | null} */
let aimed = null;
/** @type {Aim | null} */
let allowed = null;
// Its handler may rename it, as to "Wait…", before its form is sent.
/** @type {Element | null} */
let clicked = null;
// Presses of anything else, and the one of them that u1z was last shown.
/** @type {Press[]} */
const held = [];
/** @type {(Press & { labels: string[] }) | null} */
let offered = null;
// They stay here when "show password" makes them plain.
const passwordFields = new Set();

/** @param {Event} event */
const elementOf = (event) => event.composedPath().find((node) => node instanceof Element);
/** @param {{ clientX: number, clientY: number }} point */
const elementAt = ({ clientX, clientY }) => innermost((root) => root.elementFromPoint(clientX, clientY));
const focused = () => innermost((root) => root.activeElement);
/** @param {Part | null} element */
const isSecret = (element) => element?.type === "password" || passwordFields.has(element);
/** @param {Part | null | undefined} element */
const readsAsAllowed = (element) =>
  allowed && element && labelsOf(element).every((label) => allowed?.labels.includes(label));

/**
 * @template {keyof WindowEventMap} Type
 * @param {Type[]} types
 * @param {(event: WindowEventMap[Type]) => void} listener
 */
function watch(types, listener) {
  for (const type of types) addEventListener(type, listener, true);
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * @param {Event} event
 * @param {Part} element
 * @param {() => void} replay
 */
function hold(event, element, replay) {
  swallow(event);
  if (held.length < 5) held.push({ element, replay });
}

watch(["mousemove"], (event) => {
  if (event.isTrusted) pointer = { clientX: event.clientX, clientY: event.clientY, at: Date.now() };
});

watch(["pointerdown", "mousedown", "pointerup", "mouseup", "dblclick"], (event) => {
  if (event.isTrusted && !readsAsAllowed(elementAt(event) ?? elementOf(event))) swallow(event);
});

watch(["keydown", "keypress", "keyup", "beforeinput"], (event) => {
  const element = focused();
  const leaves = "key" in event && ["Tab", "Escape"].includes(event.key);
  if (!event.isTrusted || leaves || allowed?.signingIn) return;
  // Boxes for a code pass the focus on as they are filled.
  const goesOn = allowed?.typing && element && isField(element);
  if (isSecret(element) || !(goesOn || (allowed?.pressed[0] === element && readsAsAllowed(element)))) swallow(event);
});

watch(["click"], (event) => {
  const outer = elementOf(event);
  // From out here, a click in a closed shadow root seems to land on its host.
  const inner = outer && event.isTrusted && shadowOf(outer) && (event.detail ? elementAt(event) : focused());
  const element = inner || outer;
  if (!element) return;
  if (readsAsAllowed(element)) clicked = element.closest(BUTTONS);
  else hold(event, element, () => element.dispatchEvent(new PointerEvent("click", event)));
});

watch(["submit"], (event) => {
  const { submitter } = event;
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!submitter || clicked === submitter || readsAsAllowed(submitter)) return;
  hold(event, submitter, () => form.requestSubmit(submitter));
});

function emptyPasswords() {
  for (const field of [...passwordFields].filter((field) => field.value)) {
    field.value = "";
    // A framework keeps a copy, and would put it back.
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
watch(["pagehide"], emptyPasswords);

/**
 * @param {number} rank
 * @param {Part[]} pressed
 * @param {string[]} [moreLabels]
 * @param {Partial<Aim>} [how]
 */
function aim(rank, pressed, moreLabels, how) {
  const target = describePress(pressed, moreLabels);
  aimed = { pressed, labels: target.labels, ...how };
  return { rank, target };
}

/** @param {Ask} request */
function aimAtFocus({ at, option }) {
  const element = focused();
  const rank = document.hasFocus() ? 2 : Number(window === top);
  if (!element || element.matches("iframe, frame")) return null;
  if (isSecret(element)) return { rank, refusal: "A password field takes only the login command." };
  if (at === "field") {
    return isField(element) ? aim(rank, [element], [], { typing: true }) : { rank, refusal: "That is no text field." };
  }
  if (!lineage(element).length) return { rank, refusal: "Nothing has the focus. Click or fill something first." };
  const options = [...(element.options ?? [])];
  const chosen = options.filter(({ value, text }) => option === undefined || [value, tidy(text)].includes(option));
  if (at === "list" && !chosen.length) return { rank, refusal: "That is no list with such an option. Try click." };
  const submits = at === "enter" && element.matches("input, select, textarea") && !isButton(element);
  const pressed = [element, ...(submits ? buttonsOf(element) : [])];
  return aim(rank, pressed, chosen.map(({ text }) => tidy(text)));
}

function loginForm() {
  // A frame from another origin, such as an advertisement, is not the site speaking.
  if ([...location.ancestorOrigins].some((above) => above !== origin)) return null;
  const inputs = [...document.querySelectorAll("input")].filter(isShown);
  const secrets = inputs.filter(isSecret);
  // Two in one form are for choosing a new password.
  const alone = secrets.filter((field) => !secrets.some((other) => other !== field && other.form === field.form));
  const forms = alone.map((password) => {
    const before = inputs.slice(0, inputs.indexOf(password)).filter((input) => input.form === password.form);
    const user = before.findLast((input) => ["text", "email", "tel"].includes(input.type) && !input.readOnly);
    const boxes = lineage(password).filter((box) => secrets.every((it) => it === password || !box.contains(it)));
    // A link in the page's header may say "Log in" too, so a form's own default button comes before it.
    const hasDefault = all(password.form, BUTTONS).some(isSubmit);
    const near = hasDefault ? all(password.form, BUTTONS) : boxes.flatMap((box) => all(box, `${BUTTONS}, a`));
    return { user, password, button: near.find((button) => isShown(button) && signsIn(button)) };
  });
  const existing = forms.filter(({ password }) => password.autocomplete !== "new-password");
  return forms.find(({ button }) => button) ?? existing[0] ?? null;
}

/** @param {Part} button */
const signsIn = (button) => labelsOf(button).some((label) => /^(로그인(하기)?|log ?in|sign ?in|ログイン)$/i.test(label));

/** @param {Ask} request */
function scrollAtPointer({ down }) {
  /** @param {Part} box */
  const scrolls = (box) => box.scrollHeight > box.clientHeight + 1 && getComputedStyle(box).overflowY !== "visible";
  const list = lineage(pointer && elementAt(pointer)).find(scrolls) ?? document.scrollingElement;
  list?.scrollBy({ top: list.clientHeight * (down ? 0.8 : -0.8), behavior: "instant" });
  return {};
}

/** @param {Ask} request */
function signIn({ login, secret }) {
  const form = loginForm();
  if (!form || allowed?.pressed[0] !== form.password) return { refusal: "The login form has changed." };
  passwordFields.add(form.password);
  form.password.style.setProperty("-webkit-text-security", "disc", "important");
  for (const { field, text } of [{ field: form.user, text: login }, { field: form.password, text: secret }]) {
    if (!field || !text) continue;
    field.focus();
    field.select();
    if (focused() !== field) return { refusal: "The login form would not take the focus." };
    document.execCommand("insertText", false, text);
  }
  form.button?.focus?.();
  return {};
}

/** @type {Record<string, (request: Ask) => unknown>} */
const handlers = {
  aim(request) {
    allowed = null;
    if (request.at === "pointer") {
      const element = pointer && elementAt(pointer);
      return pointer && element && !element.matches("iframe, frame") ? aim(pointer.at, [element]) : null;
    }
    if (request.at !== "login") return aimAtFocus(request);
    const form = loginForm();
    if (!form) return null;
    const pressed = [form.password, ...(form.button ? [form.button] : buttonsOf(form.password))];
    return aim(Number(window === top), pressed, [], { signingIn: true });
  },
  allow() {
    allowed = aimed;
  },
  "read page": () => readPage(null),
  "pointed at": () => (pointer && !elementAt(pointer)?.matches("iframe, frame") ? { rank: pointer.at } : null),
  scroll: scrollAtPointer,
  "awaits login": () => (allowed?.signingIn ? {} : null),
  "sign in": signIn,
  starting() {
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const sinceScripts = performance.now() - (load?.domContentLoadedEventEnd ?? 0);
    return document.readyState === "loading" || sinceScripts < FIRST_REQUEST_MS ? {} : null;
  },
  settle() {
    emptyPasswords();
    allowed = clicked = offered = null;
    return held.length ? { target: describePress([held[0].element]) } : null;
  },
  offer() {
    offered = { ...held[0], labels: labelsOf(held[0].element) };
    held.shift();
  },
  release() {
    const press = offered;
    allowed = press && { pressed: [press.element], labels: press.labels };
    offered = null;
    // After the answer has gone, since the press may open a dialog.
    if (press) setTimeout(press.replay);
  },
};

chrome.runtime.onMessage.addListener((request, _, respond) => respond(handlers[request.do](request) ?? null));

if (window === top) {
  watch(["u1z-ask"], async (event) => {
    event.preventDefault();
    const answer = await chrome.runtime.sendMessage(JSON.parse(event.detail));
    dispatchEvent(new CustomEvent("u1z-answer", { detail: JSON.stringify(answer, wellFormed) }));
  });
}

// Half of a surrogate pair is not JSON to u1z.
/**
 * @param {string} _
 * @param {unknown} value
 */
function wellFormed(_, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}
