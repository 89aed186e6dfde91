// The scripts are joined into one module, in the order that page.go gives. This one changes the document.
const byId = (id) => document.getElementById(id);

// A child that is a string becomes text, whatever it holds.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

// Only what differs is written, since writing drops a selection, and a screen reader says it again.
function update(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (element[name] !== value) element[name] = value;
  }
}

const write = (element, text) => update(element, { textContent: text ?? "" });
const show = (element, isShown) => update(element, { hidden: !isShown });
const labelled = (label, text) => text && make("p", { className: "labelled" }, make("b", {}, label), " ", text);

// showProblem tells of an error within a part of the page, or with none, takes the last away.
function showProblem(part, error) {
  const lines = error ? [
    make("p", {}, sentence(error.message)),
    ...(error.evidence ?? []).map((line) => make("p", { className: "seen" }, line)),
    labelled("Hint", error.hint),
  ].filter(Boolean) : [];
  const box = part.querySelector(".problem");
  if (box.textContent !== lines.map((line) => line.textContent).join("")) box.replaceChildren(...lines);
}

// press does a button's work once at a time. The button is not made `disabled`, which would take the focus from it.
async function press(button, work) {
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  try {
    await work();
  } finally {
    button.ariaDisabled = null;
    refresh();
  }
}

function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    press(form.querySelector("button"), work);
  });
}
