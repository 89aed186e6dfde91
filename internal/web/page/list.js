// The list of jobs, and the call for a person in the bar and the tab.
const rows = new Map();
const linkTo = (id) => `#job=${id}`;

// Jobs keep their order, so a row is added or removed but never moved, which would take the focus from it.
function showList({ jobs, more_queued }) {
  const listed = new Set(jobs.map((job) => job.task_id));
  for (const [id, row] of rows) {
    if (!listed.has(id) && rows.delete(id)) row.remove();
  }
  let next = null;
  for (const job of jobs.toReversed()) {
    if (!rows.has(job.task_id)) rows.set(job.task_id, byId("jobs").insertBefore(newRow(job), next));
    next = rows.get(job.task_id);
    fillRow(next.firstChild, job);
  }
  markSelected();
  write(byId("remark"), more_queued ? `${more_queued.toLocaleString("en")} more in the queue` : jobs.length ? "" : "No jobs yet.");
  callPerson(jobs.filter((job) => job.waiting_for));
}

function newRow(job) {
  const parts = [make("b", {}, job.task), make("span", { className: "pill" }), make("small"), make("small")];
  return make("li", {}, make("a", { href: linkTo(job.task_id) }, ...parts));
}

function fillRow(link, job) {
  const [state, tone] = lookOf(job);
  const [, pill, detail, time] = link.children;
  update(link, { className: tone });
  write(pill, state);
  write(detail, job.waiting_for?.question ?? [job.steps && count(job.steps, "step"), doingOf(job)].filter(Boolean).join(" · "));
  write(time, when(job.submitted));
}

// Only one row takes Tab, so that one press leaves a list of any length.
function markSelected() {
  const entry = rows.get(selected?.id) ?? byId("jobs").firstChild;
  for (const [id, row] of rows) {
    update(row.firstChild, { ariaCurrent: id === selected?.id ? "true" : null, tabIndex: row === entry ? 0 : -1 });
  }
}

function callPerson(waiting) {
  const call = `${count(waiting.length, "job")} ${waiting.length === 1 ? "needs" : "need"} you`;
  const oldest = waiting.findLast((job) => job.task_id !== selected?.id) ?? waiting[0];
  show(byId("waiting"), oldest);
  if (oldest) update(byId("waiting"), { textContent: call, href: new URL(linkTo(oldest.task_id), location).href });
  update(document, { title: `${oldest ? call : "All"} · run-task jobs` }); // by which the policy keeps every run out of this page
  const shape = oldest ? "<circle cx='8' cy='8' r='7' fill='orange'/>" : "<path d='M3 1l12 7-12 7z' fill='royalblue'/>";
  update(byId("icon"), { href: `data:image/svg+xml,${encodeURIComponent(`<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'>${shape}</svg>`)}` });
}

byId("jobs").addEventListener("keydown", (event) => {
  const row = event.target.closest("li");
  const goal = { ArrowDown: row.nextSibling, ArrowUp: row.previousSibling, Home: row.parentNode.firstChild, End: row.parentNode.lastChild }[event.key];
  if (!goal || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goal.firstChild.focus();
  if (byId("board").querySelector("main").checkVisibility()) location.replace(goal.firstChild.href);
});
