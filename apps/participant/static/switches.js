// The sheet of settings shows what the server holds, and saves each change. A template, filled in by the server.
(() => {
  const SAVED = {{ t("switches_saved") | tojson }};
  const FAILED = {{ t("switches_failed") | tojson }};
  const all = (selector) => document.querySelectorAll(`#switches ${selector}`);
  let queue = Promise.resolve();
  let [waiting, failed, off] = [0, false, null];

  // In order, and drawn only after the last, so that quick ticks are neither swapped nor undone.
  function exchange(request) {
    if (!waiting++) failed = false;
    all("[role=status]")[0].textContent = "";
    queue = queue.then(async () => {
      const answer = await fetch("../study/switches", { ...request, signal: AbortSignal.timeout(15_000) })
        .then((response) => (response.ok ? response.json() : null))
        .catch(() => null);
      failed ||= !answer;
      off = answer ?? off;
      if (--waiting) return;
      for (const box of all("input")) box.checked = Boolean(off) && !off.includes(box.value);
      for (const group of all("fieldset")) group.disabled = !off;
      Object.assign(all("[role=status]")[0], { textContent: failed ? FAILED : SAVED, className: failed ? "notice" : "quiet centered" });
    });
  }

  document.addEventListener("click", ({ target }) => target.closest("[data-opens=switches]") && exchange());
  document.addEventListener("change", ({ target }) => {
    if (!target.closest("#switches")) return;
    exchange({ method: "POST", keepalive: true, body: new URLSearchParams({ key: target.value, on: target.checked }) });
  });
})();
