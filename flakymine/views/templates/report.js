"use strict";

const FIRST_ROWS = 50;
const byId = (id) => document.getElementById(id);
const [overview, detail, answers, table] = ["overview", "detail", "answers", "all"].map(byId);
const headings = Array.from(table.querySelectorAll("th[data-key]"));
const collator = new Intl.Collator(undefined, { numeric: true });
const wholeTitle = document.title;

// ---- Finding a test

// Spellings of one test differ mostly in their separators.
const words = (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+(?:-[\p{L}\p{N}_]+)*/gu) ?? [];
const phrase = (text) => ` ${words(text).join(" ")} `;

const rows = Array.from(table.tBodies[0].rows, (element, index) => {
  const cells = Array.from(element.cells, (cell) => cell.textContent.trim());
  const { id, project, shown, also } = element.dataset;
  const name = element.querySelector("a").textContent;
  const names = JSON.parse(element.dataset.names).map(phrase);
  const text = `${cells[0]} ${cells[1]} ${id} ${also} ${names}`.toLowerCase();
  return { element, index, cells, id, project, shown, name, names, text };
});

function withAllWords(candidates, query) {
  const wanted = words(query.replace(/\.py\b/g, ""));
  return candidates.filter((row) => wanted.every((word) => row.text.includes(word)));
}

// A log spells a test with more around it: a verdict, a time, parameters, a path. Of the tests
// whose whole name stands in the line, those count whose file or class agrees best with it.
function namedIn(candidates, line) {
  const said = phrase(line);
  const named = candidates.filter((row) => row.names.some((name) => said.includes(name)));
  const agreement = (row) =>
    new Set(words(row.id).filter((word) => said.includes(` ${word} `))).size +
    said.lastIndexOf(row.names[0]) / said.length / 2;
  const best = Math.max(...named.map(agreement));
  return named.filter((row) => agreement(row) === best);
}

function search(candidates, query) {
  const found = withAllWords(candidates, query);
  return found.length ? found : namedIn(candidates, query);
}

// ---- The page's state, which lives in its address

const address = () => new URLSearchParams(location.hash.slice(1));

function go(changes, { isStep = false, place = isStep ? null : history.state } = {}) {
  const state = address();
  for (const [key, value] of Object.entries(changes)) {
    if (value) state.set(key, value);
    else state.delete(key);
  }
  history[isStep ? "pushState" : "replaceState"](place, "", `#${state}`);
  return show({ moves: isStep });
}

function notePlace(link) {
  const row = link && { section: link.closest("section")?.id, href: link.getAttribute("href") };
  history.replaceState({ y: scrollY, ...row }, "");
}

function restorePlace(state, test) {
  const place = history.state;
  const links = byId(place?.section)?.querySelectorAll("a") ?? [];
  const link = Array.from(links).find((one) => one.getAttribute("href") === place.href);
  (test ? detail.querySelector("h1") : link)?.focus({ preventScroll: true });
  const section = byId(state.get("at") ?? location.hash.slice(1));
  if (place?.y !== undefined || test || !section) scrollTo(0, place?.y ?? 0);
  else (link ?? section).scrollIntoView({ block: link ? "center" : "start" });
}

// ---- Showing a state

function markupOf(stored) {
  if (!("packed" in stored.dataset)) return stored.text;
  const bytes = Uint8Array.from(atob(stored.text), (character) => character.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

const views = new Map([[answers.dataset.view, { dataset: {}, text: answers.innerHTML }]]);
for (const stored of document.querySelectorAll("script[data-view]")) {
  views.set(stored.dataset.view, stored);
}

function showRows(state, candidates) {
  const sort = state.get("sort") ?? table.dataset.sort;
  const sign = sort.startsWith("-") ? -1 : 1;
  const column = headings.findIndex((heading) => heading.dataset.key === sort.replace("-", ""));
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column]?.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const matches = search(candidates, state.get("q") ?? "");
  matches.sort((a, b) => sign * collator.compare(a.cells[column], b.cells[column]));
  const shown = state.has("all") ? matches : matches.slice(0, FIRST_ROWS);
  const fragment = document.createDocumentFragment();
  for (const row of shown) fragment.append(row.element);
  table.tBodies[0].replaceChildren(fragment);
  byId("more").hidden = shown.length === matches.length;
  byId("shown").textContent = matches.length
    ? `Showing ${shown.length} of ${matches.length}`
    : "Nothing matches";
}

// The test that a link means, and what to tell the reader if that is not plain.
function linkedTest(name, candidates) {
  const whole = rows.filter((row) => row.shown !== "sure");
  const exact = [...candidates, ...whole].find((row) => row.id === name);
  if (exact || !name) return [exact];
  const tries = [namedIn(candidates, name), namedIn(whole, name), withAllWords(whole, name)];
  const found = tries.find((one) => one.length) ?? [];
  if (found.length === 1) {
    return [found[0], found[0].name === name ? "" : `This is the closest match for “${name}”.`];
  }
  const ids = found.slice(0, 5).map((row) => row.id);
  return [null, found.length
    ? `“${name}” can mean ${found.length} tests, such as ${ids.join(", ")}. Search for it below.`
    : `No flaky test in this report is called “${name}”.`];
}

let showings = 0;

async function show({ moves = true } = {}) {
  const showing = ++showings;
  const state = address();
  const level = state.has("sure") && views.has("sure ") ? "sure" : "all";
  const project = views.has(`${level} ${state.get("project")}`) ? state.get("project") : "";
  const candidates = rows.filter(
    (row) => ["both", level].includes(row.shown) && (!project || row.project === project),
  );
  const [test, notice] = linkedTest(state.get("test"), candidates);
  const view = `${level} ${project}`;
  // Markup that was written, and escaped, with the rest of the page.
  const newAnswers = view !== answers.dataset.view && (await markupOf(views.get(view)));
  const timeline = test && (await markupOf(byId(`timeline-${test.index}`)));
  if (showing !== showings) return;
  if (newAnswers) [answers.innerHTML, answers.dataset.view] = [newAnswers, view];
  detail.innerHTML = timeline || "";
  [overview.hidden, detail.hidden] = [Boolean(test), !test];
  Object.assign(byId("notice"), { hidden: !notice, textContent: notice });
  byId("project").value = project;
  byId("sure").checked = level === "sure";
  const query = state.get("q") ?? "";
  if (byId("search").value !== query) byId("search").value = query;
  for (const more of overview.querySelectorAll("details")) more.open = state.has(more.id);
  const named = test?.project ?? project;
  const title = named && named !== "-" ? `Flaky tests in ${named}` : wholeTitle;
  byId("heading").textContent = title;
  document.title = test ? `${test.name} · ${title}` : title;
  showRows(state, candidates);
  table.classList.add("ready");
  if (moves) restorePlace(state, test);
}

// ---- What the reader does

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  notePlace(link);
  const target = link.getAttribute("href").slice(1);
  const test = new URLSearchParams(target).get("test");
  const row = rows.find((one) => one.id === address().get("test"));
  const href = row?.element.querySelector("a").getAttribute("href");
  go({ test, at: test ? "" : target }, { isStep: true, place: test ? null : { section: target, href } });
});
overview.addEventListener("toggle", ({ target }) => {
  if (target.open !== address().has(target.id)) go({ [target.id]: target.open && "1" });
}, true);
byId("search").addEventListener("input", ({ target }) => go({ q: target.value }));
byId("project").addEventListener("change", ({ target }) => go({ project: target.value }));
byId("sure").addEventListener("change", ({ target }) => go({ sure: target.checked && "1" }));
byId("more").addEventListener("click", async () => {
  await go({ all: "1" });
  table.tBodies[0].rows[FIRST_ROWS].querySelector("a").focus();
});
for (const [column, heading] of headings.entries()) {
  heading.querySelector("button").addEventListener("click", () => {
    const now = heading.getAttribute("aria-sort");
    const ascends = now ? now === "descending" : column < 2;
    go({ sort: `${ascends ? "" : "-"}${heading.dataset.key}` });
  });
}
let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(() => history.replaceState({ ...history.state, y: scrollY }, ""), 150);
});
addEventListener("popstate", () => show());
history.scrollRestoration = "manual";
show();
