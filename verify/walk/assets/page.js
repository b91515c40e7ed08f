"use strict";
// The page is whole without this script. It only hides, shows and marks what is already there.

const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const position = document.querySelector(".toolbar output");

// Stepping. A stop is the opening of a lesson, or one of its steps.

const stops = all(".lesson, .step");
let current = -1;
const isStepping = () => root.classList.contains("stepping");

function go(index, { stepping = true, scroll = true } = {}) {
  current = Math.max(-1, Math.min(index, stops.length - 1));
  const stop = stops[current];
  const lesson = stop?.closest(".lesson");
  const steps = lesson ? all(".step", lesson) : [];
  const reached = steps.indexOf(stop) + 1;

  for (const name of ["current", "before", "later", "active", "finished"]) {
    for (const element of all(`.${name}`)) element.classList.remove(name);
  }
  root.classList.toggle("stepping", stepping && current >= 0);
  lesson?.classList.add("active");
  lesson?.classList.toggle("finished", reached === steps.length);
  for (const step of steps.slice(reached)) step.classList.add("later");
  for (const chain of lesson ? all(".chain", lesson) : []) {
    chain.classList.toggle("later", steps.indexOf(chain.querySelector(".step")) > Math.max(reached - 1, 0));
  }
  if (reached) {
    stop.classList.add("current");
    stop.previousElementSibling.classList.add("before");
  }

  position.value = lesson ? `${reached} / ${steps.length}` : "";
  document.querySelector("[data-do=mode]").textContent = isStepping() ? "See all" : "Step through";
  document.querySelector("[data-do=back]").disabled = current < 0;
  document.querySelector("[data-do=next]").disabled = current === stops.length - 1;
  // In a notebook's frame the page has no address to keep.
  if (location.protocol !== "about:") history.replaceState(null, "", stop ? `#${stop.id}` : location.href.split("#")[0]);
  if (!scroll) return;
  if (reached) stop.scrollIntoView({ block: "nearest" });
  else if (stop && !isStepping()) stop.scrollIntoView();
  else window.scrollTo(0, 0);
}

function follow(hash, stepping) {
  const index = stops.findIndex((stop) => `#${stop.id}` === hash);
  if (index >= 0) go(index, { stepping });
}

// From the whole page, stepping starts at the lesson in view.
function inView() {
  const isVisible = (element) => element.getBoundingClientRect().bottom > innerHeight / 4;
  const stop = stops[current];
  if (stop && isVisible(stop) && stop.getBoundingClientRect().top < innerHeight) return current;
  return Math.max(stops.indexOf(all(".lesson").find(isVisible)), 0);
}

function nextLesson(direction) {
  const lessons = all(".lesson");
  const lesson = lessons[lessons.indexOf(stops[current]?.closest(".lesson")) + direction];
  if (lesson) go(stops.indexOf(lesson), { stepping: isStepping() });
}

const actions = {
  next: () => go(isStepping() ? current + 1 : inView()),
  back: () => go(isStepping() ? current - 1 : inView()),
  top: () => go(-1),
  mode: () => (isStepping() ? go(current, { stepping: false }) : go(inView())),
  unfold: () => stops[current]?.matches(".step") && stops[current].toggleAttribute("open"),
  nextLesson: () => nextLesson(1),
  previousLesson: () => nextLesson(-1),
  theme() {
    const isDark = (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
    root.dataset.theme = isDark ? "light" : "dark";
  },
};
const keys = {
  ArrowRight: "next", ArrowLeft: "back", Home: "top", a: "mode", u: "unfold", d: "theme",
  n: "nextLesson", p: "previousLesson",
};
// A presenter's clicker sends these. On the whole page they scroll, as always.
const steppingKeys = { " ": "next", PageDown: "next", PageUp: "back", Escape: "mode" };

addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? (isStepping() && steppingKeys[event.key]);
  const isTaken = event.target.matches("input") || (event.key === " " && event.target.matches("button, summary"));
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  actions[action]();
});

// Switches. At most one hypothesis is off, on the whole page.

let switched = null;

function flip(id) {
  switched = id === switched ? null : id;
  for (const element of all(".step[data-fate], .node[data-fate], .lesson[data-fate]")) delete element.dataset.fate;
  for (const chip of all(".chip")) chip.setAttribute("aria-pressed", chip.dataset.switch === switched);
  for (const outcome of all(".outcome")) {
    outcome.open = outcome.dataset.switch === switched;
    if (!outcome.open) continue;
    const lesson = outcome.closest(".lesson");
    const nodes = all(".node").filter((node) => node.dataset.name === lesson.dataset.name);
    for (const element of [lesson, ...nodes]) element.dataset.fate = outcome.dataset.fate;
    for (const link of all("p[data-fate] a", outcome)) {
      document.getElementById(link.getAttribute("href").slice(1)).dataset.fate = link.parentElement.dataset.fate;
    }
  }
}

addEventListener("click", (event) => {
  const control = event.target.closest("[data-do], .chip, a[href^='#']");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.dataset.do) {
    actions[control.dataset.do]();
  } else if (control.dataset.switch) {
    // What opens above the chip must not move it from under the pointer.
    const top = control.getBoundingClientRect().top;
    flip(control.dataset.switch);
    scrollBy(0, control.getBoundingClientRect().top - top);
  } else {
    if (location.protocol !== "about:") history.pushState(null, "", control.getAttribute("href"));
    follow(control.getAttribute("href"), isStepping());
  }
  // After a click, the space bar steps on, and does not press the same thing again.
  if (event.detail) control.blur();
});
addEventListener("hashchange", () => (location.hash ? follow(location.hash, isStepping()) : go(-1)));

for (const node of all(".node")) {
  const arrows = all(".arrow").filter(({ dataset }) => [dataset.from, dataset.to].includes(node.dataset.name));
  node.addEventListener("pointerenter", () => arrows.forEach((arrow) => arrow.classList.add("lit")));
  node.addEventListener("pointerleave", () => arrows.forEach((arrow) => arrow.classList.remove("lit")));
}

// Sliders choose among frames that were computed when the page was written.

for (const panel of all(".panel")) {
  const frames = all(".frame", panel);
  panel.addEventListener("input", ({ target }) => {
    frames.forEach((frame, index) => frame.classList.toggle("shown", index === target.valueAsNumber));
    panel.querySelector("output").value = frames[target.valueAsNumber].dataset.setting;
    panel.querySelector(".reading").textContent = frames[target.valueAsNumber].dataset.reading;
  });
}

root.classList.add("has-script");
const opening = location.hash;
go(-1, { scroll: false });
follow(opening, opening.includes(":"));
