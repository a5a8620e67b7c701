// When a job ends, its page loads again to show the result. That would cancel a click or an upload
// and drop what was typed, so it waits while the user is at work. The job's place offers a link.
(() => {
  const AT_WORK = [
    ":active",
    ":is(textarea, select, input:not([type=checkbox], [type=radio], [type=file])):focus",
    "[aria-invalid=true]", // a refused form holds text that was never saved
    ".menu[open]",
    "dialog[open]",
    ".dragging",
  ].join();
  const RETRY_MS = 200;

  const edited = new Set();
  let leaving = false;
  let timer;

  document.addEventListener("input", ({ target }) => edited.add(target));
  // A file chooser is open from this click until it is cancelled or its files are sent.
  document.addEventListener("click", ({ target }) => target.type === "file" && edited.add(target));
  document.addEventListener("cancel", ({ target }) => edited.delete(target));
  document.addEventListener("drop", ({ target }) => target.closest("form") && edited.add(target));

  addEventListener("submit", (event) => (leaving ||= !event.defaultPrevented));
  addEventListener("beforeunload", () => (leaving = true));
  addEventListener("pageshow", () => (leaving = false));

  function reloadWhenIdle() {
    clearTimeout(timer);
    const unsaved = [...edited].some((field) => field.isConnected);
    if (leaving || unsaved || document.querySelector(AT_WORK)) {
      timer = setTimeout(reloadWhenIdle, RETRY_MS);
    } else {
      location.reload();
    }
  }

  document.addEventListener("job-ended", reloadWhenIdle);
})();
