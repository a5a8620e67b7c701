// Underlines, in the pairs on a review page, the words that the soft tokens attended to.

(() => {
  const SETTING = "show-attended";
  const WORD = /[\p{L}\p{N}_](?:[-./']?[\p{L}\p{N}_]){0,23}/gu; // as the matcher splits words

  /** A range for each of the words in a cell, where marked letters may split a word into nodes. */
  function* rangesIn(cell, words) {
    const nodes = [];
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const place = (offset) => {
      for (const node of nodes) {
        if (offset <= node.length) return [node, offset];
        offset -= node.length;
      }
    };
    for (const found of cell.textContent.matchAll(WORD)) {
      if (!words.has(found[0])) continue;
      const range = new Range();
      range.setStart(...place(found.index));
      range.setEnd(...place(found.index + found[0].length));
      yield range;
    }
  }

  function draw() {
    const on = localStorage.getItem(SETTING) === "true";
    const highlight = new Highlight();
    for (const box of document.querySelectorAll("[data-attended]")) {
      box.querySelector("input").checked = on;
      const words = new Set(box.dataset.attended.split(" "));
      for (const cell of on ? box.closest(".pair").querySelectorAll(".comparison :is(td div, dd)") : []) {
        for (const range of rangesIn(cell, words)) highlight.add(range);
      }
    }
    CSS.highlights.set("attended", highlight);
  }

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-show-attended]")) return;
    localStorage.setItem(SETTING, target.checked);
    target.blur(); // the review keys go back to the page
    draw();
  });
  new MutationObserver(draw).observe(document.body, { childList: true, subtree: true });
  draw();
})();
