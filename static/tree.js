// Moving about the tree of powers. The server draws it, and decides all that is lit or marked.

const frame = document.querySelector(".tree-frame");
const boxes = () => [...frame.querySelectorAll(".tree-box")];
const chosen = () => frame.querySelector("[aria-current]");
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// The nearest box that lies that way. Sideways, one on the lit chain wins, so that the keys follow the lines.
function neighbour(from, [right, down]) {
  const here = from.getBoundingClientRect();
  const lit = (box) => box.matches(".before, .after");
  const distance = (box) => {
    const { x, y } = box.querySelector(".plate").getBoundingClientRect();
    const [dx, dy] = [x - here.x, y - here.y];
    const sameColumn = Math.abs(dx) < here.width / 2;
    if (down) return sameColumn && dy * down > here.height / 2 ? Math.abs(dy) : Infinity;
    if (sameColumn || dx * right < 0) return Infinity;
    return Math.abs(dx) * 100 + Math.abs(dy) + (lit(from) && !lit(box) ? 1e6 : 0);
  };
  const [nearest] = boxes().sort((a, b) => distance(a) - distance(b));
  return distance(nearest) < Infinity ? nearest : from;
}

// The tree is one stop for the Tab key, so that the next is the chosen power's panel.
function makeTabStop(stop) {
  for (const box of boxes()) box.tabIndex = box === stop ? 0 : -1;
}

function reveal(box, where = "nearest") {
  box?.scrollIntoView({ block: where, inline: where });
}

frame.addEventListener("focusin", ({ target }) => target.matches(".tree-box") && makeTabStop(target));

frame.addEventListener("keydown", (event) => {
  if (!(event.key in ARROWS) || !event.target.matches(".tree-box") || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = neighbour(event.target, ARROWS[event.key]);
  next.focus({ preventScroll: true });
  reveal(next);
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && document.getElementById("unchoose")?.click());

document.getElementById("zoom-out").addEventListener("change", () => reveal(chosen(), "center"));

let shown = chosen()?.id;
document.addEventListener("htmx:afterSettle", () => {
  const [before, now] = [document.getElementById(shown), chosen()];
  shown = now?.id;
  // The link that was followed may have gone with its panel. The arrow keys go on from the box that it led to.
  if (before !== now && document.activeElement === document.body) (now ?? before)?.focus({ preventScroll: true });
  makeTabStop(boxes().find((box) => box === document.activeElement) ?? now ?? boxes()[0]);
  if (before !== now) reveal(now);
});

makeTabStop(chosen() ?? boxes()[0]);
reveal(chosen(), "center");
