// The buttons for speaking a message into the box, and for hearing replies. It is a template, filled in by the server.
(() => {
  const TEXT = {{ voice_text | tojson }};
  const LONGEST_SECONDS = 60; // what the server takes
  const find = (selector) => document.querySelector(selector);
  const tell = (name) => (find("#voice-status").textContent = name ? TEXT[`voice_${name}`] : "");
  let stop = null;
  Object.assign(study, { voiceText: TEXT, tellOfVoice: tell });

  function show(state) {
    const button = find("#microphone");
    button.dataset.state = state;
    button.setAttribute("aria-label", state === "recording" ? TEXT.voice_stop : TEXT.voice_start);
    button.setAttribute("aria-disabled", state === "busy");
  }

  // Until the button is pressed again, the time is up, the page is left, or the chat ends.
  async function record() {
    const microphone = await study.openMicrophone();
    const [blocks, rate] = [[], microphone.context.sampleRate];
    let length = 0;
    show("recording");
    tell("listening");
    await new Promise((resolve) => {
      stop = microphone.track.onended = resolve;
      microphone.onSamples = (block) => {
        if ((length += block.length) > LONGEST_SECONDS * rate || document.hidden || !find("#finish")) resolve();
        else blocks.push(block);
      };
    });
    stop = microphone.onSamples = null;
    microphone.close();
    return { blocks, rate, isCutShort: length > LONGEST_SECONDS * rate };
  }

  async function dictate() {
    if (!window.isSecureContext) return tell("insecure");
    study.hush();
    show("busy");
    try {
      const { blocks, rate, isCutShort } = await record();
      if (!find("#finish")) return tell();
      show("busy");
      tell("working");
      const text = await study.transcribe(blocks, rate, 180);
      if (!text) return tell("silent");
      study.addSpoken(text);
      // Focus stays on the button, or one Enter too many would send what nobody has read.
      tell(isCutShort ? "time_up" : "done");
    } catch (error) {
      tell(study.microphoneFault(error) ?? "failed");
    } finally {
      show("idle");
    }
  }

  const readingAloud = () => find("#read-aloud").getAttribute("aria-pressed") === "true";
  const read = (text) => readingAloud() && !stop && text && study.say(text);

  function toggleReading() {
    const wanted = !readingAloud();
    study.hush();
    find("#read-aloud").setAttribute("aria-pressed", wanted && Boolean(study.localVoice()));
    if (!stop) tell(wanted && !readingAloud() ? "no_voice" : "");
    read(study.lastReply());
  }

  document.addEventListener("study-news", ({ detail }) => {
    if (!find("#hands-free").hidden) return;
    if ([TEXT.voice_done, TEXT.voice_time_up].includes(find("#voice-status").textContent)) tell();
    read(detail);
  });
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#read-aloud")) toggleReading();
    if (target.closest("#microphone[data-state=idle]")) dictate();
    else if (target.closest("#microphone")) stop?.();
  });
})();
