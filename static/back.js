// Back fetches a signed-in page again, so that it shows nothing after a sign-out. What was typed is put back.
// Longer text that was never sent comes back however its page is reached: iOS gives no chance to ask before leaving.
import { isEdited, isTick, shownIn, stillShown, valueOf } from "./fields.js";

// Hidden fields that say when a form was drawn. They return with the text, so that it still counts once and
// overwrites no later change. The other hidden fields say what the form is about.
const STAMPS = ["once", "version", "seen", "price", "doubted"];
const ALWAYS_NEW = ["csrfmiddlewaretoken", "shown", "opened"]; // the last two describe the fields that are not put back
const NEVER_KEPT = "[type=hidden], [type=password], [type=file], [readonly], [hx-post]"; // the last saves itself

const { account, sentBack } = document.body.dataset;
const address = () => location.pathname + location.search;
const sent = new WeakSet();
// A form that the server sent back holds what was typed as its defaults, like the fields that were left alone.
const typedBefore = (sentBack && JSON.parse(sessionStorage.getItem("typed"))) || [];
let reloading = false;

const fields = (form) => [...form.elements].filter((field) => field.matches("input[name], select[name], textarea[name]"));
const typedIn = (form) => fields(form).filter((field) => !field.matches(NEVER_KEPT));
const stamps = (form) => fields(form).filter((field) => field.type === "hidden" && STAMPS.includes(field.name));

function keyOf(field) {
  if (isTick(field)) return `${field.name}=${field.value}`;
  const namesakes = field.form.elements.namedItem(field.name);
  return `${field.name} ${namesakes instanceof RadioNodeList ? [...namesakes].indexOf(field) : 0}`;
}

const changedIn = (form) => typedIn(form).filter((field) => isEdited(field) || typedBefore.includes(keyOf(field)));

function subject(form) {
  const about = fields(form).filter(({ type, name }) => type === "hidden" && ![...STAMPS, ...ALWAYS_NEW].includes(name));
  return JSON.stringify([form.getAttribute("action"), ...about.map(({ name, value }) => [name, value])]);
}

function save() {
  const [forms, unsent] = [{}, {}];
  for (const form of document.forms) {
    const isDraft = "draft" in form.dataset;
    const kept = isDraft && "unsaved" in form.dataset ? typedIn(form) : changedIn(form);
    if (!kept.length) continue;
    forms[subject(form)] = [...kept, ...stamps(form), shownIn(form)].filter(Boolean).map((field) => [keyOf(field), valueOf(field)]);
    // Text that is edited in place has a form only once its link has been followed.
    if (isDraft) unsent[subject(form)] = form.getAttribute("action");
    else if (!sent.has(form) && kept.some((field) => field.matches("textarea"))) unsent[subject(form)] = "";
  }
  const record = JSON.stringify({ forms, unsent, afterReload: reloading || Boolean(sentBack) });
  if (Object.keys(forms).length) sessionStorage.setItem(address(), record);
  else if (!sentBack) sessionStorage.removeItem(address()); // an error page has the address of the form before it
}

async function restore() {
  const { forms = {}, unsent = {}, afterReload } = JSON.parse(sessionStorage.getItem(address())) ?? {};
  const [{ type }] = performance.getEntriesByType("navigation");
  const cameBack = type === "back_forward" || (type === "reload" && afterReload);
  for (const action of Object.values(unsent).filter(Boolean)) {
    const link = document.querySelector(`a[hx-get="${CSS.escape(action)}"]`);
    if (link) await htmx.ajax("get", action, { source: link });
  }
  for (const form of [...document.forms].filter((form) => cameBack || subject(form) in unsent)) {
    const saved = new Map(forms[subject(form)]);
    const typed = typedIn(form).filter((field) => saved.has(keyOf(field)));
    for (const field of typed) field[isTick(field) ? "checked" : "value"] = saved.get(keyOf(field));
    const edited = typed.filter(isEdited);
    if (!edited.length) continue; // it was saved, and the page shows it
    for (const field of stamps(form)) field.value = saved.get(keyOf(field)) ?? field.value;
    const shown = shownIn(form);
    if (shown) shown.value = stillShown(saved.get(keyOf(shown)) ?? "{}", shown.value, edited);
    for (const field of edited) reveal(field);
  }
}

function reveal(field) {
  for (let fold = field; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  // So that prices and previews follow.
  for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
}

const saveIfSignedIn = () => account && sessionStorage.getItem("account") === account && save();
addEventListener("pagehide", saveIfSignedIn);
document.addEventListener("visibilitychange", () => document.hidden && saveIfSignedIn()); // a phone may close the tab unasked
addEventListener("submit", ({ target, defaultPrevented }) => {
  if (defaultPrevented) return;
  sent.add(target);
  if (account) sessionStorage.setItem("typed", JSON.stringify(changedIn(target).map(keyOf)));
});

addEventListener("pageshow", ({ persisted }) => {
  if (account === undefined) return; // drawn without the database, so who is signed in is unknown
  if (persisted && account) {
    // WebKit keeps a page over plain HTTP, whatever its headers say.
    reloading = true;
    document.body.style.opacity = 0;
    return location.reload();
  }
  if (sessionStorage.getItem("account") !== account) sessionStorage.clear();
  if (!account) return;
  sessionStorage.setItem("account", account);
  restore();
  // Back to the answer to a form would be the browser's error page. This makes it a visit to the form.
  if (sentBack && document.referrer === location.href) history.replaceState(null, "", location.href);
});
