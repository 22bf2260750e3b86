// Pages are rendered on the server. This fetches the same page again when something happens.
const base = document.documentElement.dataset.base;
const main = document.getElementById("main");
const KINDS = ["session", "claim", "task", "overlap", "handover", "decision", "question", "evidence", "server"];

let shown = main.innerHTML;
let fetching = false;
let outdated = false;

async function refresh() {
  outdated = true;
  if (fetching || !("live" in main.dataset)) return;
  fetching = true;
  outdated = false;
  try {
    const reply = await fetch(location.href, { headers: { Accept: "text/html" } });
    show(new DOMParser().parseFromString(await reply.text(), "text/html"));
  } catch {
    // The event stream reports a server that has gone.
  }
  setTimeout(() => {
    fetching = false;
    if (outdated) refresh();
  }, 400);
}

// An answer that is half typed, and the keyboard's place, survive an update.
function show(page) {
  const next = page.getElementById("main");
  if (!next || next.innerHTML === shown) return;
  shown = next.innerHTML;
  document.title = page.title;
  const focused = document.activeElement;
  const caret = [focused.selectionStart, focused.selectionEnd];
  for (const input of main.querySelectorAll("input")) page.getElementById(input.id)?.replaceWith(input);
  main.replaceChildren(...next.childNodes);
  const link = [...main.querySelectorAll("a")].find((one) => one.href === focused.href);
  const again = document.getElementById(focused.id) ?? (focused.isConnected ? null : link);
  again?.focus({ preventScroll: true });
  again?.setSelectionRange?.(...caret);
}

function listen() {
  const events = new EventSource(`${base}/events`);
  const report = (state) => {
    document.getElementById("live").className = document.getElementById("live").textContent = state;
    document.getElementById("offline").hidden = state === "live";
  };
  events.onopen = () => {
    report("live");
    refresh();
  };
  events.onerror = () => report("offline");
  for (const kind of KINDS) events.addEventListener(kind, refresh);
  addEventListener("pagehide", () => events.close(), { once: true });
}

main.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  try {
    const reply = await fetch(`${base}/api/v1/answer`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ id: Number(form.dataset.question), answer: form.elements.answer.value }),
    });
    form.querySelector("output").textContent = reply.ok ? "" : (await reply.json()).error;
  } catch {
    form.querySelector("output").textContent = "Not sent: the server has stopped.";
  }
});

addEventListener("pageshow", listen);
document.addEventListener("visibilitychange", refresh);
setInterval(() => document.hidden || refresh(), 20_000); // Ages grow, and git moves, with no event.
