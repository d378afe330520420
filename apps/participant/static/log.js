// Holds the conversation for Gradio's chat to draw, and announces each reply. A template, filled in by the server.
(() => {
  const WRITING = `<span class="writing" role="img" aria-label="{{ t('writing') }}"><i></i><i></i><i></i></span>`;
  const bubbles = [];
  let [reply, heard] = [null, null];

  study.bubbles = () =>
    [...bubbles, ...(reply ? [{ html: reply.length ? `<div class="message-text">${reply.join("")}</div>` : WRITING }] : [])].map(
      ({ role, html }) => ({ role: role === "client" ? "user" : "assistant", metadata: null, options: null, content: [{ type: "text", text: html }] }),
    );

  function spoken({ html }) {
    const innerHTML = html.replace(/<(br|\/p|\/h3|\/t[dh]|\/span)>/g, "$&\n");
    return Object.assign(document.createElement("template"), { innerHTML }).content.textContent.trim();
  }
  const replies = () => bubbles.filter(({ role }) => role === "counselor");
  study.lastReply = () => replies().slice(-1).map(spoken)[0];

  // To a screen reader, unless the page will say the `words` itself.
  study.announce = (textContent, words = textContent) => {
    if (!document.dispatchEvent(new CustomEvent("study-news", { detail: words, cancelable: true }))) return;
    const line = Object.assign(document.createElement("p"), { textContent });
    document.querySelector("#announcer").append(line);
    setTimeout(() => line.remove(), 30_000);
  };

  // A screen reader is told of each reply once, when it is whole. What was there when the page opened is not news.
  function announce() {
    for (const text of replies().slice(-3).filter(({ at }) => heard && !heard.has(at)).map(spoken)) {
      study.announce(`${ {{- t("counselor_said") | tojson -}} } ${text}`, text);
    }
    heard = new Set([...(heard ?? []), ...replies().map(({ at }) => at)]);
  }

  document.addEventListener("study-update", ({ detail: update }) => {
    if (update.log) {
      bubbles.splice(update.log[0], Infinity, ...update.log[1]);
      announce();
    }
    if ("reply" in update) reply = update.reply && [...(reply ?? []).slice(0, update.reply[0]), ...update.reply[1]];
    if (update.log || "reply" in update) study.drawLog();
  });
})();
