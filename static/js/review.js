// The review queue. A few cards are always loaded, so an answer shows the next pair at once and is
// saved behind it. Requests go one at a time, in order. If one fails, its pair comes back.
(() => {
  const byId = (id) => document.getElementById(id);
  const settings = byId("review").dataset;
  const deck = byId("deck");
  const POLL_MS = 1000;
  const RENEW_MS = 120_000;

  const answered = []; // {card, batch, sent, saved}, oldest first
  let unsaved = 0;
  let requests = Promise.resolve();
  let timer;

  const inTurn = (step) => (requests = requests.then(step));
  const unsent = () => answered.filter((entry) => !entry.sent).map((entry) => entry.card);
  const twin = (card, cards) => cards.find((other) => other.dataset.pair === card.dataset.pair);

  async function post(url, fields) {
    const reply = await fetch(url, {
      method: "POST",
      headers: { "X-CSRFToken": settings.token, "HX-Request": "true" },
      body: new URLSearchParams(fields),
    }).catch(() => {
      throw new Error(explainFailure(0));
    });
    if (reply.ok) return reply;
    const type = reply.headers.get("Content-Type");
    throw new Error(explainFailure(reply.status, type, await reply.text()));
  }

  /** Post, saying which cards are still in hand, and take the cards that come back. */
  async function draw(url, fields = {}) {
    const holding = [...deck.children, ...unsent()].slice(0, 10);
    const body = Object.entries({ ...fields, check: settings.check });
    body.push(...holding.map((card) => ["holding", card.dataset.pair]));
    const reply = await (await post(url, body)).json();
    const dealt = document.createElement("template");
    dealt.innerHTML = reply.cards;
    const known = [...deck.children, ...unsent()];
    deck.append(...[...dealt.content.children].filter((card) => !twin(card, known)));

    if (byId("waiting")) byId("waiting").textContent = reply.waiting;
    let idle = reply.waiting ? "held" : "done";
    if (reply.learning || deck.children.length || unsent().length || holding.length) idle = "busy";
    for (const panel of byId("idle").children) panel.hidden = panel.dataset.when !== idle;
    return reply;
  }

  function refresh(counted = 0) {
    byId("answered").textContent = Number(byId("answered").textContent) + counted;
    byId("undo").disabled = !answered.length;
    for (const button of document.querySelectorAll("[data-verdict]")) {
      button.disabled = !deck.children.length;
    }
    clearTimeout(timer);
    timer = setTimeout(deal, deck.children.length ? RENEW_MS : POLL_MS);
  }

  function deal() {
    // A window that nobody is looking at takes no pairs, and lets its leases run out.
    if (document.hidden) return refresh();
    inTurn(() =>
      draw(settings.deal)
        .catch((error) => showTrouble(error.message))
        .then(() => refresh()),
    );
  }

  function bringBack(card) {
    twin(card, [...deck.children])?.remove();
    deck.prepend(card);
    refresh(-1);
  }

  function answer(button) {
    const card = deck.firstElementChild;
    if (!card) return;
    const comment = card.querySelector("form");
    if (comment.elements.text.value.trim()) comment.requestSubmit(); // or it would go with the card
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    const batch = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    const entry = { card, batch };
    answered.push(entry);
    unsaved++;
    card.remove();
    scrollTo({ top: 0, behavior: "instant" });
    showTrouble("");
    refresh(1);
    inTurn(async () => {
      entry.sent = true;
      try {
        const fields = { pair: card.dataset.pair, verdict: button.dataset.verdict, batch };
        const { disputed } = await draw(settings.answer, fields);
        entry.saved = true;
        byId("last").textContent = disputed
          ? "Saved. Another steward answered differently: see Disagreements."
          : `Saved: ${button.firstChild.textContent.trim()}`;
      } catch (error) {
        showTrouble(`That answer was not saved. ${error.message}`);
        if (answered.includes(entry)) {
          answered.splice(answered.indexOf(entry), 1);
          bringBack(card);
        }
      }
      unsaved--;
      refresh();
    });
  }

  function undo() {
    const entry = answered.pop();
    unsaved++;
    bringBack(entry.card);
    inTurn(async () => {
      try {
        if (entry.saved) await post(settings.undo, { batch: entry.batch });
        byId("last").textContent = "Undone";
      } catch (error) {
        showTrouble(`Your earlier answer to this pair still stands. ${error.message}`);
      }
      unsaved--;
    });
  }

  deck.addEventListener("submit", async (event) => {
    event.preventDefault();
    const card = event.target.closest(".pair");
    const input = event.target.elements.text;
    const text = input.value;
    input.value = ""; // at once, so that an answer that follows does not send it again
    input.blur();
    unsaved++;
    try {
      const reply = await post(settings.comment, { pair: card.dataset.pair, text });
      card.querySelector(".comments").insertAdjacentHTML("beforeend", await reply.text());
    } catch (error) {
      input.value = text;
      showTrouble(`The comment was not saved. ${error.message}`);
    }
    unsaved--;
  });

  byId("review").addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.verdict) answer(button);
    else if (button?.id === "undo") undo();
  });

  document.addEventListener("keydown", (event) => {
    if (event.target.matches("input, textarea, select")) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    // A held key must not answer pairs that nobody has seen.
    if (event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
    const key = event.key.toLowerCase();
    if (key === "c") {
      event.preventDefault();
      deck.querySelector("input")?.focus();
    }
    document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.click();
  });

  document.addEventListener("visibilitychange", deal);
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

  refresh();
  deal();
})();
