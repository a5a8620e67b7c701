// The searchable tree of targets. One dialog serves every column.
const tree = document.querySelector("#tree");

if (tree) {
  const search = tree.querySelector("[type=search]");
  const form = tree.querySelector(".leaves");

  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const leaf of form.querySelectorAll("button")) {
      const text = `${leaf.value} ${leaf.textContent}`.toLowerCase();
      leaf.hidden = !words.every((word) => text.includes(word));
    }
    form.querySelectorAll("details").forEach((branch, index) => {
      branch.open = words.length > 0 || index === 0;
    });
  };

  search.addEventListener("input", filter);
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !search.value.trim()) return;
    event.preventDefault();
    form.querySelector("button:not([hidden])")?.click();
  });
  form.addEventListener("submit", () => tree.close());

  document.addEventListener("click", ({ target }) => {
    if (target === tree) tree.close();
    const opener = target.closest("[data-choose-for]");
    if (!opener) return;
    form.elements.column.value = opener.dataset.chooseFor;
    tree.querySelector("h2 span").textContent = opener.dataset.chooseFor;
    search.value = "";
    filter();
    tree.showModal();
  });
}
