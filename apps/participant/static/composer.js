// A message stays in the box until the server has stored it. It has an id, so sending it again cannot store it twice.
(() => {
  const find = (selector) => document.querySelector(selector);
  const box = () => find("#composer textarea");
  let kept = JSON.parse(sessionStorage.getItem("unsent"));
  let sent = kept?.sent; // its id and text, whether the server has yet to answer for it, and whether it was edited since
  let [wanted, sending, composing] = ["", false, null];
  let hasSpeech = kept?.hasSpeech; // whether any of the words in the box were spoken

  // Unlike crypto.randomUUID, this is there on plain http too.
  const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  study.unanswered = () => (sent?.unanswered ? sent.id : undefined);

  // Gradio calls `send` a moment after the press, by when the next message may have been begun.
  let pressed = "";
  const notePress = ({ target }) => target.closest?.("#composer") && (pressed = box().value);
  document.addEventListener("click", notePress, true);
  document.addEventListener("keypress", (event) => event.key === "Enter" && notePress(event), true);

  study.send = async (inputMode = hasSpeech ? "dictated" : "typed") => {
    [wanted, pressed] = [pressed || wanted, ""];
    if (sending) return;
    for (sending = true; wanted.trim(); ) {
      if (sent?.unanswered && sent.text !== wanted) {
        await study.ask({ action: "refresh" }); // a part of it may be stored already
        if (sent?.unanswered) break;
      } else {
        sent = { id: sent?.text === wanted ? sent.id : newId(), text: wanted, unanswered: true };
        wanted = "";
        await study.ask({ action: "send", text: sent.text, message_id: sent.id, input_mode: inputMode });
      }
    }
    [wanted, sending] = ["", false];
  };

  function enter(field, value) {
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  study.addSpoken = (text) => {
    enter(box(), `${box().value.trimEnd()} ${text}`.trimStart());
    hasSpeech = true;
  };
  study.sendSpoken = () => {
    pressed = box().value;
    return study.send("hands_free");
  };
  study.dropUnsent = () => enter(box(), "");

  // Only the stored words leave the box, and not while a Chinese word is half typed, which that would break off.
  async function clear({ text, edited }) {
    const without = (typed) => (edited && typed !== text ? typed : typed.replace(text, "").trimStart());
    [wanted, pressed] = [wanted, pressed].map(without);
    if (kept?.message) kept.message = without(kept.message);
    if (composing) await composing;
    enter(box(), without(box().value));
  }
  document.addEventListener("compositionstart", () => {
    composing = new Promise((resolve) => document.addEventListener("compositionend", resolve, { once: true }));
  });
  document.addEventListener("compositionend", () => (composing = null));
  document.addEventListener("input", ({ target }) => {
    if (target === box() && !target.value.trim()) hasSpeech = false;
    if (sent && !kept && target === box()) sent.edited ||= !target.value.includes(sent.text);
  });

  // The tab holds what the server has not got from leaving the page until it is next opened at the same step.
  function keep() {
    forget();
    const cutOff = !navigator.onLine || find("[data-refusal]:not([hidden])");
    const answers = (cutOff || find("#page [data-drafts]")) && study.key() ? Object.entries(study.unsaved()) : [];
    const unsent = kept ?? { step: study.key(), message: box()?.value, answers };
    if (unsent.message || unsent.answers.length) sessionStorage.setItem("unsent", JSON.stringify({ ...unsent, sent, hasSpeech }));
  }
  const forget = () => sessionStorage.removeItem("unsent");
  addEventListener("pagehide", keep);
  addEventListener("pageshow", forget);
  // A phone may discard a tab that is out of sight, with no pagehide.
  document.addEventListener("visibilitychange", () => (document.hidden ? keep() : forget()));

  // A form may have been reworded meanwhile, which only the server can tell.
  function putBack({ step, message, answers }) {
    if (step === study.key()) {
      if (message) enter(box(), message);
      study.putBack(Object.fromEntries(answers));
    } else if (answers.length) {
      study.ask({ action: "save", key: step, answers: Object.fromEntries(answers) });
      study.ask({ action: "refresh" });
    }
  }

  document.addEventListener("study-update", ({ detail: update }) => {
    if ("stored" in update && sent) {
      sent.unanswered = false;
      if (update.stored) {
        const stored = sent;
        sent = null;
        clear(stored);
      }
    }
    if (kept && study.key()) {
      putBack(kept);
      kept = null;
    }
  });
})();
