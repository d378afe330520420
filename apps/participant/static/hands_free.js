// Hands-free mode: it speaks, listens until a pause, and goes on. It never listens while it speaks, and so cannot hear
// itself. It works the page as a finger would, so all that is said takes a typed message's path. A template.
(() => {
  // In seconds.
  const PAUSE = {{ protocol.voice.pause_seconds | tojson }};
  const [ECHO, FIRST_SILENCE, SILENCE, LONGEST_TURN, RETRY] = [0.4, 25, 60, 300, 4];
  const [MOST_FAILURES, MOST_SENDS, MOST_DEAF_LOOKS, LONGEST_SAID_BACK] = [3, 15, 150, 300];
  const COMMANDS = ["repeat", "finish", "pause", "leave", "wait", "heard", "lines", "commands"];
  const find = (selector) => document.querySelector(selector);
  const t = (name, words = "") => study.voiceText[`voice_${name}`].replace("{words}", () => words);

  // What the page shows.
  const unsent = () => find("#composer textarea").value.trim();
  const isWaiting = () => Boolean(find("#below [data-waiting]"));
  const isOwed = () => Boolean(find("#below [data-action=refresh]"));
  const isOver = () => !find("#finish") && !isWaiting() && !isOwed();
  const checkIn = () => find("#below .answers [name=question]")?.value;
  const isCutOff = () => Boolean(find("[data-refusal]:not([hidden])"));
  const textsOf = (selector) =>
    [...document.querySelectorAll(selector)].map((element) => {
      const copy = element.cloneNode(true);
      for (const button of copy.querySelectorAll("button")) button.remove();
      for (const part of copy.querySelectorAll("dt, span")) part.append(" ");
      return copy.textContent.replace(/\s+/g, " ").trim();
    });
  const notices = () => textsOf(isWaiting() ? "#care .offer" : "#care .offer, #below .notice");
  let ownLines = null; // fetched at the start, since they are needed most when the server is out of reach
  const help = () => [t("lines"), ...(ownLines ?? textsOf("#help .lines div"))];
  const answers = () => (checkIn() ? [t("answers", textsOf("#below .answers button").join(t("or")))] : []);

  class Halt extends Error {}
  // A run lasts from a touch until a pause. A message is `news` until all of it has been said.
  let [run, news, lastNews, lastSent, pause, isNew, wakesForNews] = [null, [], [], "", PAUSE, true, false];

  function show(state, detail = "") {
    const write = (selector, text) => find(selector).textContent === text || (find(selector).textContent = text);
    find("#hands-free").dataset.state = state;
    write("#hands-free strong", t(`state_${state}`));
    write("#hands-free-detail", detail);
    write("#hands-free-pause", t(state === "paused" ? "resume" : "pause"));
  }

  class Run {
    isHalted = false;
    told = new Set();
    question = null; // one that waits for yes or no
    silences = 0;
    failures = 0;
    owed = 0;

    async until(isDone) {
      for (;;) {
        if (this.isHalted) throw new Halt();
        if (isDone()) return;
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
    }

    sleep(seconds) {
      const end = performance.now() + seconds * 1000;
      return this.until(() => performance.now() >= end);
    }

    // A sentence at a time, since some voices fall silent in a long text, and some never say that they have ended.
    async say(...texts) {
      for (const sentence of texts.flatMap((text) => text.split(/(?<=[.!?])\s+|(?<=[。！？])|\n/)).filter((each) => each.trim())) {
        await this.sleep(0);
        show("speaking", sentence);
        const [utterance, began] = [study.say(sentence), performance.now()];
        let end = null;
        if (!utterance) throw new Error("no_voice");
        utterance.onend = utterance.onerror = (event) => (end = event.type);
        const seconds = () => (performance.now() - began) / 1000;
        const isSilent = () => seconds() > 2 && !speechSynthesis.speaking && !speechSynthesis.pending;
        await this.until(() => end || isSilent() || seconds() > 15 + sentence.length / 2);
        if (end === "error") throw new Error("cannot_speak");
        if (!end) study.hush();
      }
    }

    tone(frequency) {
      const { context } = this.microphone;
      const oscillator = new OscillatorNode(context, { frequency });
      oscillator.connect(new GainNode(context, { gain: 0.15 })).connect(context.destination);
      oscillator.start();
      oscillator.stop(context.currentTime + 0.08);
    }

    get hasNews() {
      return news.length > 0 || notices().some((notice) => !this.told.has(notice));
    }

    async converse(opening) {
      this.microphone = await opening;
      await this.sleep(0);
      this.microphone.track.onended = () => halt(t("no_microphone"));
      this.wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
      if (isNew) await this.say(t("welcome"));
      isNew = false;
      if (!news.length && !isOver() && !isWaiting()) news.push(...lastNews);
      for (;;) {
        await this.sleep(0);
        await this.sayNews();
        if (news.length) continue;
        if (isOver()) return this.end();
        if (!find("#finish")) await this.awaitGoodbye();
        else {
          if (unsent() && !this.question) await this.offerUnsent();
          await this.takeTurn(await this.listen());
        }
      }
    }

    async sayNews() {
      if (!this.hasNews) return;
      if (news.length) [lastNews, this.question, this.silences] = [[], null, 0];
      while (news.length) {
        await this.say(news[0]);
        lastNews.push(news.shift());
      }
      const fresh = notices().filter((notice) => !this.told.has(notice));
      this.told = new Set(notices());
      await this.say(...fresh, ...(isWaiting() ? [] : answers()));
    }

    async askAgain() {
      if (++this.owed > MOST_FAILURES) return this.giveUp();
      await study.ask({ action: "refresh" });
    }

    async awaitGoodbye() {
      show("thinking");
      await this.until(() => !isWaiting());
      if (!isOwed()) return;
      await this.sleep(RETRY);
      await this.askAgain();
    }

    // Until they have spoken and paused, or else until there is something to say. It listens while a reply is being
    // written too, in case they had not finished.
    async listen() {
      await this.sleep(ECHO / 2);
      this.tone(isWaiting() ? 440 : 880);
      await this.sleep(ECHO / 2);
      const listener = new study.Listener(this.microphone);
      const text = () => listener.texts.join(" ");
      const patience = this.silences ? SILENCE : FIRST_SILENCE;
      let [since, ending] = [0, null]; // since it became their turn
      let [deafLooks, heardFor] = [0, 0];
      const endingNow = () => {
        // A call can take the microphone. Looks are counted, and not time, which passes for a frozen page too.
        [deafLooks, heardFor] = [listener.seconds === heardFor ? deafLooks + 1 : 0, listener.seconds];
        if (deafLooks > MOST_DEAF_LOOKS) throw new Error("no_microphone");
        if (listener.texts.length || listener.hasFailed) {
          show(listener.pending && !listener.isHearing ? "writing" : "listening", text());
          if (listener.seconds - since > LONGEST_TURN) return "endless";
          return listener.wordlessFor > pause * (study.trailsOff(text()) ? 2.5 : 1) && "spoke";
        }
        if (isWaiting()) since = listener.seconds;
        if (isWaiting() && !listener.isHearing) show("thinking", lastSent);
        else show(listener.pending && !listener.isHearing ? "writing" : "listening", t(this.question ? "yes_or_no" : "hint"));
        if (listener.isBusy && listener.noises < 2) return null;
        if (this.hasNews || !find("#finish")) return "news";
        if (isOwed() && listener.wordlessFor - since > RETRY) return "owed";
        return listener.wordlessFor - since > patience && "silence";
      };
      try {
        await this.until(() => (ending = endingNow()));
        await listener.stop();
        await this.sleep(0);
      } catch (error) {
        listener.stop().then(() => text() && study.addSpoken(text()));
        throw error;
      }
      if (listener.hasFailed) ending = "failed";
      else if (text() && ending !== "endless") ending = "spoke";
      return { text: text(), ending, isNoisy: listener.noises > 1 };
    }

    async takeTurn({ text, ending, isNoisy }) {
      if (ending === "news") return;
      if (ending === "owed") return this.askAgain();
      if (ending === "silence") return this.mindSilence(isNoisy);
      this.silences = 0;
      if (ending === "spoke") {
        this.failures = 0;
        return this.obey(text);
      }
      if (text) study.addSpoken(text);
      this.question = null;
      if (!find("#finish")) return this.say(t("not_written"));
      if (checkIn() && unsent()) await this.send(); // there, whatever was heard is screened at once
      if (ending === "failed" && ++this.failures >= MOST_FAILURES) return this.giveUp(t("not_written"));
      await this.say(...(ending === "failed" ? [t("not_written"), t("say_again")] : [t("endless")]), ...(checkIn() ? help() : []));
    }

    async mindSilence(isNoisy) {
      if (!this.silences++) return this.say(t(isNoisy ? "noisy" : "still_here"), ...(this.question?.words ?? answers()));
      await this.say(...(checkIn() ? help() : []));
      halt(t("paused_silence"));
      wakesForNews = true; // a clinician may write to someone who has gone quiet
    }

    async giveUp(...why) {
      await this.say(...why, ...help());
      halt(t("paused_trouble"));
    }

    // All that is not a command is a message, at a question of yes or no too.
    async obey(text) {
      const { question } = this;
      const button = study.answerIn(text);
      const command = study.commandIn(text, question ? ["yes", "no", ...COMMANDS] : COMMANDS);
      if (command === "repeat") return this.say(...(question?.words ?? [...lastNews, ...answers()]));
      if (button || command !== "wait") this.question = null; // time to think is time to answer it
      if (button) return this.answer(button);
      switch (command) {
        case "yes":
          return question.yes();
        case "no":
          question.no?.();
          return this.say(t("carry_on"), ...answers());
        case "finish":
          return this.confirm([t("heard", text), ...textsOf("#finish :is(h2, p)")], () => this.act({ action: "finish" }));
        case "pause":
          return halt(t("paused"));
        case "leave":
          await this.say(t("off"));
          return leave();
        case "wait":
          [pause, this.silences] = [2 * PAUSE, 1];
          return this.say(t("take_your_time"));
        case "heard":
          return this.say(lastSent ? t("heard", lastSent) : t("heard_nothing"));
        case "lines":
          return this.say(...help());
        case "commands":
          return this.say(t("commands"), ...answers());
      }
      study.addSpoken(text);
      return this.send();
    }

    confirm(words, yes, no) {
      this.question = { words: [...words, t("yes_or_no")], yes, no };
      return this.say(...this.question.words);
    }

    // Whisper can drop a "not", so only "safe" is said back and waits for a yes. The others call for help at once.
    async answer(button) {
      const [{ action }, label, question] = [button.dataset, button.textContent, checkIn()];
      const press = () => this.act({ action, answers: { question }, input_mode: "hands_free" }, label);
      if (action === "safe") return this.confirm([t("heard", label), t("is_that_right")], press);
      await press();
      await this.say(t("heard", label));
    }

    offerUnsent() {
      const words = unsent().length > LONGEST_SAID_BACK ? `${unsent().slice(0, LONGEST_SAID_BACK)}…` : unsent();
      return this.confirm([t("unsent", words), t("send_it")], () => this.send(), study.dropUnsent);
    }

    send() {
      lastSent = unsent();
      return this.deliver(() => unsent() && study.sendSpoken(), () => !unsent());
    }

    act(said, words = "") {
      lastSent = words || lastSent;
      return this.deliver(() => study.ask(said), () => !isCutOff());
    }

    // The server stores each only once. It takes no ordinary message while a reply is being written.
    async deliver(attempt, isDone) {
      this.owed = 0;
      for (let tries = 0, drops = 0; tries < MOST_SENDS; tries++) {
        show("thinking", lastSent);
        await attempt();
        await this.sleep(0.2);
        if (isDone() || !find("#finish")) return;
        if (isCutOff()) {
          if (++drops === 2) await this.say(t("not_sent"), ...help());
          show("offline", lastSent);
          await this.sleep(RETRY);
        } else if (isWaiting()) await this.until(() => !isWaiting() || isCutOff());
        else return this.told.clear(); // it was refused, and a notice says why
      }
      halt(t("paused_trouble"));
    }

    // Questionnaires are not read out. Any other page is, since it may say when to come back, or whom to call.
    async end() {
      if (find("#below [data-action=leave]")) {
        await this.say(...textsOf("#below p"));
        await study.ask({ action: "leave" });
      }
      const page = find("#page form") ? [t("questions")] : textsOf("#page .card > :is(h1, h2, p):not(.link), #page .lines div");
      await this.say(...textsOf("#care :is(.check-in, .from-staff) p"), ...page, t("off"));
      leave();
    }

    close() {
      this.isHalted = true;
      this.microphone?.close();
      this.wakeLock?.release();
      study.hush();
    }
  }

  // A pause closes the microphone, so it takes a touch to go on.
  function halt(why) {
    if (!run) return;
    run.close();
    run = null;
    show("paused", why);
    study.say(why);
  }

  function leave(why) {
    run?.close();
    [run, news, wakesForNews] = [null, [], false];
    find("#hands-free").hidden = true;
    study.tellOfVoice(why);
    find(find("#finish") ? ".tools [data-hands-free]" : "#page h1")?.focus();
  }

  // A phone allows sound only during a touch, so both the voice and the microphone are started before anything is awaited.
  async function resume(before) {
    const own = (run = new Run());
    wakesForNews = false;
    study.hush();
    study.say("");
    show("thinking");
    const opening = study.openMicrophone();
    try {
      await own.converse(Promise.all([opening, before]).then(([microphone]) => microphone));
    } catch (error) {
      const why = study.microphoneFault(error) ?? (["no_voice", "cannot_speak", "no_microphone"].includes(error.message) && error.message);
      if (run === own) halt(t(why || "paused_trouble"));
    } finally {
      own.microphone?.close();
      own.wakeLock?.release();
    }
  }

  function begin() {
    const starting = find("#page [data-action=start]") && study.ask({ action: "start" });
    const why = !window.isSecureContext ? "insecure" : !study.localVoice() && "no_voice";
    if (why) return Promise.resolve(starting).then(() => study.tellOfVoice(why));
    if (find("#microphone").dataset.state !== "idle") return;
    study.tellOfVoice();
    fetch("../study/crisis-lines").then((response) => response.json()).then((lines) => (ownLines = [...lines])).catch(() => {});
    find("#hands-free").hidden = false;
    find("#hands-free-pause").focus();
    [lastNews, pause] = [starting || isWaiting() || !study.lastReply() ? [] : [study.lastReply()], PAUSE];
    resume(starting);
  }

  const isOn = () => find("#hands-free")?.hidden === false;
  // A screen reader is kept from saying it too, since the microphone would hear that.
  document.addEventListener("study-news", (event) => {
    if (!isOn()) return;
    event.preventDefault();
    news.push(event.detail);
    if (wakesForNews) resume();
  });
  document.addEventListener("study-update", () => isOn() && !run && isOver() && leave());
  document.addEventListener("visibilitychange", () => {
    wakesForNews = false; // whoever unlocks it later may not be alone
    if (document.hidden) halt(t("paused"));
  });
  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-hands-free]")) return isOn() || begin();
    if (!isOn()) return;
    if (target.closest("#hands-free-leave")) return leave();
    if (target.closest("#hands-free")) return run ? halt(t("paused")) : resume();
    if (target.closest("a[href^='tel:']")) return halt(t("paused"));
    if (!run && !target.closest("button, a, summary, .sheet")) resume();
  });
})();
