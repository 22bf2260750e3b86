// Keep the person's place while the page changes around it.
const main = document.getElementById("main");
const LONGEST_PRESS = 10_000; // A release can go unreported, as behind a menu.
const AIMING = 2000;
const REACTION = 700;

let press = null;
let release = () => {};
let aim = { target: null, at: 0 };

addEventListener("pointerdown", () => {
  release();
  press = new Promise((resolve) => {
    release = resolve;
    setTimeout(resolve, LONGEST_PRESS);
  });
});
for (const kind of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(kind, () => setTimeout(release, 100)); // The click comes after these.
}
addEventListener("pointermove", ({ target }) => {
  aim = { target: target.closest?.("main :is(button, summary, a, input, textarea)"), at: performance.now() };
});

// A pointer that has just reached a control is about to press it, and at the top of a page no scrolling can
// make up for what goes from above.
export async function afterPress() {
  let awaited, releasedAt = performance.now();
  const isAiming = () => aim.target && performance.now() - aim.at < REACTION && performance.now() - releasedAt < AIMING;
  while (awaited !== press || isAiming()) {
    if (awaited === press) {
      await new Promise((resume) => setTimeout(resume, 50));
    } else {
      await (awaited = press);
      releasedAt = performance.now();
    }
  }
}

// What the pointer has just reached, or else the field in use, stays where it is on the screen.
export function keepingPlace(change) {
  const focused = main.contains(document.activeElement) ? document.activeElement : null;
  const aimedAt = performance.now() - aim.at < AIMING ? aim.target : null;
  const anchor = [aimedAt, focused?.closest("form") && focused].find((one) => one && isOnScreen(one));
  const top = anchor?.getBoundingClientRect().top;
  const around = ancestorsOf(focused);
  change();
  if (anchor?.isConnected) scrollBy({ top: anchor.getBoundingClientRect().top - top, behavior: "instant" });
  if (focused && document.activeElement !== focused) focusOn(around.find((one) => one.isConnected));
}

// Anything can take the focus this way, so that Tab goes on from there.
export function focusOn(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function ancestorsOf(element) {
  return element ? [element, ...ancestorsOf(element.parentElement)] : [];
}
