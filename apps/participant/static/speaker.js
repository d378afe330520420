// Saying text in one of the device's own voices. It is a template, filled in by the server.
(() => {
  const LANGUAGE = {{ protocol.language | tojson }}.toLowerCase();
  const LINES = {{ protocol.safety.crisis_lines | map(attribute="line") | list | tojson }};
  const NUMBER = /\d(?:[ -]?\d){2,}/g;
  const digits = (number) => number.match(/\d/g);
  const CRISIS_NUMBERS = new Set(LINES.flatMap((line) => line.match(NUMBER) ?? []).map((number) => `${digits(number)}`));

  // Any other voice would send the counselor's words to the browser's maker.
  study.localVoice = () => {
    const tag = (voice) => voice.lang.toLowerCase().replace("_", "-");
    const local = (window.speechSynthesis?.getVoices() ?? []).filter((voice) => voice.localService);
    const fitting = local.filter((voice) => tag(voice).split("-")[0] === LANGUAGE.split("-")[0]);
    const usual = { en: "en-us", zh: "zh-cn" }[LANGUAGE] ?? LANGUAGE;
    return fitting.find((voice) => voice.default) ?? fitting.find((voice) => tag(voice) === usual) ?? fitting[0];
  };

  // Nobody can dial "nine hundred and eighty-eight". Once help has been offered, any long number may be one to call.
  function inDigits(text) {
    const isAtRisk = document.querySelector("#care :is(.offer, .check-in)");
    return text.replace(NUMBER, (number) => (isAtRisk || CRISIS_NUMBERS.has(`${digits(number)}`) ? digits(number).join(", ") : number));
  }

  // After whatever is being said. The utterance's events tell how it went. With no voice of the device's, there is none.
  study.say = (text) => {
    const voice = study.localVoice();
    if (!voice) return null;
    const utterance = Object.assign(new SpeechSynthesisUtterance(inDigits(text)), { voice, lang: voice.lang });
    speechSynthesis.speak(utterance);
    return utterance;
  };
  study.hush = () => window.speechSynthesis?.cancel();

  window.speechSynthesis?.getVoices(); // the first call only starts loading them
  window.addEventListener("pagehide", study.hush);
})();
