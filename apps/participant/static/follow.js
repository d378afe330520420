// Gradio would scroll to the end of a long reply while its start is being read. This follows the newest message only
// until its first line reaches the top, and leaves off as soon as the reader scrolls.
(() => {
  const MARGIN = 8;
  let count = 0;
  let left = null;

  function follow() {
    const log = document.querySelector("#log [role=log]");
    const rows = log?.querySelectorAll(".message-row") ?? [];
    const arrived = rows.length !== count;
    count = rows.length;
    if (!count) return;
    const end = log.scrollHeight - log.clientHeight;
    if (!arrived && Math.abs(log.scrollTop - Math.min(left, end)) > 2) return;
    const start = log.scrollTop + rows[count - 1].getBoundingClientRect().top - log.getBoundingClientRect().top;
    log.scrollTop = Math.min(start - MARGIN, end);
    left = log.scrollTop;
  }

  new MutationObserver(follow).observe(document.documentElement, { childList: true, subtree: true, attributeFilter: ["hidden"] });
})();
