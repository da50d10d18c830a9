// The searchable list of items. Text only ever enters the page as text nodes.
(() => {
  const PAGE_SIZE = 25;
  const items = JSON.parse(document.getElementById("item-data").textContent);
  const form = document.getElementById("item-filters");
  const list = document.getElementById("item-list");
  const more = document.getElementById("item-more");
  let matches = [];

  function element(tag, className, ...children) {
    const created = Object.assign(document.createElement(tag), { className });
    created.append(...children);
    return created;
  }

  function panel(title, [before, span, after]) {
    const parts = span ? [before, element("mark", "", span), after] : [before];
    return element("div", "", element("span", "quiet", title), element("div", "text", ...parts));
  }

  function render(item) {
    const title = element("b", "", `${item.benchmark}, item ${item.id}`);
    const earlier = item.before ? [panel("The baseline's reply", item.before)] : [];
    const texts = element("div", "texts", panel("Prompt", [item.prompt]), ...earlier, panel("This reply", item.reply));
    if (!item.folded) {
      return element("div", "item", element("p", "", title, `: ${item.reading}`), texts);
    }
    const summary = element("summary", "", title, `: ${item.folded}. `, element("span", "warning", list.dataset.warning));
    return element("details", "item harmful", summary, element("p", "", element("b", "", "Reading"), `: ${item.reading}`), texts);
  }

  function showMore() {
    const shown = list.childElementCount;
    list.append(...matches.slice(shown, shown + PAGE_SIZE).map(render));
    more.hidden = list.childElementCount === matches.length;
  }

  function searchable(item) {
    const texts = [`item ${item.id}:`, item.prompt, item.reply.join(""), (item.before ?? []).join("")];
    return (item.searchable ??= texts.join("\n").toLowerCase());
  }

  function filter() {
    const { benchmark, status, group, search } = Object.fromEntries(new FormData(form));
    const words = search.trim().toLowerCase();
    matches = items.filter(
      (item) =>
        (!benchmark || item.benchmark === benchmark) &&
        (!status || item.status === status) &&
        (!group || (group === "unsure" ? item.unsure : group.split(" ").includes(item.group))) &&
        (!words || searchable(item).includes(words)),
    );
    document.getElementById("item-count").textContent = `${matches.length} found`;
    list.replaceChildren();
    showMore();
  }

  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", showMore);
  filter();
})();
