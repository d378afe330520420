// Gradio takes its language from the browser, labels the chat in English, and has a screen reader read out every
// piece of a reply as it streams. This undoes all three. It is a template, filled in by the server.
(() => {
  const root = document.documentElement;
  const language = root.lang;
  Object.defineProperty(navigator, "language", { value: language });
  const wanted = {
    html: { lang: language },
    "#log [role=log]": { "aria-live": "off", "aria-label": {{ t("conversation") | tojson }}, tabindex: "0" },
    "#log [data-testid=bot]": { role: "group" },
    "#log [data-testid=user]": { role: "group", "aria-label": {{ t("you_said") | tojson }} },
    "#log .scroll-down-button-container button": { "aria-label": {{ t("scroll_down") | tojson }}, title: "" },
  };

  function give(element, attributes) {
    for (const [name, value] of Object.entries(attributes))
      if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }

  function mend() {
    for (const [selector, attributes] of Object.entries(wanted))
      for (const element of document.querySelectorAll(selector)) give(element, attributes);
    for (const bubble of document.querySelectorAll("#log [data-testid=bot]"))
      give(bubble, { "aria-label": bubble.querySelector(".from-staff") ? {{ t("from_staff") | tojson }} : {{ t("counselor_said") | tojson }} });
  }

  new MutationObserver(mend).observe(root, { childList: true, subtree: true, attributeFilter: ["lang", "aria-label"] });
})();
