// This is added to a MiniWoB++ page. It starts a seeded episode, and answers the harness's questions.
(() => {
  let firstReward = null;

  function begin(seed) {
    const endEpisode = core.endEpisode;
    core.endEpisode = (...reasons) => {
      endEpisode(...reasons);
      if (WOB_DONE_GLOBAL) firstReward ??= WOB_RAW_REWARD_GLOBAL;
    };
    core.EPISODE_MAX_TIME = 3600 * 1000;
    Math.seedrandom(seed);
    core.startEpisodeReal();
    core.clearTimer(); // only the countdown on show
  }

  function sentence() {
    const said = core.getUtterance();
    return said.utterance ?? said;
  }

  // The rest is for pages.yaml, and for counting the controls that have no mark.

  function fire(selector, Kind, ...types) {
    const element = document.querySelector(selector), box = element.getBoundingClientRect();
    const details = {bubbles: true, cancelable: true, view: window, clientX: box.x + box.width / 2, clientY: box.y + box.height / 2};
    for (const type of types) element.dispatchEvent(new Kind(type, details));
  }
  const click = selector => fire(selector, MouseEvent, "mouseover", "mousedown", "mouseup", "click");
  const hover = selector => fire(selector, MouseEvent, "mouseover", "mouseenter", "mousemove");
  function fill(selector, text) {
    const field = document.querySelector(selector);
    field.focus();
    field.value = text;
    fire(selector, KeyboardEvent, "keydown", "input", "keyup", "change");
  }

  function isHit(control, x, y) {
    const top = document.elementFromPoint(x, y);
    return top !== null && (control.contains(top) || top.closest("label")?.control === control);
  }

  function isInSight(control) {
    return [...control.getClientRects()].some(box => isHit(control, box.x + box.width / 2, box.y + box.height / 2));
  }

  // unreached describes the controls in sight that a click on none of these points, from the page's corner, would hit.
  function unreached(selector, points) {
    const controls = [...document.querySelectorAll(selector)].filter(isInSight);
    if (controls.length === 0) throw new Error("nothing in sight matches");
    return controls.filter(control => !points.some(p => isHit(control, p.X, p.Y))).map(control => control.cloneNode().outerHTML);
  }

  addEventListener("load", async () => {
    for (;;) {
      const question = await (await fetch("/question")).text();
      let answer;
      try {
        answer = {Value: eval(`(() => ${question})()`)};
      } catch (error) {
        answer = {Error: String(error)};
      }
      await fetch("/answer", {method: "POST", body: JSON.stringify(answer)});
    }
  });
})();
