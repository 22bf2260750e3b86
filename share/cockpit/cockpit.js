// Pages are rendered on the server. These modules keep them up to date, and send their forms.
import "./actions.js";
import "./copy.js";
import "./updates.js";
import { onState } from "./stream.js";

onState((state) => {
  const live = document.getElementById("live");
  live.className = live.textContent = state;
  document.getElementById("offline").hidden = state === "live";
});
