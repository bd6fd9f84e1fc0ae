// The little that htmx and HTML can't do. No game rule lives here.

const FAILURES = {
  0: "The server can't be reached. What you typed is still here; try again.",
  401: "You are signed out. Sign in from another tab, then try again: what you typed is still here.",
};

function toast(text, level) {
  const toasts = document.getElementById("toasts");
  const line = Object.assign(document.createElement("p"), { className: `toast ${level}` });
  const close = Object.assign(document.createElement("button"), { className: "quiet", textContent: "×" });
  close.setAttribute("aria-label", "Dismiss");
  close.dataset.dismiss = "";
  line.append(Object.assign(document.createElement("span"), { textContent: text }), close);
  toasts.replaceChildren(line);
}

for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail: { xhr } }) => {
    const said = new DOMParser().parseFromString(xhr.responseText, "text/html").querySelector("[data-error]");
    toast(FAILURES[xhr.status] ?? said?.textContent ?? "That didn't go through. What you typed is still here.", "error");
  });
}

document.addEventListener("click", async ({ target }) => {
  target.closest("[data-dismiss]")?.parentElement.remove();
  const link = document.getElementById(target.closest("[data-copy]")?.dataset.copy);
  if (link) {
    link.select();
    // The clipboard is only offered over HTTPS and on localhost.
    if (navigator.clipboard) await navigator.clipboard.writeText(link.value);
    else document.execCommand("copy");
    toast("Copied.", "success");
  }
});

// An input with data-filter narrows the list that it names to the items whose text matches.
document.addEventListener("input", ({ target }) => {
  const list = document.getElementById(target.dataset.filter);
  const wanted = target.value.trim().toLowerCase().replaceAll("’", "'");
  for (const item of list?.querySelectorAll("[data-name]") ?? []) {
    item.hidden = !item.dataset.name.toLowerCase().includes(wanted);
  }
});

// Enter in such a filter would otherwise send the form around it.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.dataset.filter) event.preventDefault();
});

// A tick saves itself. One that didn't is taken back, and a skill that is listed twice is ticked in both places.
document.addEventListener("htmx:afterRequest", ({ detail: { elt, successful } }) => {
  if (!elt.dataset.tick) return;
  const used = successful ? elt.checked : elt.defaultChecked;
  for (const box of document.querySelectorAll(`[data-tick="${CSS.escape(elt.dataset.tick)}"]`)) {
    box.checked = box.defaultChecked = used;
  }
});

// A file that is too large is refused before a phone spends minutes sending it.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.mostBytes) return;
  target.setCustomValidity(target.files[0]?.size > target.dataset.mostBytes ? target.dataset.tooLarge : "");
  target.reportValidity();
});

// Text that is being edited in place isn't lost to a stray tap on a link.
window.addEventListener("beforeunload", (event) => {
  const unsaved = (form) => "unsaved" in form.dataset || form.words.value !== form.words.defaultValue;
  if ([...document.querySelectorAll("form[data-draft]")].some(unsaved)) event.preventDefault();
});

// A long form that comes back with errors opens at the first of them.
const invalid = document.querySelector("[aria-invalid=true]");
for (let fold = invalid?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
invalid?.focus();

// On a phone the row of tabs scrolls, and the current one may be past its end.
const here = document.querySelector(".subtabs [aria-current]");
here?.parentElement.scrollBy(Math.max(0, here.getBoundingClientRect().right + 48 - innerWidth), 0);
