// Sections of questions.
function drawRubric(pane, data) {
  pane.classList.add("form");
  for (const section of data.sections) {
    add(pane, "h3", "", section.title);
    add(pane, "p", "quiet", section.instructions);
    section.questions.forEach((question, index) => {
      const before = section.questions[index - 1];
      if (question.group && question.group !== before?.group) add(pane, "h4", "day", question.group);
      if (question.legend && question.legend !== before?.legend) add(pane, "p", "legend", question.legend);
      drawQuestion(pane, question, data.closed);
    });
  }
}

export default function (component) {
  const pane = freshPane(component.parentElement, component.data);
  if (pane) drawRubric(pane, component.data);
  showStatus(component);
}
