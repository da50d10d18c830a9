// The page follows its address, and every control only changes the address. So links, reload and Back all work alike.

const PAGE_SIZE = 25;
const COPIED_FOR = 2000; // milliseconds
const [section, form, list, more, count, shownCount, message, unfold, lost] = [
  "items", "item-filters", "item-list", "item-more", "item-count", "item-shown", "item-message", "item-unfold", "lost",
].map((id) => document.getElementById(id));
const controls = [...form.elements];
const gates = [...document.querySelectorAll(".gate")];
const number = (value) => value.toLocaleString("en");
let shown = { matches: [], pattern: null };
let isTyping = false;

const setAddress = (fields, how) => History.prototype[how].call(history, null, "", `#${new URLSearchParams(fields)}`);
const say = (place, text = "") => Object.assign(place, { textContent: text, hidden: !text });

function foldAsAsked(rows) {
  for (const row of rows) if (row.matches(".harmful")) row.open = unfold.control.checked;
  return rows;
}

async function showMore(view, size = PAGE_SIZE) {
  const isFirst = !view.drawn;
  const next = view.matches.slice(view.drawn, (view.drawn += size));
  await loadTexts(next);
  if (view !== shown) return;
  if (isFirst) list.replaceChildren();
  list.append(...foldAsAsked(next.map((item) => itemView(item, view.pattern))));
  more.hidden = view.drawn >= view.matches.length;
  unfold.hidden = !list.querySelector(".harmful");
  count.textContent = `${number(view.matches.length)} found`;
  shownCount.textContent = `Showing ${number(list.children.length)} of ${number(view.matches.length)}.`;
}

// Gives the parts of the address that no control offers. A select drops such a value.
function setControls(address) {
  return controls.flatMap((control) => {
    const value = address.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
    return control.value === value || control.name === "search" ? [] : [value];
  });
}

function goToPart(address, place) {
  const name = address.get("gate");
  const gate = gates.find((each) => each.dataset.gate === name);
  if (gate) gate.open = true;
  const part = name === null ? document.getElementById(location.hash.slice(1)) : gate;
  if (location.hash.length > 1 && !part) {
    const what = name === null ? `part named ${[...address.keys()][0]}` : `failed gate ${name}`;
    say(lost, `This report has no ${what}. The link may be to another run's report.`);
  }
  if (!place) (lost.hidden ? part : lost)?.scrollIntoView();
}

async function followAddress(place) {
  const address = new URLSearchParams(location.hash.slice(1));
  const unknown = setControls(address);
  const filters = Object.fromEntries(controls.map((control) => [control.name, control.value]));
  const id = address.get("item");
  if (id !== null) form.elements.search.value = filters.benchmark ? `Item ${id} of ${filters.benchmark}` : id;
  say(lost);
  if (id === null && !controls.some((control) => address.has(control.name))) goToPart(address, place);
  else if (!place) section.scrollIntoView();

  const view = (shown = { drawn: 0, pattern: id === null ? patternOf(filters.search) : null, isReady: false });
  count.textContent = "searching…";
  const notHere = `This run has nothing named ${unknown.join(" or ")}. The link may be to another run's report.`;
  const found = unknown.length ? { matches: [], message: notHere } : await find(filters, id);
  if (view !== shown) return;
  view.matches = found.matches;
  say(message, found.message);
  await showMore(view, place?.drawn || PAGE_SIZE);
  if (place && view === shown) returnTo(place);
  view.isReady = true;
}

function copy(button) {
  // Unlike navigator.clipboard, this works on a CI server without TLS.
  getSelection().selectAllChildren(button.previousElementSibling);
  button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = "Copy"), COPIED_FOR);
}

form.addEventListener("input", (event) => {
  const chosen = [...new FormData(form)].filter(([, value]) => value);
  const isSearch = event.target.name === "search";
  // One step of the history for a whole search, not for each letter.
  setAddress(chosen.length ? chosen : { search: "" }, isSearch && isTyping ? "replaceState" : "pushState");
  isTyping = isSearch;
  followAddress();
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => showMore(shown));
unfold.addEventListener("change", () => foldAsAsked(itemRows()));
for (const gate of gates) {
  gate.querySelector("summary").addEventListener("click", () => {
    if (!gate.open) setAddress({ gate: gate.dataset.gate }, "pushState");
  });
}
for (const button of document.querySelectorAll(".copy")) button.hidden = false;

document.addEventListener("click", (event) => {
  if (event.target.matches(".copy")) copy(event.target);
  // A link to where the page already is changes no address, but should still lead there.
  if (event.target.closest("a")?.hash === location.hash) {
    event.preventDefault();
    followAddress();
  }
});
for (const type of ["click", "scrollend"]) addEventListener(type, () => shown.isReady && rememberPlace(), { capture: true });
addEventListener("popstate", () => {
  isTyping = false;
  followAddress(history.state?.place);
});
form.hidden = false;
await followAddress(history.state?.place);
loadEveryText();
