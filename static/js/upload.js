// Upload forms take dropped files, and show how much has been sent.

const MOST_BYTES = 2 * 1024 ** 3;

function send(form, input) {
  if ([...input.files].reduce((bytes, file) => bytes + file.size, 0) > MOST_BYTES) {
    return showTrouble("That is more than the limit of 2 GB for one upload.");
  }
  const bar = form.querySelector("progress");
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.setRequestHeader("HX-Request", "true"); // asks for errors as sentences
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.onloadend = () => {
    if (request.status === 200) return location.assign(request.responseURL);
    [bar.hidden, input.disabled, input.value] = [true, false, ""];
    const type = request.getResponseHeader("Content-Type");
    showTrouble(explainFailure(request.status, type, request.responseText));
  };
  request.send(new FormData(form));
  [bar.hidden, input.disabled] = [false, true];
}

for (const form of document.querySelectorAll("[data-upload]")) {
  const input = form.elements.file;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(form, input);
  });
  form.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("dragging");
  });
  form.addEventListener("dragleave", () => form.classList.remove("dragging"));
  form.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("dragging");
    input.files = event.dataTransfer.files;
    form.requestSubmit();
  });
}
