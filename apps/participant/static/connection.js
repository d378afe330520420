// Tells the server what the participant did, and hands each update that streams back to the page's other scripts.
const study = { regions: {} };
(() => {
  const [SILENCE, RETRY, LOOK] = [30_000, 3000, 4000];
  const find = (selector) => document.querySelector(selector);
  let shown = {};
  let queue = Promise.resolve();
  let [queued, pressed, last, stream, retry] = [0, 0, null, null, null];

  study.key = () => find("#page [data-key]")?.dataset.key;

  function tell(why) {
    for (const notice of document.querySelectorAll("[data-refusal]")) notice.hidden = notice.dataset.refusal !== why;
  }
  document.addEventListener("input", () => find("[data-refusal=too_long]")?.toggleAttribute("hidden", true));

  function post(said, signal, keepalive = false) {
    const body = JSON.stringify({ key: study.key(), shown, ...said });
    return fetch("../study/step", { method: "POST", headers: { "Content-Type": "application/json" }, body, signal, keepalive });
  }

  function draw(update) {
    shown = update.shown ?? shown;
    if (update.regions?.page) find("#loading")?.remove();
    for (const [name, html] of Object.entries(update.regions ?? {})) study.regions[name](html);
    document.dispatchEvent(new CustomEvent("study-update", { detail: update }));
  }

  async function* updates(response) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let part, rest = ""; !(part = await reader.read()).done; ) {
      const events = (rest + part.value).split("\n\n");
      rest = events.pop();
      for (const event of events) yield JSON.parse(event.slice("data: ".length));
    }
  }

  // Each request takes over from the one before. A stream that falls silent may be dead, and is opened afresh.
  async function exchange({ ...said }, onAnswer) {
    stream?.abort();
    clearTimeout(retry);
    const own = (stream = new AbortController());
    let [trouble, answered, silence] = [null, false, setTimeout(() => own.abort(), SILENCE)];
    try {
      const response = await post(said.action === "refresh" ? { ...said, message_id: study.unanswered() } : said, own.signal);
      if (response.status === 401) location.reload(); // the link was revoked, and the page will say so
      else if (!response.ok) trouble = { 413: "too_long", 502: "lost", 504: "lost" }[response.status] ?? "not_saved";
      else
        for await (const update of updates(response)) {
          if (stream !== own) break;
          clearTimeout(silence);
          silence = setTimeout(() => own.abort(), SILENCE);
          // A message that never arrived is still to be sent, so the notice that says so stays.
          if (!answered && !(update.stored === false && said.action === "refresh")) tell(null);
          if (update.failed) trouble = "not_saved";
          answered = true;
          if (update.saved) study.noteSaved(said.answers);
          draw(update);
          onAnswer?.();
        }
    } catch {
      if (!(answered && own.signal.aborted)) trouble = "lost";
    }
    clearTimeout(silence);
    onAnswer?.();
    if (stream !== own) return;
    stream = null;
    if (trouble) tell(trouble);
    const cutShort = !study.key() || find("[data-waiting]") || (answered && trouble);
    if (trouble === "lost" || cutShort) retry = setTimeout(catchUp, own.signal.aborted ? 0 : RETRY, cutShort);
  }

  // What the participant does reaches the server in order. The promise is kept at its first answer, or its failure.
  study.ask = (said) => {
    const isPress = said.action !== "save";
    // A save takes all that is unsaved when its turn comes. One for each tick would hold up Continue on a slow connection.
    if (!isPress && queued > 1 && last.action === "save" && last.key === said.key) return queue;
    last = said;
    const count = (step) => {
      queued += step;
      if (isPress) find("#sending").hidden = !(pressed += step);
    };
    count(1);
    return (queue = queue.then(() => new Promise((resolve) => exchange(said, resolve))).then(() => count(-1)));
  };

  // A form is saved and not drawn again, since it may hold answers that the server has not got.
  function catchUp(whole) {
    if (queued) return;
    exchange(whole || find("#page time, .status") ? { action: "refresh" } : { action: "save", answers: study.unsaved() });
  }

  // The last words of a form go with a page that is closed.
  addEventListener("pagehide", () => {
    const answers = find("#page [data-drafts]") ? study.unsaved() : {};
    if (Object.keys(answers).length) post({ action: "save", answers }, null, true).catch(() => {});
  });

  // A phone that slept, or lost its connection, catches up by itself.
  study.wake = () => !document.hidden && find("#page time, .status") && catchUp();
  document.addEventListener("visibilitychange", study.wake);
  window.addEventListener("online", study.wake);
  // Gradio never asks again for a script of its own that did not arrive.
  const isLaidOut = () => ["care", "page", "below"].every((name) => study.regions[name]) && find("#composer textarea") && find("#log [role=log]");
  window.addEventListener("online", () => isLaidOut() || location.reload());

  // While a clinician may be writing to this person or pausing their study, ask now and then whether they have.
  setInterval(async () => {
    const [version, before] = [find("[data-watch]")?.dataset.watch, shown];
    if (!version || document.hidden || !navigator.onLine) return;
    const response = await post({ action: "look", version }, AbortSignal.timeout(SILENCE)).catch(() => null);
    const update = response?.ok ? await response.json().catch(() => ({})) : {};
    if (update.behind || response?.status === 401) catchUp(true);
    else if (shown === before && !stream) draw(update);
  }, LOOK);

  new MutationObserver((_, observer) => {
    if (!isLaidOut()) return;
    observer.disconnect();
    catchUp(true);
  }).observe(document.documentElement, { childList: true, subtree: true });
})();
