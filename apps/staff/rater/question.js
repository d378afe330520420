// A question has options, a number box, or both; with neither it is free text.
// `onChoose` is told each choice and the one that it replaces. Returns a way to read the choice and to make one.
function drawQuestion(pane, question, closed, onChoose = () => {}) {
  const set = add(pane, "fieldset", question.in_a_row ? "row" : "");
  set.disabled = closed;
  add(set, "legend", "", question.text);
  if (!question.options.length && !question.range) return textBox(set, question.name, question.text, closed);
  const row = add(set, "div", "answer");
  // A box of type "number" would follow the mouse wheel, and read 7,5 as 75.
  const box = question.range && add(row, "input", "note number");
  const group = Object.assign(add(row, "div", "options"), { role: "radiogroup", ariaLabel: question.text });
  const clear = Object.assign(add(row, "button", "quiet", "Clear"), { ariaLabel: `Clear the answer to ${question.text}` });
  const problem = addProblem(set);
  const meaning = add(set, "p", "quiet meaning");
  const explain = (value) => (meaning.textContent = question.options.find((each) => each.value === value)?.meaning ?? "");
  let given = null;
  const radios = question.options.map((option) => {
    const label = add(group, "label");
    const radio = Object.assign(add(label, "input"), { type: "radio", name: question.name });
    label.append(option.text);
    label.onmouseenter = () => explain(option.value);
    radio.onchange = () => {
      const before = given;
      choose(option.value);
      onChoose(option.value, before);
    };
    return radio;
  });

  function mark(value) {
    explain((given = value ?? null));
    radios.forEach((radio, index) => (radio.checked = question.options[index].value === given));
    clear.style.visibility = closed || given === null || given === "" ? "hidden" : "";
  }
  function show(value) {
    mark(value);
    if (box) box.value = radios.some((radio) => radio.checked) ? "" : (given ?? "");
  }
  function choose(value) {
    show(value);
    save(value);
  }
  const save = outbox.attach(question.name, { show, isTyped: () => Boolean(box?.value), problem });
  group.onmouseleave = () => explain(given);
  clear.onclick = () => {
    (box || radios[0]).focus();
    choose(null);
  };
  if (box) {
    const { min, max } = question.range;
    Object.assign(box, { ariaLabel: question.text, inputMode: min < 0 ? "text" : "decimal", placeholder: `${min} to ${max}`, maxLength: 30 });
    box.oninput = () => {
      mark(box.value);
      save(box.value, TYPING);
    };
  }
  return { given: () => given, choose };
}
