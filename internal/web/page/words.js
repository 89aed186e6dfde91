// Says states, times and counts as a person would.
const looks = {
  queued: ["Queued", "neutral"],
  running: ["Running", "busy"],
  stopping: ["Stopping", "neutral"],
  interrupted: ["Interrupted", "doubt"],
  completed: ["Completed", "good"],
  failed: ["Failed", "bad"],
  partial: ["Partial", "doubt"],
};

// lookOf returns the name of a job's state, and the class of its colour.
function lookOf(job) {
  if (job.waiting_for) return [`Needs ${job.waiting_for.kind === "approval" ? "approval" : "an answer"}`, "waits"];
  if (job.reason === "cancelled") return ["Cancelled", "neutral"];
  return looks[job.state] ?? [sentence(job.state), "neutral"];
}

function doingOf(job) {
  if (job.state === "queued") return job.doing || "waiting for a desktop";
  if (job.state === "interrupted") return "its worker has died, and it waits for another";
  return job.doing || (job.reason === "cancelled" ? "" : job.reason?.replaceAll("_", " "));
}

const hasEnded = (job) => job.status !== "running";
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const count = (n, thing) => `${n.toLocaleString("en")} ${thing}${n === 1 ? "" : "s"}`;

function took(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const dayOfYear = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });
const dayAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function when(text) {
  const time = new Date(text);
  return (time.toDateString() === new Date().toDateString() ? timeOfDay : dayOfYear).format(time);
}
