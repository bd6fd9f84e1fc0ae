// Telling the reader what happened: toasts, and the live regions that a screen reader follows.

export const UNREACHABLE = "The server can't be reached. What you typed is still here; try again.";
const FAILURES = {
  0: UNREACHABLE,
  401: "You are signed out. Sign in from another tab, then try again: what you typed is still here.",
};
const LULL = 400; // long enough for a screen reader to finish with a key, or to take in a new page

export function toast(text, level) {
  const line = document.getElementById("blank-toast").content.firstElementChild.cloneNode(true);
  line.classList.add(level);
  line.querySelector("span").textContent = text;
  document.getElementById("toasts").replaceChildren(line);
}

// For what shows on the page, but in no live region. Of several in quick succession, the last is said.
const pending = new Map();
export function announce(text, region = document.getElementById("announcer")) {
  region.textContent = "";
  clearTimeout(pending.get(region));
  pending.set(region, setTimeout(() => (region.textContent = text), LULL));
}

for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail: { xhr } }) => {
    const said = new DOMParser().parseFromString(xhr.responseText, "text/html").querySelector("[data-error]");
    toast(FAILURES[xhr.status] ?? said?.textContent ?? "That didn't go through. What you typed is still here.", "error");
  });
}

// data-announce, on or around what makes a request, selects the words to say if the answer changes them.
document.addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr } }) => {
  const selector = elt.closest("[data-announce]")?.dataset.announce;
  if (!selector) return;
  const words = () => [...document.querySelectorAll(selector)].map((part) => part.textContent).join(". ");
  const before = words();
  xhr.addEventListener("loadend", () => words() !== before && announce(words()));
});

// data-news is said when it arrives, with the page or in an answer. A live region would read the buttons around it too.
document.addEventListener("htmx:load", ({ target }) => {
  const words = target.querySelector("[data-news]")?.innerText;
  if (words) setTimeout(announce, 0, words); // after data-announce, which has less to tell
});

// A price that is redrawn at every key is read out only when it changes.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const { target, fragment } = detail;
  if (target.matches("[role=status], [aria-live]") && target.innerHTML === fragment.innerHTML) detail.shouldSwap = false;
});

// Toasts are said without their buttons, and in a region of their own, so that no other news cuts them off.
const toasts = document.getElementById("toasts");
function readToasts() {
  const words = [...toasts.querySelectorAll("span")].map((part) => part.textContent).join(" ");
  if (words) announce(words, document.getElementById("toast-reader"));
}
new MutationObserver((changes) => changes.some((change) => change.addedNodes.length) && readToasts()).observe(toasts, { childList: true });
readToasts();
