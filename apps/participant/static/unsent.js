// Gradio reloads the page when a lost connection comes back, which would drop whatever the server has not got. The tab
// holds that from leaving the page until it is next opened, and puts it back if the person is still at the same step.
(() => {
  const BOX = "#composer textarea";
  const find = (selector) => document.querySelector(selector);
  const step = () => find("#page [data-key]")?.dataset.key;
  const kept = JSON.parse(sessionStorage.getItem("unsent"));

  addEventListener("pagehide", () => {
    const cutOff = !navigator.onLine || find("#lost:not([hidden]), [data-refusal=not_saved]:not([hidden])");
    const fields = cutOff ? document.querySelectorAll("#page [name]:not([type=radio], [type=checkbox], .unset), #page [name]:checked") : [];
    const unsent = { step: step(), message: find(BOX)?.value, answers: [...fields].map(({ name, value }) => [name, value]) };
    if (unsent.message || unsent.answers.length) sessionStorage.setItem("unsent", JSON.stringify(unsent));
  });
  addEventListener("pageshow", () => sessionStorage.removeItem("unsent"));

  function enter(field, value) {
    if (field.type === "radio") field.checked = true;
    else field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function putBack(_, observer) {
    if (!step() || (step() === kept.step && find("#finish") && !(find(BOX) && find("#log [data-testid]")))) return;
    observer.disconnect();
    if (step() !== kept.step) return;
    const sent = [...document.querySelectorAll("#log [data-testid=user]")].at(-1)?.innerText.trim();
    if (kept.message && kept.message.trim() !== sent && find(BOX)) enter(find(BOX), kept.message);
    for (const [name, value] of kept.answers)
      for (const field of document.getElementsByName(name))
        if (field.type === "radio" ? field.value === value : value) enter(field, value);
  }

  if (kept) new MutationObserver(putBack).observe(document.documentElement, { childList: true, subtree: true });
})();
