// Sends the creator's taps and typing to the server one after another. The server works out every figure.

const creator = document.getElementById("creator");
const { choices, details, specialize } = document.forms;
const unsaved = new Set();
let queue = Promise.resolve();
let waiting = 0;

// `read` is called when its turn comes. announce.js tells the user of a request that fails.
function send(address, read) {
  waiting++;
  queue = queue
    .then(async () => {
      const values = { ...Object.fromEntries(new FormData(choices)), ...read() };
      await htmx.ajax("POST", address, { source: creator, values });
    })
    .catch(() => {})
    .finally(() => waiting--);
}

choices.addEventListener("submit", (event) => {
  event.preventDefault();
  send(choices.action, () => ({ choice: event.submitter.value }));
});

specialize.addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = Object.fromEntries(new FormData(specialize));
  send(specialize.action, () => typed);
});

creator.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.status === 200 && detail.requestConfig.path === specialize.action) specialize.speciality.value = "";
});

// Each field saves alone, so that a stale tab or an invalid field costs none of the others.
creator.addEventListener("input", ({ target }) => {
  if (target.form !== details || unsaved.has(target.name)) return;
  unsaved.add(target.name);
  send(creator.dataset.save, () => {
    unsaved.delete(target.name);
    return { [target.name]: new FormData(details).get(target.name) };
  });
});

// Enter, which a phone offers after the name, would otherwise send a sheet with no dice spent.
creator.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.form === details && event.target.matches("input")) event.preventDefault();
});

// The sheet goes to the GM only once the last tap has arrived.
details.addEventListener("submit", (event) => {
  if (!waiting) return;
  event.preventDefault();
  queue.then(() => details.requestSubmit());
});

// A part that reads as it did is left alone, with its scroll, its search and its open folds.
const lastSent = new Map([...creator.querySelectorAll("[hx-swap-oob]")].map((part) => [part.id, part.innerHTML]));
creator.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  detail.shouldSwap = lastSent.get(detail.target.id) !== detail.fragment.innerHTML;
  lastSent.set(detail.target.id, detail.fragment.innerHTML);
});
