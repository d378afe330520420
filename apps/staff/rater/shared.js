// Put, with question.js, in front of each pane's own script.
function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

// The server draws a counselor's words as the participant saw them, and escapes all else in them.
function addMessage(parent, { text, html }) {
  if (html) add(parent, "div").innerHTML = html;
  else add(parent, "p", "", text);
}

// A pane is drawn once for each transcript, so that saving never moves the reader's place. Null if it is up to date.
function freshPane(parentElement, id) {
  const pane = parentElement.querySelector(".pane");
  if (pane.dataset.id === id) return null;
  pane.dataset.id = id;
  pane.replaceChildren();
  pane.scrollTop = 0;
  return pane;
}

// Everything changed on this page is sent each time, so nothing is lost if two saves run together.
function saver(setStateValue) {
  const changed = {};
  let timer = null;
  return (name, value, delay = 0) => {
    changed[name] = value;
    clearTimeout(timer);
    timer = setTimeout(() => setStateValue("changed", { ...changed }), delay);
  };
}

function textBox(parent, label, value, closed, save) {
  const box = add(parent, "textarea", "note");
  Object.assign(box, { value: value ?? "", rows: 2, maxLength: 5000, readOnly: closed, ariaLabel: label });
  box.placeholder = "It is saved as you type.";
  box.oninput = () => save(box.value, 700);
  box.onchange = () => save(box.value, 0);
  return box;
}
