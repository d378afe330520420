// Opens and closes what lies over the page. Safari has no popover before 17, and a modal dialog would silence alerts.
// Get help is a details element, which needs none of this to open and close.
(() => {
  const help = () => document.querySelector("#help");

  function closeAll() {
    for (const sheet of document.querySelectorAll("dialog.sheet[open]")) sheet.close();
    if (help().open && help().contains(document.activeElement)) help().firstElementChild.focus({ preventScroll: true });
    help().open = false;
  }

  document.addEventListener("keydown", ({ key }) => key === "Escape" && closeAll());
  document.addEventListener("click", ({ target }) => {
    if (!target.isConnected || target.closest("#help") || (target.closest(".sheet") && !target.closest("button"))) {
      if (target.closest("#help summary")) document.querySelector("dialog.sheet[open]")?.close();
      return;
    }
    closeAll();
    const sheet = document.getElementById(target.closest("[data-opens]")?.dataset.opens);
    if (!sheet) return;
    if (sheet === help()) sheet.open = true;
    else sheet.show();
    sheet.querySelector("h2").focus({ preventScroll: true });
  });
})();
