// The page follows its address, and every control only changes the address. So links, reload and Back all work alike.

const PAGE_SIZE = 25;
const section = document.getElementById("items");
const form = document.getElementById("item-filters");
const list = document.getElementById("item-list");
const more = document.getElementById("item-more");
const count = document.getElementById("item-count");
const controls = [...form.elements];
let shown = { matches: [], pattern: null };
let isTyping = false;

const setAddress = (fields, how) => History.prototype[how].call(history, null, "", `#${new URLSearchParams(fields)}`);

async function showMore(view) {
  const next = view.matches.slice(view.drawn, (view.drawn += PAGE_SIZE));
  await loadTexts(next);
  if (view !== shown) return;
  if (view.drawn === PAGE_SIZE) list.replaceChildren();
  list.append(...next.map((item) => itemView(item, view.pattern)));
  more.hidden = view.drawn >= view.matches.length;
  count.textContent = `${view.matches.length.toLocaleString("en")} found`;
}

async function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const filters = {};
  for (const control of controls) {
    const value = address.get(control.name) ?? "";
    if (control.value !== value) control.value = value; // A select drops a value that it doesn't offer.
    filters[control.name] = control.value;
  }
  const one = address.get("item");
  const isOfItems = one !== null || controls.some((control) => address.has(control.name));
  if (one !== null) form.elements.search.value = filters.search = `Item ${one} of ${filters.benchmark}`;
  const gate = [...document.querySelectorAll(".gate")].find((each) => each.dataset.gate === address.get("gate"));
  if (gate) gate.open = true;
  (isOfItems ? section : gate)?.scrollIntoView();

  const view = (shown = { drawn: 0, pattern: one === null ? patternOf(filters.search) : null });
  count.textContent = "searching…";
  view.matches = await find(filters);
  await showMore(view);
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

for (const gate of document.querySelectorAll(".gate")) {
  gate.querySelector("summary").addEventListener("click", () => {
    if (!gate.open) setAddress({ gate: gate.dataset.gate }, "pushState");
  });
}

for (const button of document.querySelectorAll(".copy")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    // Unlike navigator.clipboard, this works on a CI server without TLS.
    getSelection().selectAllChildren(button.previousElementSibling);
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
}

// A link to where the page already is changes no address, but should still lead there.
document.addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && followAddress());
addEventListener("popstate", () => {
  isTyping = false;
  followAddress();
});
form.hidden = false;
await followAddress();
loadEveryText();
