// What a transcript asks of hands-free mode, if anything. A command is all that was said, and never part of a sentence.
(() => {
  const bare = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const listed = (name) => study.voiceText[`voice_say_${name}`].split("|").map(bare).filter(Boolean);

  // "Um, finish, please" is "finish", and "Yes, yes" is "yes".
  function isOneOf(phrases, text) {
    const [said, polite] = [bare(text), `(?:${listed("fillers").join("|")}){0,2}`];
    return Boolean(said) && new RegExp(`^${polite}(?:${phrases.join("|")}){1,3}${polite}$`, "u").test(said);
  }

  study.commandIn = (text, names) => names.find((name) => isOneOf(listed(name), text));

  // Which of the check-in's buttons it names. "I'm safe" does not answer the question on medical help.
  study.answerIn = (text) =>
    [...document.querySelectorAll("#below .answers button")].find((button) => {
      const { action } = button.dataset;
      const name = button.closest(".confirming") && action !== "unsure" ? `${action}_medical` : action;
      return isOneOf([bare(button.textContent), ...listed(name)], text);
    });

  // Whether it stops in the middle of a thought. Whisper often puts a full stop there all the same.
  study.trailsOff = (text) => {
    const words = text.match(/\p{Script=Han}|[\p{L}'’]+/gu) ?? [];
    const isChinese = /\p{Script=Han}/u.test(words.at(-1));
    const endings = isChinese ? [1, 2, 3].map((count) => words.slice(-count).join("")) : words.slice(-1);
    return /(\.\.\.|[…,，、—-])$/.test(text) || endings.some((ending) => listed("unfinished").includes(bare(ending)));
  };
})();
