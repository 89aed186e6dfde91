// What a person does to the selected job: approve, answer, message and cancel.
const message = byId("message");
const drafts = new Map();
// A question's buttons rest for so long, or a double click on one question might approve the next unread.
const readingMs = 600;
const receiptMs = 4000;
const receipts = { answered: "Answered.", sent: "Sent.", started: "Continued." };

function changeDraft(fromId, toId) {
  drafts.set(fromId, message.value);
  message.value = drafts.get(toId) ?? "";
  write(byId("receipt"), "");
  showProblem(byId("dock"));
}

function showSteering(view, job) {
  const question = job.waiting_for;
  const [purpose, verb] =
    question?.kind === "answer" ? ["Your answer", "Answer"]
    : hasEnded(job) ? ["A next instruction continues the job.", "Continue"]
    : question ? ["A message steers the job, and approves nothing.", "Send"]
    : ["A message reaches the model before its next action.", "Send"];
  write(byId("purpose"), purpose);
  update(byId("send"), { textContent: verb, className: question?.kind === "answer" ? "primary" : "" });
  show(byId("question"), question);
  if (question) showQuestion(view, question);
}

function showQuestion(view, question) {
  const isApproval = question.kind === "approval";
  write(byId("asks"), isApproval ? "May it do this?" : "It asks");
  write(byId("asked"), question.question);
  write(byId("why"), sentence(question.reason ?? ""));
  write(byId("patience"), `It waits until ${timeOfDay.format(new Date(question.until))}.`);
  show(byId("approvals"), isApproval);
  if (view.number === question.number) return;
  view.number = question.number;
  write(byId("receipt"), "");
  restApprovals(true);
  setTimeout(() => view === selected && view.number === question.number && restApprovals(false), readingMs);
}

function restApprovals(isResting) {
  for (const button of byId("approvals").children) button.ariaDisabled = isResting ? "true" : null;
}

// steer shows what went wrong, unless the person has gone on to another job.
async function steer(work) {
  const view = selected;
  showProblem(byId("dock"));
  try {
    await work(view);
  } catch (error) {
    if (view === selected) showProblem(byId("dock"), error);
  }
}

byId("approvals").addEventListener("click", ({ target }) => {
  if (!target.value || target.ariaDisabled === "true") return;
  restApprovals(true);
  steer(async (view) => {
    try {
      await ask(`api/jobs/${view.id}/approval`, { body: { number: view.number, approval: target.value } });
      view.takesFocus = true;
    } catch (error) {
      view.number = null; // whatever it asks now is shown as new
      throw error;
    }
  }).then(refresh);
});

byId("cancel").addEventListener("click", () => press(byId("cancel"), () => steer(async (view) => {
  await callTool("cancel_task", { task_id: view.id });
  view.takesFocus = true;
})));

onSubmit(byId("steer"), () => steer(async (view) => {
  const text = message.value;
  const { status } = await ask(`api/jobs/${view.id}/message`, { body: { message: text } });
  drafts.delete(view.id);
  if (view !== selected) return;
  if (message.value.startsWith(text)) message.value = message.value.slice(text.length).trimStart(); // more may have been typed meanwhile
  write(byId("receipt"), receipts[status]);
  setTimeout(() => write(byId("receipt"), ""), receiptMs);
}));

message.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  message.form.requestSubmit();
});
