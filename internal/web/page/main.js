// Follows the address, asks for the token, and polls.
const pollMs = { visible: 1000, hidden: 20_000 };
const gate = byId("gate");
let timer;
let isPolling = false;
let isStale = false;

// refresh polls now, or as soon as the poll under way has ended, so that answers are shown in their order.
async function refresh() {
  isStale = true;
  if (isPolling) return;
  clearTimeout(timer);
  [isPolling, isStale] = [true, false];
  const began = performance.now();
  if (token) await poll();
  else askForToken();
  isPolling = false;
  const rest = Math.max(pollMs[document.visibilityState], Math.min(2 * (performance.now() - began), pollMs.hidden)); // a slow server is asked less often
  if (isStale) refresh();
  else if (token) timer = setTimeout(refresh, rest);
}

// A hidden tab asks only for the list, to notice a job that waits. Asking for a picture makes a job take them.
async function poll() {
  const tried = token;
  try {
    const list = await ask("api/jobs");
    showBoard(true);
    show(byId("private"), list.has_own_desktop);
    showList(list);
    if (!document.hidden) await refreshJob();
    showLost();
  } catch (error) {
    if (error.status !== 401) showLost(error);
    else if (token === tried) askForToken(new Error("the server does not take that token"));
  }
}

function showLost(error) {
  document.body.classList.toggle("lost", Boolean(error));
  write(byId("lost"), error && `${sentence(error.message)}. Trying again…`);
}

function showBoard(isShown) {
  show(byId("board"), isShown);
  show(byId("new"), isShown);
  show(gate, !isShown);
}

function askForToken(error) {
  keepToken("");
  showBoard(false);
  showLost();
  callPerson([]);
  if (error) showProblem(gate, error);
  byId("token").focus();
}

onSubmit(gate, () => {
  keepToken(byId("token").value.trim());
  gate.reset();
  showProblem(gate);
});

function takeTokenFromAddress() {
  const [, given] = location.hash.match(/^#token=(.*)/) ?? [];
  if (given === undefined) return;
  history.replaceState(null, "", location.pathname + (selected ? linkTo(selected.id) : ""));
  try {
    keepToken(decodeURIComponent(given));
  } catch {
    keepToken(given); // it has a % of its own
  }
}

function followAddress(event) {
  takeTokenFromAddress();
  const [, id] = location.hash.match(/^#job=(\w+)$/) ?? [];
  const isForm = location.hash === "#new";
  byId("board").classList.toggle("listing", !id && !isForm);
  select(id);
  if (selected) selected.takesFocus = Boolean(event);
  if (isForm) form.elements.task.focus();
  refresh();
}

addEventListener("hashchange", followAddress);
document.addEventListener("visibilitychange", refresh);
recallToken();
followAddress();
