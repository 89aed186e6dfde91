// The selected job. Each selection is a new view, so that a late answer about an earlier one is dropped.
let selected = null;

function select(id) {
  if (id === selected?.id) return;
  changeDraft(selected?.id, id);
  selected = id ? { id, lines: 0 } : null;
  show(byId("job"), false);
  show(byId("missing"), false);
  show(byId("submit"), !id);
  clearEvidence();
  markSelected();
}

async function refreshJob() {
  const view = selected;
  if (!view) return;
  try {
    const job = await ask(`api/jobs/${view.id}?since=${view.lines}`);
    if (view !== selected) return;
    showJob(view, job);
    if (!hasEnded(job)) await refreshPicture(view);
  } catch (error) {
    if (error.status !== 404) throw error;
    if (view !== selected) return;
    show(byId("job"), false);
    show(byId("missing"), true);
    showProblem(byId("missing"), error);
  }
}

function showJob(view, job) {
  const [state, tone] = lookOf(job);
  const isNew = byId("job").hidden;
  update(byId("job"), { className: hasEnded(job) ? `${tone} ended` : tone, hidden: false });
  show(byId("missing"), false);
  write(byId("state"), state);
  write(byId("doing"), doingOf(job));
  write(byId("task"), job.task);
  view.instructions ??= job.instructions; // they come only with the first lines
  show(byId("instructions"), view.instructions);
  write(byId("instructions").lastChild, view.instructions ?? "");
  factsOf(job).forEach((fact, i) => write(byId("facts").children[i], fact || ""));
  show(byId("cancel"), !hasEnded(job) && job.state !== "stopping");
  show(byId("report"), job.report_link);
  if (job.report_link) update(byId("report"), { href: new URL(job.report_link, location).href });
  showStory(view, job);
  showSteering(view, job);
  addLines(view, job);
  if (isNew) byId("scroller").scrollTop = 0;
  // What had the focus may be out of sight by now: the form that submitted the job, or a button that has done its work.
  if (view.takesFocus && (document.activeElement === document.body || !document.activeElement.checkVisibility())) byId("task").focus({ preventScroll: true });
  view.takesFocus = false;
}

function factsOf(job) {
  const tokens = job.tokens && job.tokens.input + job.tokens.output;
  return [
    job.task_id,
    dayAndTime.format(new Date(job.submitted)),
    count(job.steps, "step"),
    took(job.duration ?? job.elapsed_seconds),
    hasEnded(job) && count(job.model_calls, "model call"),
    tokens && count(tokens, "token"),
  ];
}
