// Live updates. The stream only says "changed"; the page then fetches itself and patches its data-live regions.
import { toast } from "./announce.js";
import { TYPED_IN } from "./focus.js";
import { patch } from "./patch.js";

const SILENCE = 50_000; // two heartbeats missed: the line is dead, though nobody has hung up
const BURST = 200; // changes this close together share a fetch
const LONGEST_WAIT = 15_000;
const BUSY = "form[data-draft], .htmx-request"; // text being edited in place, or a form that awaits its answer

const { stream, frame } = document.body.dataset;
let { revision } = document.body.dataset;
let drawn = revision; // of the last copy that was patched in whole. A sheet unchanged since is not sent again
let line; // aborts the open stream
let [behind, fetching, holdingBack, pressed] = [false, false, false, Promise.resolve()];

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
// At random, so that a restarted server isn't met by every page at once.
const backOff = (failures) => pause(Math.min(LONGEST_WAIT, 500 * 2 ** failures) * (0.5 + Math.random() / 2));

async function connect() {
  line?.abort();
  if (document.hidden) return;
  const { signal } = (line = new AbortController());
  for (let failures = 0; !signal.aborted; await backOff(failures++)) {
    const status = await listen(signal, () => (failures = 0)).catch(() => 0);
    if (status === 404) return toast("This page is no longer live: you are signed out, or out of the campaign.", "error");
    if (failures > 1 && !signal.aborted) document.getElementById("offline").hidden = false;
  }
}

async function listen(closed, onOpen) {
  const attempt = new AbortController();
  const hangUp = () => attempt.abort();
  closed.addEventListener("abort", hangUp, { signal: attempt.signal });
  let watchdog = setTimeout(hangUp, SILENCE);
  try {
    const response = await fetch(`${stream}?seen=${revision}`, { signal: attempt.signal, cache: "no-store" });
    if (!response.ok) return response.status;
    onOpen();
    document.getElementById("offline").hidden = true;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk; !(chunk = await reader.read()).done; ) {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE);
      if (/\w/.test(chunk.value)) catchUp(); // a heartbeat has no letters
    }
  } finally {
    clearTimeout(watchdog);
    hangUp();
  }
}

async function catchUp() {
  behind = true;
  if (fetching) return;
  fetching = true;
  for (let failures = 0; behind && !document.hidden; ) {
    behind = false;
    try {
      await refetch();
      failures = 0;
      await pause(BURST);
    } catch {
      behind = true;
      await backOff(failures++);
    }
  }
  fetching = false;
}

async function refetch() {
  const address = location.href;
  const move = shownMove();
  // A page with no regions of its own needs only the frame: the badge, and the latest rolls.
  const source = document.querySelector("main[data-live], main [data-live]") ? withMove(address, move) : frame;
  const headers = { "X-Live": Math.ceil(performance.now()), "X-Drawn": drawn };
  const options = { headers, cache: "no-store", redirect: "manual", signal: AbortSignal.timeout(20_000) };
  let response = await fetch(source, options);
  if (response.status >= 500) throw new Error(response.statusText);
  if (!response.ok) response = await fetch(frame, options); // what the page showed is gone
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  await pressed;
  if (address === location.href && move === shownMove()) show(fresh);
  else behind = true;
}

// A tap that is answered in place leaves its result in the tray, and not in the address.
const shownMove = () => document.querySelector("[data-move]")?.dataset.move;

function withMove(address, move) {
  const url = new URL(address);
  if (move) url.searchParams.set("move", move);
  return url;
}

// What must stay where it is: the control nearest the middle of the screen. WebKit has no scroll anchoring of its own.
function anchors() {
  const [all, middle] = [document.querySelectorAll("main :is(button, a, h2, h3):not(.tray *, .docked *)"), innerHeight / 2];
  const placed = [...all].map((element) => ({ element, ...element.getBoundingClientRect().toJSON() }));
  const inSight = placed.filter(({ top, bottom, height }) => height > 1 && bottom > 0 && top < innerHeight);
  return inSight.sort((a, b) => Math.abs(a.top - middle) - Math.abs(b.top - middle));
}

function show(fresh) {
  const focused = document.activeElement;
  const field = focused.matches(`select, [type=file], ${TYPED_IN}`) ? focused : null;
  // A page of news that is scrolled to its top should show what arrives there.
  const isReading = !scrollY && !document.querySelector("#taps");
  const kept = field ? [{ element: field, top: field.getBoundingClientRect().top }] : isReading ? [] : anchors();
  const notices = [...fresh.querySelectorAll("[data-toast]")].filter(({ id }) => !document.getElementById(id));
  holdingBack = false;
  for (const region of document.querySelectorAll("[id][data-live]")) {
    const next = fresh.getElementById(region.id);
    if (region.contains(field) || region.querySelector(BUSY)) holdingBack = true;
    else if (next && region.isConnected) htmx.process(patch(region, next));
  }
  // What stays put may leave them above the top of the screen.
  for (const { id, dataset } of notices) if (document.getElementById(id)) toast(dataset.toast, "info");
  revision = fresh.body.dataset.revision;
  if (!holdingBack && fresh.querySelector("main")) drawn = revision;
  document.dispatchEvent(new Event("patched"));
  if (fresh.querySelector("main")) document.dispatchEvent(new Event("redrawn"));
  const anchor = kept.find(({ element }) => element.isConnected && element.getClientRects().length);
  if (anchor) scrollBy(0, anchor.element.getBoundingClientRect().top - anchor.top);
}

for (const leaving of ["focusout", "htmx:afterRequest"]) document.addEventListener(leaving, () => holdingBack && catchUp());

// Nothing moves under a finger, or the tap would land on something else.
document.addEventListener("pointerdown", () => {
  const lifted = (name) => new Promise((resolve) => document.addEventListener(name, resolve, { once: true }));
  pressed = Promise.race([lifted("pointerup"), lifted("pointercancel"), pause(2000)]).then(() => pause(50));
});

// A browser allows six connections to a site, so hidden tabs give theirs up. On waking, `seen` tells what was missed.
document.addEventListener("visibilitychange", () => {
  connect();
  if (behind) catchUp();
});
addEventListener("online", connect);
connect();
