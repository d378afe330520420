// A transcript with a note box under any message. It is drawn once, so that saving never moves the reader's place.
export default function ({ data, parentElement, setStateValue }) {
  const pane = parentElement.querySelector(".pane");
  if (pane.dataset.id === data.id) return;
  pane.dataset.id = data.id;
  const changed = {};
  let timer = null;

  function add(parent, tag, className, text = "") {
    return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
  }

  // Every note changed on this page is sent each time, so none is lost if two saves run together.
  function save() {
    clearTimeout(timer);
    setStateValue("notes", { ...changed });
  }

  function noteBox(message, number) {
    const box = add(message, "textarea", "note");
    Object.assign(box, { value: data.notes[number] ?? "", rows: 2, maxLength: 10000, readOnly: data.closed });
    Object.assign(box, { placeholder: "Your note. It is saved as you type.", ariaLabel: `Note on message ${number}` });
    box.oninput = () => {
      changed[number] = box.value;
      clearTimeout(timer);
      timer = setTimeout(save, 700);
    };
    box.onchange = save;
    return box;
  }

  pane.replaceChildren();
  pane.scrollTop = 0;
  const severalDays = new Set(data.lines.map((line) => line.day)).size > 1;
  data.lines.forEach((line, index) => {
    const number = index + 1;
    if (severalDays && line.day !== data.lines[index - 1]?.day) add(pane, "h4", "day", `Day ${line.day}`);
    const message = add(pane, "div", `message ${line.role}`);
    const head = add(message, "div", "head", `${number} · ${line.role === "client" ? "Client" : "Counselor"}`);
    add(message, "p", "", line.text);
    if (data.notes[number]) noteBox(message, number);
    if (data.closed) return;
    const button = add(head, "button", "", "Note");
    button.ariaLabel = `Add a note to message ${number}`;
    button.onclick = () => (message.querySelector("textarea") ?? noteBox(message, number)).focus();
  });
}
