// Sections of questions.
function drawRubric(pane, data) {
  pane.classList.add("form");
  for (const section of data.sections) {
    add(pane, "h3", "", section.title);
    add(pane, "p", "quiet", section.instructions);
    section.questions.forEach((question, index) => {
      const before = section.questions[index - 1];
      const place = pane.querySelectorAll("fieldset").length;
      if (question.group && question.group !== before?.group) add(pane, "h4", "day", question.group);
      if (question.legend && question.legend !== before?.legend) add(pane, "p", "legend", question.legend);
      drawQuestion(pane, question, data.closed, (_, replaced) => replaced === null && setTimeout(turnPage, PAUSE, pane, place));
    });
  }
}

// Long enough that the second half of a double click does not land on another question.
const PAUSE = 500;

// Once the last question in view is answered, it goes to the top, so that those after it can be read.
function turnPage(pane, place) {
  const [answered, next] = [...pane.querySelectorAll("fieldset")].slice(place);
  if (!next || next.querySelector(":checked")) return;
  const [top, bottom] = [pane, pane.querySelector(".status")].map((edge) => edge.getBoundingClientRect().top);
  const at = answered.getBoundingClientRect().top;
  if (at > bottom || (next.querySelector(".answer") ?? next).getBoundingClientRect().bottom <= bottom) return;
  // A new scale's heading and legend take the room that the answered question would have had.
  const first = answered.nextElementSibling === next ? answered : answered.nextElementSibling;
  const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
  pane.scrollBy({ top: first.getBoundingClientRect().top - top, behavior });
}

export default function (component) {
  const pane = freshPane(component.parentElement, component.data);
  if (pane) drawRubric(pane, component.data);
  showStatus(component);
}
