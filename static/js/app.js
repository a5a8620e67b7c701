// What every page shares. Pages opt in with data attributes, as inline scripts are forbidden.

/** Show a sentence at the foot of the window, or clear it. */
function showTrouble(text) {
  const box = document.getElementById("trouble");
  box.textContent = text;
  box.hidden = !text;
}

/** The server's own sentence where it sent one, and otherwise what the status means. */
function explainFailure(status, contentType, body) {
  if (contentType?.startsWith("text/plain") && body) return body;
  if (status === 0) return "The server cannot be reached.";
  if (status === 401) return "Your session has ended. Reload the page to sign in again.";
  if (status === 403) return "You are not allowed to do that, or your session has ended.";
  if (status === 404) return "That no longer exists. Reload the page.";
  return "The server could not do that. Try again.";
}

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) =>
  showTrouble(explainFailure(xhr.status, xhr.getResponseHeader("Content-Type"), xhr.responseText)),
);
document.addEventListener("htmx:sendError", () => showTrouble(explainFailure(0)));
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful && detail.requestConfig.verb !== "get") showTrouble("");
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-check-all]")) {
    for (const box of target.form.elements) {
      if (box.name === target.dataset.checkAll) box.checked = target.checked;
    }
  } else if (target.closest("[data-submit-on-change]")) {
    target.form.requestSubmit();
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.id === "trouble") showTrouble("");
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
});
