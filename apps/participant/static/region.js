// Runs once in each region of the page. Gradio supplies element, props and trigger.
const region = element.querySelector(".region");
const find = (selector) => region.querySelector(selector);
const on = (type, handle) => region.addEventListener(type, handle);
const THUMB = 28;
const changed = new Set(); // the answers that the server is not known to have
let shownKey = null;
let timer = null;
let announced = null;

// The HTML is replaced whole. Gradio would patch it, and carry one form's ticks over into the next.
function draw(html) {
  const held = region.contains(document.activeElement) ? document.activeElement : null;
  const [typed, wasAsking] = [find("[data-keep]"), find(".answers")];
  const carried = find("[data-drafts]") ? unsaved() : {};
  region.innerHTML = html;
  showWhatApplies(region);
  if (typed) find(`#${typed.id}`)?.replaceWith(typed);
  // A phone's keyboard would hide the question, and the number to call.
  const box = document.querySelector("#composer textarea");
  if (!wasAsking && find(".answers") && !box?.value && matchMedia("(pointer: coarse)").matches) box?.blur();
  region.querySelector("h1")?.setAttribute("tabindex", "-1");
  changed.clear();
  clearTimeout(timer);
  const key = find("[data-key]")?.dataset.key;
  if (key === shownKey) putBack(region, carried);
  const focus = find("[data-focus]") ?? (key !== shownKey && shownKey ? find("h1") : null);
  if (held && !focus) (find(twinOf(held)) ?? document.querySelector("#page h1"))?.focus({ preventScroll: true });
  if (focus) {
    focus.focus({ preventScroll: true });
    // A question may be taller than the screen, and a check-in may be pinned over it.
    const isQuestion = focus.matches(".question");
    if (isQuestion) focus.style.scrollMarginTop = `${document.querySelector("#care:has(.pinned)")?.offsetHeight ?? 0}px`;
    focus.scrollIntoView({ block: isQuestion ? "start" : "center" });
  }
  shownKey = key;
  if (html) announce([...region.querySelectorAll("[data-announce]")]);
  const style = { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "2-digit" };
  for (const time of region.querySelectorAll("time")) {
    const told = new Date(time.dateTime).toLocaleString(time.lang, { ...style, timeZone: time.dataset.zone });
    time.textContent = told.replace(/ (?=[AP]M$)/, "\u00a0");
  }
  const opens = find(".feature time")?.dateTime;
  if (opens) timer = setTimeout(study.wake, Math.min(Math.max(new Date(opens) - Date.now(), 0) + 2000, 2 ** 30));
}

// A redraw must not drop the keyboard's place.
function twinOf(control) {
  const name = ["data-action", "data-opens", "href", "data-keep"].find((each) => control.hasAttribute(each));
  return name ? `${control.tagName}[${name}="${CSS.escape(control.getAttribute(name))}"]` : "h1";
}

// A screen reader is told of each message from staff once. What was there when the page opened is not news.
function announce(messages) {
  const news = messages.filter((message) => announced && !announced.has(message.dataset.announce));
  announced = new Set([...(announced ?? []), ...messages.map((message) => message.dataset.announce)]);
  for (const message of news) study.announce(message.content.textContent);
}

function unsaved() {
  return Object.fromEntries(answersIn(region).filter(([name]) => changed.has(name)));
}

// With maxlength, a browser would cut the end off a pasted answer without a word.
const isTooLong = (field) => Boolean(field) && [...field.value].length > Number(field.dataset.longest);

function noteSaved(sent) {
  for (const [name, value] of answersIn(region)) {
    if (sent[name] === value && !isTooLong(find(`[name="${CSS.escape(name)}"]`))) changed.delete(name);
  }
}

// A questionnaire sends only what is unsaved when its turn comes, so an old tab cannot write over newer answers.
function send(said) {
  const key = shownKey;
  if (find("[data-drafts]")) study.ask({ ...said, key, get answers() { return key === shownKey ? unsaved() : {}; } });
  else study.ask({ ...said, key, answers: Object.fromEntries(answersIn(region).filter(([name, value]) => value || changed.has(name))) });
}

function act(action) {
  clearTimeout(timer);
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  send({ action, zone });
}

const save = () => send({ action: "save" });

function noteChange(field, delay) {
  field.classList.remove("unset");
  field.removeAttribute("aria-valuetext");
  const question = field.closest(".question");
  if (question.querySelector(".problem") && question.classList.toggle("marked", isTooLong(field))) question.querySelector(".problem").textContent = field.dataset.tooLong;
  field.setCustomValidity(isTooLong(field) ? field.dataset.tooLong : "");
  keepApart(field);
  showWhatApplies(region);
  changed.add(field.name);
  clearTimeout(timer);
  if (find("[data-drafts]")) timer = setTimeout(save, delay);
}

on("click", (event) => {
  const button = event.target.closest("button[data-action]");
  if (button) act(button.dataset.action);
});
on("submit", (event) => {
  event.preventDefault();
  act(event.target.dataset.action);
});
// Free text waits longer, because it is screened for risk, and half a sentence can mean the opposite of the whole.
on("input", ({ target }) => target.name && noteChange(target, { radio: 0, checkbox: 0, textarea: 5000 }[target.type] ?? 250));
on("change", ({ target }) => target.type === "textarea" && noteChange(target, 0));

// A rating line has no mark until it is touched. A vertical scroll ends in pointercancel, and so places none.
let press = null;
function mark(event) {
  const { left, width } = press.line.getBoundingClientRect();
  const [min, max] = [Number(press.line.min), Number(press.line.max)];
  press.line.value = min + ((max - min) * (event.clientX - left - THUMB / 2)) / (width - THUMB);
  noteChange(press.line, event.type === "pointerup" ? 0 : 250);
}
on("pointerdown", (event) => {
  const track = event.target.closest(".track");
  press = track && event.button === 0 ? { line: track.querySelector("input"), x: event.clientX } : null;
  if (press) track.setPointerCapture(event.pointerId);
});
on("pointermove", (event) => {
  if (press && (press.dragging ||= Math.abs(event.clientX - press.x) > 16)) mark(event);
});
on("pointerup", (event) => {
  if (press) mark(event);
  press = null;
});
on("pointercancel", () => (press = null));
on("keydown", (event) => {
  if (event.target.type === "range" && [" ", "Enter"].includes(event.key)) {
    event.preventDefault();
    noteChange(event.target, 0);
  }
});

study.regions[region.dataset.name] = draw;
if (region.dataset.name === "page") Object.assign(study, { unsaved, noteSaved, putBack: (answers) => putBack(region, answers) });
if (region.dataset.name === "below") study.drawLog = () => trigger("input");
draw(props.value || "");
region.append(""); // a change that connection.js sees, even if this region is the last and is empty
