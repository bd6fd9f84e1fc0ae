// Where the keyboard is. It outlasts whatever redraws the page, and is never left under a bar.

const CONTROLS = "a[href], button, input:not([type=hidden]), select, textarea, summary, [tabindex='0']";
const FOLDED_AWAY = "details:not([open]) > :not(summary)";
const PASSING = "#tray, #toasts";
export const TYPED_IN = "textarea, input:not([type=checkbox], [type=radio], [type=file], [type=hidden], [readonly])";

const isUsable = (element) => element?.getBoundingClientRect().height && !element.disabled && !element.closest(FOLDED_AWAY);
const redrawn = (element) => (element.isConnected ? element : document.getElementById(element.id));

function purpose(control) {
  const says = ["name", "formaction", "href", "aria-label"].map((name) => control.getAttribute(name));
  return [control.tagName, control.form?.getAttribute("action"), control.matches(TYPED_IN) || control.value, ...says].join();
}

// Where an element is, in terms that outlast it.
export class Place {
  constructor(element) {
    Object.assign(this, { element, purpose: purpose(element), words: element.textContent, around: [] });
    for (let part = element.parentElement; part.parentElement; part = part.parentElement) this.around.push(part);
  }

  // The smallest part of the page around it that is still there.
  get part() {
    return this.around.map(redrawn).find(isUsable);
  }

  // What was drawn in its stead, to do the same thing.
  get successor() {
    const alike = [...this.part.querySelectorAll(CONTROLS)].filter((control) => purpose(control) === this.purpose);
    return alike.length === 1 ? alike[0] : alike.find((control) => control.textContent === this.words);
  }

  // With no successor the focus goes to the part, and never to some other button, which a second Enter would press.
  focus() {
    const { element, successor, part } = this;
    focus([redrawn(element), successor, part.querySelector("[autofocus]")].find(isUsable) ?? part);
  }
}

function focus(element, options = { preventScroll: true }) {
  if (!element.matches(`${CONTROLS}, [tabindex]`)) element.tabIndex = -1;
  element.focus(options);
}

let here; // the focus
let lastInPage; // where it goes back to from the tray or a toast
let rolled; // the purpose of the button whose result is new in the tray
let detour = false; // whether Tab has jumped there

function follow(element) {
  here = new Place(element);
  if (element.closest(PASSING)) return;
  if (element !== lastInPage?.element) detour = false;
  lastInPage = here;
}

document.addEventListener("focusin", ({ target }) => {
  follow(target);
  uncover();
});
if (document.activeElement !== document.body) follow(document.activeElement);

// A click on nothing lets go of the focus on purpose.
document.addEventListener("focusout", ({ target }) => {
  setTimeout(() => {
    if (document.activeElement === document.body && here?.element === target && isUsable(target)) here = null;
  });
});

function keepFocus() {
  const focused = document.activeElement;
  if (!here || (focused !== document.body && (focused !== here.element || isUsable(focused)))) return;
  const isPutAway = here !== lastInPage && !here.part.closest("#tray:has(> .panel)");
  (isPutAway ? lastInPage : here)?.focus();
  if (document.activeElement === document.body) focus(document.querySelector("main"));
}

const changes = { subtree: true, childList: true, attributeFilter: ["disabled", "hidden", "open"] };
new MutationObserver(keepFocus).observe(document.body, changes);

// The browser scrolls the focus into the window, but knows nothing of the bars that stick to its edges.
function uncover() {
  requestAnimationFrame(() => {
    const focused = document.activeElement;
    if (!focused.matches(`:is(${CONTROLS}):focus-visible`)) return;
    const { left, top, right, bottom } = focused.getBoundingClientRect();
    const bar = (element) => element && (/sticky|fixed/.test(getComputedStyle(element).position) ? element : bar(element.parentElement));
    const bars = [top + 1, bottom - 1].map((y) => bar(document.elementFromPoint((left + right) / 2, y)));
    const cover = bars.find((each) => each && !each.contains(focused))?.getBoundingClientRect();
    if (!cover || bottom - top > innerHeight / 2) return;
    const isBelow = cover.top > innerHeight - cover.bottom;
    scrollBy(0, isBelow ? bottom - cover.top + 12 : top - cover.bottom - 12);
  });
}
document.addEventListener("htmx:afterSettle", uncover);

// The tray is a hundred stops from the die that was rolled. So a new result is the next stop, and the page goes on after it.
document.addEventListener("htmx:oobAfterSwap", ({ detail: { target } }) => {
  if (target.id === "tray") rolled = here === lastInPage && here?.element.matches("button") && here.purpose;
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Tab") return;
  const stops = [...document.querySelectorAll(`#tray :is(${CONTROLS})`)].filter(isUsable);
  if (rolled === purpose(event.target) && stops.length && !event.shiftKey) {
    event.preventDefault();
    stops[0].focus({ preventScroll: true });
    detour = true;
  } else if (detour && event.target === stops.at(event.shiftKey ? 0 : -1)) {
    if (event.shiftKey) event.preventDefault();
    lastInPage?.focus();
    detour = false;
  }
  rolled = null;
});

// A form that comes back with errors opens at the first of them.
function goToFault() {
  const fault = document.querySelector("[aria-invalid=true]") ?? document.querySelector("[role=alert]:not(:empty)");
  for (let fold = fault?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  if (fault) focus(fault, {});
}
goToFault();

document.addEventListener("htmx:beforeRequest", ({ detail: { xhr, requestConfig } }) => {
  askedFrom.set(xhr, document.activeElement);
  if (requestConfig.triggeringEvent?.type !== "submit") return;
  xhr.addEventListener("loadend", () => xhr.status === 422 && !hasMovedOn(xhr) && goToFault());
});

// A slow answer doesn't call back someone who has since begun to type elsewhere.
const askedFrom = new WeakMap();
const hasMovedOn = (xhr) => document.activeElement !== askedFrom.get(xhr) && document.activeElement.matches(TYPED_IN);
document.addEventListener("htmx:afterSwap", ({ detail: { xhr } }) => {
  if (hasMovedOn(xhr)) for (const eager of document.querySelectorAll("[autofocus]")) eager.autofocus = false;
});
