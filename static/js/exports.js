// The export that was just asked for is downloaded once, as soon as it is ready.

const awaited = document.querySelector("[data-awaited]");
if (awaited) {
  history.replaceState(null, "", location.pathname);
  awaited.click();
}
