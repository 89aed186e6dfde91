// What a job has to show: its lines, its window while it runs, and its story once it has ended.
const liveImage = byId("live").firstChild;
const viewer = byId("viewer");
const log = byId("log");
// The log follows its end, unless the person has scrolled up from it.
let isFollowing = true;
let lastScrollTop = 0;

function clearEvidence() {
  log.replaceChildren();
  [isFollowing, lastScrollTop] = [true, 0];
  clearStory();
  setLivePicture(null);
}

function follow() {
  if (isFollowing) log.scrollTop = log.scrollHeight;
}

log.addEventListener("scroll", () => {
  isFollowing = log.scrollHeight - log.scrollTop - log.clientHeight < 8 || (isFollowing && log.scrollTop >= lastScrollTop);
  lastScrollTop = log.scrollTop;
});
new ResizeObserver(follow).observe(log);

function addLines(view, job) {
  const lines = job.observations ?? job.new_observations;
  const lacking = job.observations_total - view.lines;
  if (lacking <= 0) return;
  if (lacking > lines.length) log.append(lineOf(`${count(lacking - lines.length, "line")} left out`));
  log.append(...lines.slice(-lacking).map(lineOf));
  view.lines = job.observations_total;
  follow();
}

function lineOf(text) {
  const [, number, step] = text.match(/^(\d+)\. (.*)/s) ?? [];
  return make("p", { className: number ? "" : "aside" }, make("span", { className: "number" }, number), make("span", {}, step ?? text));
}

async function refreshPicture(view) {
  const { status, headers, content } = await request(`api/jobs/${view.id}/picture`, { headers: view.pictureTag && { "If-None-Match": view.pictureTag } });
  if (status !== 200 || view !== selected) return;
  view.pictureTag = headers.get("ETag");
  setLivePicture(content);
}

function setLivePicture(content) {
  const old = liveImage.src;
  if (content) liveImage.src = URL.createObjectURL(content);
  else liveImage.removeAttribute("src");
  if (viewer.open && content && viewer.lastChild.src === old) viewer.lastChild.src = liveImage.src;
  URL.revokeObjectURL(old);
  show(byId("live"), content);
  show(byId("no-picture"), !content);
}

function clearStory() {
  for (const image of byId("story").querySelectorAll("img")) URL.revokeObjectURL(image.src);
  byId("story").replaceChildren();
}

function showStory(view, { story, answer, summary }) {
  const told = story && summary;
  if (view.told === told) return;
  view.told = told;
  clearStory();
  if (!story) return;
  const outcome = story.outcome.map((line) => make("p", { className: line.startsWith("  ") ? "seen" : "" }, line));
  const chapters = story.chapters.map(({ heading, stages }) =>
    make("section", {}, make("h2", {}, heading), make("div", { className: "stages" }, ...stages.map((stage) => figureOf(view, stage)))));
  byId("story").append(make("div", { className: "outcome" }, ...outcome, labelled("Answer", answer), labelled("Hint", story.hint)), ...chapters);
}

// An img cannot send the token, so its picture is fetched for it.
function figureOf(view, { text, picture, caption }) {
  const image = make("img", { alt: caption ?? "" });
  const frame = picture && make("button", { className: "picture", title: "Enlarge the picture" }, image);
  if (picture) {
    request(`api/jobs/${view.id}/files/${picture}`).then(
      ({ content }) => image.isConnected && (image.src = URL.createObjectURL(content)),
      (error) => {
        frame.replaceWith(make("p", { className: "blank" }, sentence(error.message)));
        if (error.status !== 404) view.told = null; // the next poll tries again
      });
  }
  const cut = caption ? text.indexOf(`${caption}: `) : -1;
  const parts = cut < 0 ? [text] : [make("b", {}, text.slice(0, cut) + caption), text.slice(cut + caption.length + 2)];
  return make("figure", {}, frame, make("figcaption", {}, ...parts));
}

byId("evidence").addEventListener("click", (event) => {
  const image = event.target.closest(".picture")?.firstChild;
  if (!image?.src) return;
  update(viewer.lastChild, { src: image.src, alt: image.alt });
  viewer.showModal();
});
viewer.addEventListener("click", () => viewer.close());
