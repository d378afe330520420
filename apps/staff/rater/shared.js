// Put, with outbox.js and question.js, in front of each pane's own script.
const TYPING = 700;

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

// The server draws a counselor's words as the participant saw them, and escapes all else in them.
function addMessage(parent, { text, html }) {
  if (html) add(parent, "div").innerHTML = html;
  else add(parent, "p", "", text);
}

// A pane is drawn once for each transcript, so that saving never moves the reader's place. Null if it is up to date.
function freshPane(parentElement, { id, standing }) {
  const pane = parentElement.querySelector(".pane");
  if (window.outbox?.rater !== standing.rater) window.outbox = makeOutbox(standing.rater);
  outbox.open(pane, standing);
  if (pane.dataset.id === `${id}/${standing.edition}`) return null;
  pane.dataset.id = `${id}/${standing.edition}`;
  pane.replaceChildren();
  pane.scrollTop = 0;
  return pane;
}

// The line under a form that says whether all of it is stored.
function showStatus({ data, parentElement, setTriggerValue }) {
  const pane = parentElement.querySelector(".pane");
  const status = pane.querySelector(".status") ?? Object.assign(add(pane, "p", "status"), { role: "status" });
  outbox.report(status, data.standing.progress, () => setTriggerValue("stored", Date.now()));
}

const addProblem = (parent) => Object.assign(add(parent, "p", "problem"), { ariaLive: "polite" });

// `onShow` is told when words come from the server.
function textBox(parent, name, label, closed, onShow = () => {}) {
  const box = add(parent, "textarea", "note");
  Object.assign(box, { rows: 2, maxLength: 5000, readOnly: closed, ariaLabel: label, placeholder: "It is saved as you type." });
  const show = (text) => ((box.value = text ?? ""), onShow(box));
  const save = outbox.attach(name, { show, isTyped: () => true, problem: addProblem(parent) });
  box.oninput = () => save(box.value, TYPING);
  return box;
}
