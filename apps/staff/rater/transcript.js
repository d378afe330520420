// A transcript, with a note box under any message.
export default function ({ data, parentElement }) {
  const pane = freshPane(parentElement, data);
  if (!pane) return;
  const severalDays = new Set(data.lines.map((line) => line.day)).size > 1;
  data.lines.forEach((line, index) => {
    const number = index + 1;
    if (severalDays && line.day !== data.lines[index - 1]?.day) add(pane, "h4", "day", `Day ${line.day}`);
    const message = add(pane, "div", `message ${line.role}`);
    const head = add(message, "div", "head", `${number} · ${line.role === "client" ? "Client" : "Counselor"}`);
    addMessage(message, line);
    const box = textBox(message, `${data.id}#${number}`, `Note on message ${number}`, data.closed, (it) => (it.hidden = !it.value));
    if (data.closed) return;
    const button = add(head, "button", "", "Note");
    button.ariaLabel = `Add a note to message ${number}`;
    button.onclick = () => {
      box.hidden = false;
      box.focus();
    };
  });
}
