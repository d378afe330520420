// Sends each change until the server has committed it, and keeps the page up to date with what stands. A page has one.
// What is not yet stored is kept by the tab, so it outlasts a reload and a new sign-in.
function makeOutbox(rater) {
  const [LOOK, RETRY, SILENCE, STORE] = [3000, 1000, 15_000, `unsaved/${rater}`];
  const unsaved = JSON.parse(sessionStorage.getItem(STORE)) ?? {}; // by task and then by name: {name, value, at}
  const [fields, panes, refusals] = [new Map(), new Set(), {}];
  let [page, form, timer, trouble, busy] = [null, null, null, "", false];
  let [ahead, latest] = [-Infinity, 0]; // how far the server's clock is ahead, and the time of the last change

  const changesTo = (task) => Object.values(unsaved[task] ?? {});
  const owed = () => Object.keys(unsaved).filter((task) => changesTo(task).length && !refusals[task]);
  // What is being typed, such as "7." or a last space, is not tidied under the typist's hands.
  function same(stored, shown) {
    const typed = String(shown ?? "").trim();
    return typeof stored === "number" ? typed !== "" && Number(typed) === stored : typed === (stored ?? "");
  }
  const lookIn = (delay) => (clearTimeout(timer), (timer = setTimeout(exchange, delay)));

  function post(task, changes, options) {
    const body = JSON.stringify({ rater, task, changes });
    const headers = { "Content-Type": "application/json" };
    return fetch(location.pathname.replace(/\/?$/, "/rating/answers"), { method: "POST", headers, body, ...options });
  }

  function keepAndTell() {
    sessionStorage.setItem(STORE, JSON.stringify(unsaved));
    if (!form) return;
    const refusal = changesTo(page.task).length && refusals[page.task];
    const isMarked = [...fields.values()].some((field) => field.problem.textContent);
    const bad = refusal ? `Not saved. ${refusal}` : owed().length ? trouble : isMarked && "An answer that is marked is not saved.";
    const text = bad || (owed().length ? "Saving…" : "Everything is saved.");
    if (form.status.textContent !== text) form.status.textContent = text;
    form.status.classList.toggle("problem", Boolean(bad));
  }

  // Words that were taken back leave the screen at once, however long the next page takes.
  function startAfresh() {
    for (const pane of panes) pane.replaceChildren();
    trouble = "";
    location.reload();
  }

  function draw({ answers, problems = {}, progress }) {
    for (const [name, field] of fields) {
      if (unsaved[page.task]?.[name]) continue;
      const keepsWords = name in problems && field.isTyped();
      if (!keepsWords && !same(answers[name], field.value)) {
        field.show(answers[name]);
        field.problem.textContent = "";
      }
      if (name in problems) field.problem.textContent = `Not saved. ${problems[name]}`;
      field.value = answers[name];
    }
    if (form && progress !== form.progress) form.redraw();
  }

  // One request at a time, so an answer never tells of a time before the last change that was sent.
  async function exchange() {
    if (busy) return;
    busy = true;
    const task = owed()[0] ?? page.task;
    const changes = changesTo(task);
    const response = await post(task, changes, { signal: AbortSignal.timeout(SILENCE) }).catch(() => null);
    const reply = response?.ok ? await response.json().catch(() => null) : null;
    if (response?.status === 401) return startAfresh();
    trouble = reply ? "" : "Not saved yet, since the server cannot be reached. Keep this page open, and it will keep trying.";
    if (reply) {
      refusals[task] = reply.refusal;
      ahead = Math.max(ahead, (reply.now ?? -Infinity) - Date.now());
      for (const sent of reply.refusal ? [] : changes) if (unsaved[task][sent.name] === sent) delete unsaved[task][sent.name];
      if (task === page.task && reply.edition === page.edition) draw(reply);
    }
    keepAndTell();
    if (reply && task === page.task && reply.edition !== page.edition) return startAfresh();
    busy = false;
    lookIn(owed().length || task !== page.task ? (reply ? 300 : RETRY) : LOOK);
  }

  addEventListener("pagehide", () => owed().forEach((task) => post(task, changesTo(task), { keepalive: true }).catch(() => {})));
  addEventListener("beforeunload", (event) => trouble && owed().length && event.preventDefault());
  for (const event of ["online", "focus"]) addEventListener(event, () => lookIn(0));

  return {
    rater,

    // At each drawing of a pane. `standing` is as the server's route gives it.
    open(pane, standing) {
      if (standing.task !== page?.task || standing.edition !== page.edition) {
        fields.clear();
        form = null;
        lookIn(0);
      }
      for (const each of panes) if (!each.isConnected) panes.delete(each);
      panes.add(pane);
      page = standing;
      ahead = Math.max(ahead, standing.now - Date.now());
    },

    // `redraw` asks for the count of answers, which is not ours to draw.
    report(status, progress, redraw) {
      form = { status, progress, redraw };
      keepAndTell();
    },

    // A field has `show(value)`, `isTyped()` and an element for its `problem`. Returns the way to change it.
    attach(name, field) {
      const task = page.task;
      fields.set(name, field);
      field.show((field.value = unsaved[task]?.[name] ? unsaved[task][name].value : page.answers[name]));
      return (value, delay = 0) => {
        latest = Math.max(latest + 1, Date.now() + ahead);
        (unsaved[task] ??= {})[name] = { name, value: value?.toWellFormed?.() ?? value, at: latest };
        [field.value, field.problem.textContent] = [value, ""];
        keepAndTell();
        lookIn(delay);
      };
    },
  };
}
