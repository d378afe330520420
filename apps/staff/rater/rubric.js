// Sections of questions.
export default function ({ data, parentElement, setStateValue }) {
  const pane = freshPane(parentElement, `${data.id}/${data.closed}`);
  if (!pane) return;
  pane.classList.add("form");
  const save = saver(setStateValue);
  for (const section of data.sections) {
    add(pane, "h3", "", section.title);
    add(pane, "p", "quiet", section.instructions);
    section.questions.forEach((question, index) => {
      const before = section.questions[index - 1];
      if (question.group && question.group !== before?.group) add(pane, "h4", "day", question.group);
      if (question.legend && question.legend !== before?.legend) add(pane, "p", "legend", question.legend);
      drawQuestion(pane, question, data.closed, save);
    });
  }
}
