// The form for a new job.
const form = byId("submit");

// What is left empty is left out, so that the server's own settings hold.
function handoverOf({ task, launch, context, expect, secrets, steps, minutes, headless, restart }) {
  const given = {
    launch: launch.value.trim(),
    context: context.value.trim(),
    expect: expect.value.trim() && [{ text: expect.value.trim() }],
    secrets: secrets.value.match(/[^\s,]+/g),
    max_steps: steps.valueAsNumber,
    timeout: minutes.valueAsNumber * 60,
    headless: headless.checked,
    restart: restart.checked,
  };
  return { task: task.value, queue: true, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value)) };
}

onSubmit(form, async () => {
  showProblem(form);
  try {
    const { task_id } = await callTool("run_gui_task", handoverOf(form.elements));
    // The app and the desktop are likely to be those of the next job too. The rest is not, and may be folded out of sight.
    const { launch, headless } = form.elements;
    [launch.defaultValue, headless.defaultChecked] = [launch.value, headless.checked];
    form.reset();
    if (!form.hidden) location.hash = linkTo(task_id);
  } catch (error) {
    showProblem(form, error);
    form.lastElementChild.scrollIntoView({ block: "nearest" });
  }
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  }
});

// A browser cannot point at a mistake that is folded away.
form.querySelector("details").addEventListener("invalid", (event) => (event.currentTarget.open = true), true);
