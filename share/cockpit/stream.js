// What the server says. Importing this module is what makes a page keep the server up.
//
// A browser allows six connections to a host, so one tab reads the stream and passes it on: the one that
// began to read last. Web Locks could choose that tab, but a remote page over plain HTTP has none.
export const base = new URL("..", import.meta.url).pathname.slice(0, -1);

const PATIENCE = 5000; // The server sends a pulse every 2 s.
const tabs = new BroadcastChannel(base);
const listeners = { state: [], event: [], pulse: [] };

let state = "connecting";
let source = null; // Set in the tab that reads.
let rank = 0;
let seal, lastEvent, takeover;
let pulseAt = performance.now();
let openedAt = 0;
let readerHeardAt = 0;

export const isLive = () => state === "live";
export const isOffline = () => state === "offline";
export const onState = (listener) => listeners.state.push(listener);
export const onEvent = (listener) => listeners.event.push(listener);
export const onPulse = (listener) => listeners.pulse.push(listener);

const tell = (kind, value) => listeners[kind].forEach((listener) => listener(value));
const isOld = (moment) => performance.now() - moment > PATIENCE;

function become(next) {
  if (state !== next) tell("state", (state = next));
}

// While our server is down, anybody can listen on its port. Only ours knows the seal, which no page sends.
function take(pulse) {
  seal ??= pulse?.seal;
  if (!pulse || pulse.seal !== seal) return become("offline");
  pulseAt = performance.now();
  lastEvent = pulse.last;
  become("live");
  for (const event of pulse.events) tell("event", event);
  tell("pulse");
}

function share(pulse) {
  tabs.postMessage({ rank, pulse });
  take(pulse);
}

function read() {
  stopReading();
  rank = Date.now() + Math.random();
  openedAt = performance.now();
  source = new EventSource(`${base}/events/pulse${lastEvent === undefined ? "" : `?after=${lastEvent}`}`);
  source.onmessage = (message) => share(JSON.parse(message.data));
  source.onerror = () => share(null);
}

function stopReading() {
  clearTimeout(takeover);
  source?.close();
  source = null;
}

tabs.onmessage = ({ data }) => {
  if (data.leaving) {
    if (!source) takeover = setTimeout(read, Math.random() * 300);
    return;
  }
  readerHeardAt = performance.now();
  if (!source || data.rank > rank) stopReading();
  if (!source || data.pulse) take(data.pulse);
};

setInterval(() => {
  if (!isOld(pulseAt)) return;
  become("offline");
  if (source) share(null);
  if (isOld(source ? openedAt : readerHeardAt)) read();
}, 1000);

addEventListener("pagehide", () => {
  if (source) tabs.postMessage({ leaving: true });
  stopReading();
});
addEventListener("pageshow", (event) => event.persisted && read());
read();
