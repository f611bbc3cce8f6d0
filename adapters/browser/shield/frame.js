// In every frame, out of the page's reach: lets a click or key through only to what u1z has just seen and allowed.

let pointer = null;
let aimed = null;
let allowed = null;
// Its handler may rename it, as to "Wait…", before its form is sent.
let clicked = null;
// Presses of anything else, and the one of them that u1z was last shown.
const held = [];
let offered = null;
// They stay here when "show password" makes them plain.
const passwordFields = new Set();

const targetOf = (event) => event.composedPath().find((node) => node instanceof Element);
const elementAt = ({ clientX, clientY }) => innermost((root) => root.elementFromPoint(clientX, clientY));
const focused = () => innermost((root) => root.activeElement);
const isSecret = (element) => element.type === "password" || passwordFields.has(element);
const watch = (types, listener) => types.split(" ").forEach((type) => addEventListener(type, listener, true));
const readsAsAllowed = (element) => allowed && labelsOf(element).every((label) => allowed.labels.includes(label));

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function hold(event, element, replay) {
  swallow(event);
  if (held.length < 5) held.push({ element, replay });
}

watch("mousemove", (event) => {
  if (event.isTrusted) pointer = { clientX: event.clientX, clientY: event.clientY, at: Date.now() };
});

watch("pointerdown mousedown pointerup mouseup dblclick", (event) => {
  if (event.isTrusted && !readsAsAllowed(elementAt(event) ?? targetOf(event))) swallow(event);
});

watch("keydown keypress keyup beforeinput", (event) => {
  const element = focused();
  if (!event.isTrusted || ["Tab", "Escape"].includes(event.key) || allowed?.signingIn) return;
  // Boxes for a code pass the focus on as they are filled.
  const goesOn = allowed?.typing && isField(element);
  if (isSecret(element) || !(goesOn || (allowed?.pressed[0] === element && readsAsAllowed(element)))) swallow(event);
});

watch("click", (event) => {
  const element = targetOf(event);
  if (readsAsAllowed(element)) clicked = element.closest(BUTTONS);
  else hold(event, element, () => element.dispatchEvent(new PointerEvent("click", event)));
});

watch("submit", (event) => {
  const { submitter, target: form } = event;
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
watch("pagehide", emptyPasswords);

function aim(rank, pressed, moreLabels, how) {
  const sight = sightOf(pressed, moreLabels);
  aimed = { pressed, labels: sight.labels, ...how };
  return { rank, sight };
}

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
  const inputs = [...document.querySelectorAll("input")].filter(isShown);
  const [password, another] = inputs.filter(isSecret);
  // Two are for choosing a new password.
  if (!password || another || window !== top) return null;
  const before = inputs.slice(0, inputs.indexOf(password)).filter((input) => input.form === password.form);
  const user = before.findLast((input) => ["text", "email", "tel"].includes(input.type) && !input.readOnly);
  const signsIn = (button) => labelsOf(button).some((label) => /^(로그인(하기)?|log ?in|sign ?in)$/i.test(label));
  const near = lineage(password).flatMap((box) => [...box.querySelectorAll(`${BUTTONS}, a`)]);
  return { user, password, button: near.find((button) => isShown(button) && signsIn(button)) };
}

function signIn({ login, secret }) {
  const form = loginForm();
  if (!form || allowed?.pressed[0] !== form.password) return { refusal: "The login form has changed." };
  passwordFields.add(form.password);
  form.password.style.setProperty("-webkit-text-security", "disc", "important");
  for (const [field, text] of [[form.user, login], [form.password, secret]]) {
    if (!field || !text) continue;
    field.focus();
    field.select();
    if (focused() !== field) return { refusal: "The login form would not take the focus." };
    document.execCommand("insertText", false, text);
  }
  form.button?.focus();
  return {};
}

const handlers = {
  aim(request) {
    allowed = null;
    if (request.at === "pointer") {
      const element = pointer && elementAt(pointer);
      return element && !element.matches("iframe, frame") ? aim(pointer.at, [element]) : null;
    }
    if (request.at !== "login") return aimAtFocus(request);
    const form = loginForm();
    if (!form) return null;
    const pressed = [form.password, ...(form.button ? [form.button] : buttonsOf(form.password))];
    return aim(0, pressed, [], { signingIn: true });
  },
  allow() {
    allowed = aimed;
  },
  settle() {
    emptyPasswords();
    allowed = clicked = offered = null;
    return held.length ? { sight: sightOf([held[0].element]) } : null;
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
  watch("u1z-ask", async (event) => {
    event.preventDefault();
    const request = JSON.parse(event.detail);
    const answer = request.do === "sign in" ? signIn(request) : await chrome.runtime.sendMessage(request);
    dispatchEvent(new CustomEvent("u1z-answer", { detail: JSON.stringify(answer, wellFormed) }));
  });
}

// Half of a surrogate pair is not JSON to u1z.
function wellFormed(_, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}
