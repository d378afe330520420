// How the controls of a questionnaire behave together. It runs in each region, before region.js.
const isTick = (field) => ["radio", "checkbox"].includes(field.type);
const isGiven = (field) => (isTick(field) ? field.checked : !field.matches(".unset") && field.value !== "");

// By name. Several ticks are one answer.
function answersIn(root) {
  const given = {};
  for (const field of root.querySelectorAll("[name]")) {
    given[field.name] ??= [];
    if (isGiven(field)) given[field.name].push(field.value);
  }
  return Object.entries(given).map(([name, values]) => [name, values.join(";")]);
}

// Answers by name, as if they had just been given.
function putBack(root, answers) {
  for (const [name, value] of Object.entries(answers)) {
    const fields = [...root.querySelectorAll(`[name="${CSS.escape(name)}"]`)];
    for (const tick of fields.filter(isTick)) tick.checked = value.split(";").includes(tick.value);
    const typed = fields.find((field) => !isTick(field) && (value || field.type !== "range"));
    const entered = fields.find((field) => field.checked) ?? typed ?? fields.find(isTick);
    if (typed && entered === typed) typed.value = value;
    entered?.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

// "None of these" and "prefer not to answer" stand alone. Words that they replace come back if they are unticked.
function keepApart(field) {
  const others = [...field.closest(".question").querySelectorAll("[name]")].filter((other) => other !== field);
  const isAlone = field.matches("[data-alone]");
  for (const other of others) {
    if (isTick(other)) other.checked &&= !(isGiven(field) && (isAlone || other.matches("[data-alone]")));
    else if (isAlone && other.type === "range") {
      other.classList.add("unset");
      other.setAttribute("aria-valuetext", other.dataset.unset);
    } else if (isAlone) [other.value, other.setAside] = field.checked ? ["", other.value] : [other.setAside ?? "", ""];
  }
}

// The server tests the same, in conditions.py, and has the last word. A hidden item keeps its answer until Continue.
function showWhatApplies(root) {
  for (const question of root.querySelectorAll("[data-only-if]")) {
    const { item, answer, at_least: least, below } = JSON.parse(question.dataset.onlyIf);
    const fields = root.querySelectorAll(`[data-item="${item}"]:not([hidden]) [name]:not([data-declines])`);
    const typed = [...fields].filter(isGiven).map((field) => field.value.normalize("NFKC").trim());
    const meets = (value) => (answer.length ? answer.includes(value) : value >= (least ?? -Infinity) && value < (below ?? Infinity));
    question.hidden = !typed.filter(Boolean).map(Number).some(meets);
  }
  for (const heading of root.querySelectorAll("[data-drafts] > h2")) {
    let next = heading.nextElementSibling;
    while (next.hidden && next.matches(".question")) next = next.nextElementSibling;
    heading.hidden = !next.matches(".question");
  }
}
