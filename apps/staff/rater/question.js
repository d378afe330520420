// A question has options, a number box, or both; with neither it is free text. Returns its fieldset.
function drawQuestion(pane, question, closed, save) {
  const set = add(pane, "fieldset", question.in_a_row ? "row" : "");
  set.disabled = closed;
  add(set, "legend", "", question.text);
  if (!question.options.length && !question.range) {
    textBox(set, question.text, question.given, closed, (...text) => save(question.name, ...text));
    return set;
  }
  const box = question.range && Object.assign(add(set, "input", "note number"), { type: "number", ...question.range });
  const group = Object.assign(add(set, "div", "options"), { role: "radiogroup", ariaLabel: question.text });
  const meaning = add(set, "p", "quiet meaning");
  const explain = (value) => (meaning.textContent = question.options.find((each) => each.value === value)?.meaning ?? "");
  for (const option of question.options) {
    const label = add(group, "label");
    const radio = Object.assign(add(label, "input"), { type: "radio", name: question.name });
    radio.checked = option.value === question.given;
    label.append(option.text);
    label.onmouseenter = () => explain(option.value);
    radio.onchange = () => {
      if (box) box.value = "";
      explain((question.given = option.value));
      save(question.name, option.value);
    };
  }
  group.onmouseleave = () => explain(question.given);
  explain(question.given);
  if (!box) return set;
  Object.assign(box, { ariaLabel: question.text, value: group.querySelector(":checked") ? "" : (question.given ?? "") });
  box.oninput = () => {
    group.querySelectorAll("input").forEach((radio) => (radio.checked = false));
    if (box.checkValidity()) save(question.name, box.value, 700);
  };
  box.onchange = () => box.reportValidity();
  return set;
}
