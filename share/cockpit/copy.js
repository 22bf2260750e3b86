// A button with `data-copy` copies the <code> beside it.
addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const code = button.parentElement.querySelector("code");
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(code); // A remote page over plain HTTP has no clipboard.
    button.textContent = "Selected";
  }
  button.dataset.own = "";
  setTimeout(() => {
    button.textContent = "Copy";
    delete button.dataset.own;
  }, 2000);
});
