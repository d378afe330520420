// A transcript, with a note box under any message.
export default function ({ data, parentElement, setStateValue }) {
  const pane = freshPane(parentElement, data.id);
  if (!pane) return;
  const save = saver(setStateValue);
  const severalDays = new Set(data.lines.map((line) => line.day)).size > 1;
  data.lines.forEach((line, index) => {
    const number = index + 1;
    if (severalDays && line.day !== data.lines[index - 1]?.day) add(pane, "h4", "day", `Day ${line.day}`);
    const message = add(pane, "div", `message ${line.role}`);
    const head = add(message, "div", "head", `${number} · ${line.role === "client" ? "Client" : "Counselor"}`);
    addMessage(message, line);
    const noteBox = () =>
      textBox(message, `Note on message ${number}`, data.notes[number], data.closed, (...note) => save(number, ...note));
    if (data.notes[number]) noteBox();
    if (data.closed) return;
    const button = add(head, "button", "", "Note");
    button.ariaLabel = `Add a note to message ${number}`;
    button.onclick = () => (message.querySelector("textarea") ?? noteBox()).focus();
  });
}
