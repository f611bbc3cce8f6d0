// Reads from the live page what an element is called, what its form holds, and the text around it.

const BUTTONS = "button, input:is([type=submit], [type=button], [type=image]), [role=button]";
const CONTROLS = `${BUTTONS}, a, area, input, select, textarea, label, summary, [onclick], [role=link], [role=menuitem],
  [role=option], [role=tab], [role=checkbox], [role=radio], [role=switch]`;
const DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
// Longer text on anything but a button is content, such as a review or a product's card.
const LONGEST_LABEL = 40;
const SMALL_BOX = 300;
const FOOTERS = "footer, [role=contentinfo], #footer, .footer";
// What the parts of a checkout are called in markup, whatever the page's language.
const CHECKOUT_PARTS = {
  total: "[class*=total i], [id*=total i]",
  address: "address, [autocomplete*=street-address], [autocomplete*=address-line], [autocomplete*=postal-code]",
  "payment method": "[autocomplete*=cc-], [name*=payment i], [class*=payment-method i], [id*=payment-method i]",
};
const REVIEWS = /^(방문자|고객|이용|customer|guest)? ?(리뷰|후기|reviews)[\d ,()건개]*$/i;

/** @param {string | null | undefined} text */
const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
/** @type {<T>(value: T) => value is NonNullable<T>} */
const isThere = (value) => Boolean(value);
/** @type {(root: ParentNode | null | undefined, selector: string) => Part[]} */
const all = (root, selector) => [...(root?.querySelectorAll(selector) ?? [])];
/** @param {Part} element */
const isSmall = (element) => (element.innerText?.length ?? Infinity) <= SMALL_BOX;
/** @param {Part} element */
const isSubmit = (element) => element.type === "submit" || element.type === "image";
/** @param {Part} element */
const shadowOf = (element) => (element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null);
/** @param {Part} element */
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
/** @param {Part} element */
const isButton = (element) => element.matches(BUTTONS);
/** @param {Part} element */
const isToggle = (element) => element.matches("input:is([type=checkbox], [type=radio])");
/** @param {Part} element */
const isField = (element) =>
  element.isContentEditable || (element.matches("input, textarea") && !isButton(element) && !isToggle(element));

/**
 * @param {Element} at
 * @returns {Part | null}
 */
const parentOf = (at) =>
  at.assignedSlot ?? at.parentElement ?? (at.parentNode instanceof ShadowRoot ? at.parentNode.host : null);

// The element and all that it is in, short of the body.
/** @param {Part | null} element */
function lineage(element) {
  const line = [];
  for (let at = element; at && !at.matches("body, html"); at = parentOf(at)) line.push(at);
  return line;
}

/**
 * @param {(root: DocumentOrShadowRoot) => Element | null} find
 * @param {DocumentOrShadowRoot} root
 * @returns {Part | null}
 */
function innermost(find, root = document) {
  const element = find(root);
  const shadow = element && shadowOf(element);
  return (shadow && shadow !== root && innermost(find, shadow)) || element;
}

/** @param {Part} element */
function isControl(element) {
  /** @param {Element | null} at */
  const points = (at) => at && getComputedStyle(at).cursor === "pointer";
  return element.matches(CONTROLS) || (points(element) && !points(element.parentElement));
}

// Its text without that of the controls in it, which speak for themselves.
/**
 * @param {Node} node
 * @returns {string}
 */
function ownText(node, top = node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches("script, style, select, textarea")) return "";
  if (node !== top && (node.matches(CONTROLS) || getComputedStyle(node).display === "none")) return "";
  /** @param {string} side */
  const drawn = (side) => getComputedStyle(node, side).content.match(/^"(.*)"/)?.[1] ?? "";
  const children =
    node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : (shadowOf(node) ?? node).childNodes;
  return drawn("::before") + [...children].map((child) => ownText(child, top)).join("") + drawn("::after");
}

/** @param {Part} element */
function namesOf(element) {
  /** @param {Element} inner */
  const isOwn = (inner) => (inner.closest(CONTROLS) ?? element).contains(element);
  const parts = [element, ...all(element, "[alt], [title], [aria-label]").filter(isOwn)];
  const cited = (element.getAttribute("aria-labelledby") ?? "").split(" ").map((id) => document.getElementById(id));
  const names = [
    tidy(ownText(element)) || (isButton(element) ? element.textContent : ""),
    element.matches("input") && isButton(element) ? element.value : "",
    ...parts.flatMap((part) => ["aria-label", "alt", "title"].map((name) => part.getAttribute(name))),
    ...[...cited, ...(element.labels ?? [])].map((label) => label && ownText(label)),
  ];
  return names.map(tidy).filter((name) => name && (isButton(element) || name.length <= LONGEST_LABEL));
}

// An icon with no words has only the names that its programmer gave it.
/** @param {Part} element */
function hintsOf(element) {
  const file = (element.querySelector("img") ?? element).getAttribute("src")?.match(/([\w-]+)\.\w+$/)?.[1];
  return [file, element.getAttribute("id"), element.getAttribute("name"), ...element.classList].filter(isThere);
}

/** @param {Part} element */
function labelsOf(element) {
  const line = lineage(element);
  const controls = line.filter(isControl);
  // Any element can have a script's handler, so the nearest one with words counts too.
  const worded = line.find((at) => controls.includes(at) || tidy(at.textContent));
  const named = [...new Set([controls[0], worded, ...line.slice(0, 1), ...controls])].filter(isThere);
  const labels = named.flatMap(namesOf);
  const hints = isField(element) || labels.some((label) => /\p{L}/u.test(label)) ? [] : named.flatMap(hintsOf);
  return [...new Set([...labels, ...hints])];
}

// What Enter in a field presses: its form's default button, or else perhaps any button close by.
/** @param {Part} field */
function buttonsOf(field) {
  const root = /** @type {ParentNode | undefined} */ (field.form?.getRootNode());
  const submit = all(root, "button, input").find((button) => button.form === field.form && isSubmit(button));
  if (submit) return [submit];
  const box = field.form ?? lineage(field).find((at) => at.querySelector(BUTTONS) && isSmall(at));
  return all(box, BUTTONS);
}

/** @param {Part} element */
function surroundingsOf(element) {
  const line = lineage(element);
  const dialog = line.find((at) => at.matches(DIALOGS));
  const outside = line.slice(line.findLastIndex(isControl) + 1);
  const box = outside.slice(0, 3).findLast((at) => isSmall(at) && tidy(ownText(at)));
  const around = dialog ?? box;
  return around ? tidy(ownText(around)) : "";
}

/** @param {ParentNode} form */
function entriesOf(form) {
  /** @param {Part} field */
  const isFilled = (field) => (isToggle(field) ? field.checked : field.value && !isButton(field));
  return all(form, "input, select, textarea")
    .filter((field) => isShown(field) && isFilled(field) && field.type !== "password")
    .map((field) => {
      const value = isToggle(field) ? "✓" : (field.selectedOptions?.[0]?.text ?? field.value);
      return { name: namesOf(field)[0] ?? (field.getAttribute("placeholder") || field.name), value: tidy(value) };
    });
}

// What a visitor wrote about a deposit is not the site's terms, and the address in a footer is the company's.
/** @param {Part | null} pressed */
function readPage(pressed) {
  const headings = all(document, ":is(h2, h3, h4):first-child").filter((at) => REVIEWS.test(tidy(at.innerText)));
  const boxes = [...headings.map(parentOf), ...all(document, `[itemprop=review], ${FOOTERS}`)].filter(isThere);
  const ignored = boxes.filter((box) => isShown(box) && !box.contains(pressed));
  const text = document.body?.innerText.slice(0, 100_000) ?? "";
  /** @param {Part} part */
  const counts = (part) => isShown(part) && !ignored.some((box) => box.contains(part));
  const parts = Object.entries(CHECKOUT_PARTS).filter(([, selector]) => all(document, selector).some(counts));
  return {
    page_text: ignored.reduce((page, box) => page.replace(box.innerText ?? "", ""), text),
    page_markup: parts.map(([name]) => name),
  };
}

// `pressed` is all that would be set off, the element itself first.
/**
 * @param {Part[]} pressed
 * @param {string[]} moreLabels
 */
function describePress(pressed, moreLabels = []) {
  const [element] = pressed;
  const line = pressed.flatMap(lineage);
  const links = line.filter((at) => at.matches("a[href], area[href]")).map((link) => link.getAttribute("href") ?? "");
  const submitters = line.filter((at) => at.form && isSubmit(at));
  const actions = submitters.map((at) => at.getAttribute("formaction") ?? at.form?.getAttribute("action") ?? "");
  /** @param {string[]} texts */
  const addresses = (texts) =>
    texts.map((text) => URL.parse(text, document.baseURI)?.href).filter((url) => url?.startsWith("http"));
  const isEntry = pressed.length === 1 && (isField(element) || isToggle(element) || element.matches("select"));
  return {
    pages: addresses([location.protocol.startsWith("http") ? location.href : origin]),
    labels: [...pressed.toReversed().flatMap(labelsOf), ...moreLabels],
    destinations: addresses([...links, ...actions]),
    is_link: addresses(links.filter((link) => !link.startsWith("#"))).length > 0 && !isField(element),
    surroundings: isEntry ? "" : surroundingsOf(element),
    ...readPage(element),
    entries: entriesOf(element.form ?? element.closest("form") ?? document),
    value: isField(element) ? (element.value ?? element.textContent) : "",
  };
}
