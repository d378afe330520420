// One episode. The server redraws its regions, and never touches the two boxes.
const DONE = { messaged: "Sent.", noted: "Saved." };
const TIME_TO_NOTICE = 1000;

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".case");
  const pane = (root.pane ??= new Pane(root));
  pane.send = () => setStateValue("requests", [...pane.requests]);
  pane.hear(data.outcomes);
  pane.draw(data.case);
  if (data.top !== (pane.top ??= data.top)) root.scrollIntoView();
  pane.top = data.top;
}

class Pane {
  requests = [];
  drawn = {};
  isAtTheEnd = true;

  constructor(root) {
    this.root = root;
    root.oninput = ({ target }) => sessionStorage.setItem(this.draftKey(target.name), target.value);
    root.onclick = ({ target }) => target.dataset.act && this.ask(target.dataset);
    // Turning the phone would otherwise leave the thread short of its end, and the next reply out of sight.
    const thread = this.find(".thread");
    const size = () => `${thread.clientWidth} ${thread.clientHeight}`;
    thread.onscroll = () => {
      if (size() === this.size) this.isAtTheEnd = thread.scrollHeight - thread.scrollTop - thread.clientHeight < 40;
    };
    new ResizeObserver(() => {
      this.size = size();
      if (this.isAtTheEnd) thread.scrollTop = thread.scrollHeight;
    }).observe(thread);
  }

  find = (selector) => this.root.querySelector(selector);
  // By person, so that a draft outlasts its episode. The tab forgets it when it is closed.
  draftKey = (box) => `draft/${this.shown.drafts}/${box}`;

  ask({ act, box }) {
    const { episode, total } = this.shown;
    if (this.requests.some((each) => each.episode === episode && (box ? each.box === box : each.act === act))) return;
    const text = box ? this.find(`[name=${box}]`).value : "";
    // The button that closes is far from the news, so it does not vouch for what came while the note was written.
    const seen = act === "closed" ? this.settled : total;
    this.requests.push({ id: `${Math.random()}`, episode, act, text, seen, box, draft: box && this.draftKey(box) });
    this.isAtTheEnd ||= act === "messaged";
    this.tell(box, "Saving…");
    this.send();
  }

  hear(outcomes) {
    const answered = this.requests.filter(({ id }) => typeof outcomes[id] === "string");
    for (const { id, episode, act, text, box, draft } of answered) {
      const refusal = outcomes[id];
      const kept = box && sessionStorage.getItem(draft);
      if (!refusal && kept?.startsWith(text)) {
        sessionStorage.setItem(draft, kept.slice(text.length).trimStart()); // they may have typed on
        this.fillBoxes();
      }
      if (episode === this.shown?.episode) this.tell(box, refusal || DONE[act] || "", refusal);
    }
    if (!answered.length) return;
    this.requests = this.requests.filter((each) => !answered.includes(each));
    this.send();
  }

  tell(box, words, isRefusal) {
    const place = this.find(`.outcome[data-for=${box ?? "tools"}]`);
    place.textContent = words;
    place.classList.toggle("refused", Boolean(isRefusal));
  }

  fillBoxes() {
    for (const box of this.shown ? this.root.querySelectorAll("textarea") : []) {
      if (this.shown.erased) sessionStorage.removeItem(this.draftKey(box.name));
      const draft = sessionStorage.getItem(this.draftKey(box.name)) ?? "";
      if (box.value !== draft) box.value = draft;
    }
  }

  draw(shown) {
    const before = this.shown;
    this.shown = shown;
    this.root.hidden = !shown;
    if (!shown) return;
    const isOther = before?.episode !== shown.episode;
    if (isOther || shown.erased) this.fillBoxes();
    if (isOther) for (const box of [undefined, "message", "note"]) this.tell(box, "");
    if (isOther || !shown.hasNews) this.settled = shown.total;
    for (const name of this.root.querySelectorAll(".person")) name.textContent = shown.person;
    this.root.classList.toggle("closed", shown.closed);
    this.root.classList.toggle("erased", shown.erased);
    const thread = this.find(".thread");
    const isChanged = isOther || shown.regions.thread !== this.drawn.thread;
    for (const [name, html] of Object.entries(shown.regions)) {
      if (html !== this.drawn[name]) this.find(`[data-region=${name}]`).innerHTML = this.drawn[name] = html;
    }
    this.isAtTheEnd ||= isOther;
    if (isChanged && this.isAtTheEnd) thread.scrollTop = thread.scrollHeight;
    if (isOther && before) this.root.scrollIntoView();
    // A finger that was already on its way down would otherwise acknowledge what has only just appeared.
    const button = this.find("[data-act=acknowledged]");
    if (button && !isOther && before.total !== shown.total) {
      button.disabled = true;
      setTimeout(() => (button.disabled = false), TIME_TO_NOTICE);
    }
  }
}
