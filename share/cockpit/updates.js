// Fetch the page again when something has happened, and show what has changed.
import { reconcileDrafts } from "./drafts.js";
import { morph } from "./morph.js";
import { noticeNeeds } from "./notifications.js";
import { afterPress, keepingPlace } from "./place.js";
import { base, isLive, onEvent, onPulse, onState } from "./stream.js";

const main = document.getElementById("main");
const isBoard = location.pathname === `${base}/cockpit`;
const PAUSE = 400;
const REST_FACTOR = 4; // A page that is slow to make, such as Health, must not keep a core busy.
const LONGEST_REST = 5000;
const PAUSE_WHEN_HIDDEN = 5000;
const LONGEST_PAUSE = 45_000; // Ages grow, agents stall and git moves, with no event.
const PATIENCE = 30_000;

let outdated = false;
let busy = false;
let fetchedAt = Date.now();

export function refresh() {
  outdated = true;
  catchUp();
}

async function catchUp() {
  // Out of sight, only the board has something to do: its title counts, and it notifies.
  const isDue = !document.hidden || (isBoard && Date.now() - fetchedAt > PAUSE_WHEN_HIDDEN);
  if (!outdated || busy || !isDue || !isLive() || !("live" in main.dataset)) return;
  [outdated, busy, fetchedAt] = [false, true, Date.now()];
  try {
    const page = await fetchPage();
    if (page) await show(page, Date.now() - fetchedAt);
    else outdated = true;
  } finally {
    busy = false;
  }
}

async function fetchPage() {
  try {
    const reply = await fetch(location.href, { headers: { Accept: "text/html" }, signal: AbortSignal.timeout(PATIENCE) });
    return new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    return null; // The stream reports a server that has gone, and its next pulse tries again.
  }
}

async function show(page, took) {
  const next = page.getElementById("main");
  if (!next) return;
  await afterPress();
  document.title = page.title;
  keepingPlace(() => {
    morph(main, next);
    reconcileDrafts();
    noticeNeeds(fetchedAt);
  });
  document.dispatchEvent(new Event("cockpit:updated"));
  if (document.hidden) return; // Timers crawl there, and pulses set the pace.
  const rest = Math.min(REST_FACTOR * took, LONGEST_REST);
  await new Promise((resume) => setTimeout(resume, Math.max(PAUSE, rest)));
  setTimeout(catchUp);
}

onEvent(refresh);
onState(refresh);
onPulse(() => (Date.now() - fetchedAt > LONGEST_PAUSE ? refresh() : catchUp()));
document.addEventListener("visibilitychange", () => document.hidden || refresh());
