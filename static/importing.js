// The pages of an import: dropping files, keeping a paste over a reload, and ticking a whole list.

const paste = document.getElementById("paste");
const keptAs = `paste-${document.querySelector("[data-kept-as]").dataset.keptAs}`;

function remember(text) {
  try {
    sessionStorage.setItem(keptAs, text);
  } catch {
    sessionStorage.removeItem(keptAs); // too long to keep, and an older text would mislead
  }
}

// Said here, because the server refuses so large a request unread, and can't give the form back.
function checkLimits(input) {
  const { mostFiles, mostInAll } = input.dataset;
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const tooMuch = input.files.length > mostFiles || bytes > mostInAll;
  input.setCustomValidity(tooMuch ? document.getElementById(`${input.id}_helptext`).textContent : "");
  return input.reportValidity();
}

if (paste) {
  const { text, file } = paste.elements;
  if (document.getElementById("report")) remember(""); // the library has taken it
  text.value ||= sessionStorage.getItem(keptAs) ?? "";
  text.addEventListener("input", () => remember(text.value));
  file.addEventListener("change", () => checkLimits(file));

  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      paste.classList.toggle("dropping", name === "dragover");
      if (name !== "drop") return;
      file.files = event.dataTransfer.files;
      if (checkLimits(file)) paste.requestSubmit();
    });
  }
  paste.addEventListener("submit", () => sessionStorage.setItem(`${keptAs}-sent`, "yes"));
} else if (sessionStorage.getItem(`${keptAs}-sent`)) {
  sessionStorage.removeItem(keptAs);
}
sessionStorage.removeItem(`${keptAs}-sent`);

// Only what a search has left showing is ticked.
document.addEventListener("click", ({ target }) => {
  const { tickAll, tickNone } = target.dataset;
  const list = document.getElementById(tickAll ?? tickNone);
  if (!list) return;
  for (const box of list.querySelectorAll("li:not([hidden]) [type=checkbox]")) box.checked = Boolean(tickAll);
  list.querySelector("[type=checkbox]").dispatchEvent(new Event("input", { bubbles: true }));
});
