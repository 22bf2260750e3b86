// A run's output, as it comes. It polls, because a browser holds only six connections to one server.

const POLL_MS = 400;
const SLOW_POLL_MS = 3000;
const MOST_CHARACTERS = 2_000_000;

const holder = document.getElementById("run-output");
const screen = holder.querySelector("pre");
const notice = holder.querySelector("[role=status]");
const address = `${document.documentElement.dataset.base}/api/v1/run_show?id=${holder.dataset.run}&redraws=true`;

const lastLine = screen.appendChild(new Text());
let characters = 0;
let hasDropped = false;

// A progress bar draws its line again after each carriage return.
const lastDrawing = (line) => line.split("\r").findLast((drawing) => drawing) ?? "";

function print(text) {
  const lines = (lastLine.data + text).split("\n").map(lastDrawing);
  lastLine.data = lines.pop();
  if (lines.length) keep(new Text(`${lines.join("\n")}\n`));
}

function noteSkipped(bytes) {
  if (lastLine.data) print("\n");
  const mark = document.createElement("mark");
  mark.textContent = `${bytes.toLocaleString("en")} bytes are skipped here: only the end of a long output is kept.`;
  keep(mark);
}

function keep(node) {
  lastLine.before(node);
  characters += node.textContent.length;
  while (characters > MOST_CHARACTERS && screen.firstChild !== node) {
    characters -= screen.firstChild.textContent.length;
    screen.firstChild.remove();
    hasDropped = true;
  }
}

function show(run) {
  const isAtTheEnd = screen.scrollHeight - screen.scrollTop - screen.clientHeight < 8;
  if (run.skipped_bytes) noteSkipped(run.skipped_bytes);
  if (run.output) print(run.output);
  if (isAtTheEnd) screen.scrollTop = screen.scrollHeight;
  const ended = run.next_offset ? `The run has ended: ${run.state}.` : "It printed nothing.";
  const state = run.state === "running" ? "New output appears as it comes." : ended;
  say(hasDropped ? `${state} The earliest output is no longer shown.` : state);
}

function say(text) {
  if (notice.textContent !== text) notice.textContent = text; // A screen reader speaks at each change.
}

async function poll(offset) {
  let reply, run;
  try {
    reply = await fetch(`${address}&offset=${offset}`, { signal: AbortSignal.timeout(10_000) });
    run = await reply.json();
  } catch {
    say("The server does not answer. The output goes on when it is back.");
    return setTimeout(poll, SLOW_POLL_MS, offset);
  }
  if (!reply.ok) return say(run.error);
  show(run);
  if (run.state === "running") setTimeout(poll, document.hidden ? SLOW_POLL_MS : POLL_MS, run.next_offset);
}

poll(0);
