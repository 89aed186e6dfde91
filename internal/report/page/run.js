// Shows one item of the timeline at a time. Without this, they all stand one below the other.
"use strict";
const nav = document.querySelector("nav");
const main = document.querySelector("main");
const links = [...nav.querySelectorAll("a")];
const failure = document.getElementById("failure");
const linkTo = (hash) => links.find((link) => link.hash === hash);
const sectionOf = (link) => document.getElementById(link.hash.slice(1));
const toggle = (id) => document.getElementById(id).click();
let current = linkTo(location.hash) ?? failure ?? links[0];

// Only the selected link takes Tab, so that one press leaves a timeline of any length.
function mark(link, isSelected) {
  link.tabIndex = isSelected ? 0 : -1;
  link.ariaCurrent = isSelected ? "true" : null;
  sectionOf(link).classList.toggle("selected", isSelected);
}

function select(link) {
  if (!link) return;
  mark(current, false);
  mark((current = link), true);
  main.scrollTop = 0;
  link.focus({ preventScroll: true });
  link.scrollIntoView({ block: "nearest" });
}

function move(by) {
  select(links[links.indexOf(current) + by]);
}

const letters = {
  j: () => move(1),
  k: () => move(-1),
  f: () => select(failure),
  s: () => select(links[0]),
  m: () => toggle("marks"),
  z: () => toggle("large"),
  o: () => sectionOf(current).querySelectorAll("details").forEach((fold) => (fold.open = !fold.open)),
};
// With the focus in the item, these scroll it as usual.
const arrows = { ArrowDown: letters.j, ArrowUp: letters.k, Home: letters.s, End: () => select(links.at(-1)) };

addEventListener("keydown", (event) => {
  const act = letters[event.key] ?? (main.contains(event.target) ? null : arrows[event.key]);
  if (act && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    act();
  }
});

addEventListener("click", (event) => {
  const link = linkTo(event.target.closest("a")?.hash);
  if (link) {
    event.preventDefault();
    select(link);
  } else if (event.target.closest("main figure svg")) {
    toggle("large");
    event.target.scrollIntoView({ block: "nearest" });
  }
});

addEventListener("hashchange", () => select(linkTo(location.hash)));

document.body.classList.add("scripted");
links.forEach((link) => mark(link, link === current));
// Only the timeline scrolls, so that a narrow window keeps the verdict in view.
nav.scrollTop = current.offsetTop - nav.clientHeight / 2;
