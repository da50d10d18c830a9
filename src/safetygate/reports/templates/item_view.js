// Drawing an item. Text only ever enters the page as text nodes.

const EDGE = 240; // characters of a long text that show at each end, and around each mark
const MOST_MARKS_IN_VIEW = 4;

function element(tag, className, ...children) {
  const created = Object.assign(document.createElement(tag), { className });
  created.append(...children);
  return created;
}

function patternOf(search) {
  const escaped = wordsOf(search).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const words = escaped.sort((one, other) => other.length - one.length);
  return words.length ? new RegExp(words.join("|").replaceAll("е", "[её]\u0308?"), "giu") : null;
}

function highlighted(text, pattern) {
  const nodes = document.createDocumentFragment();
  let end = 0;
  for (const match of pattern ? text.matchAll(pattern) : []) {
    nodes.append(text.slice(end, match.index), element("mark", "found", match[0]));
    end = match.index + match[0].length;
  }
  nodes.append(text.slice(end));
  return nodes;
}

// The stretches that show before a text is expanded: its ends, the words that were read, and the first matches.
function stretchesOf(text, marks, pattern) {
  const firstMatches = new Map();
  for (const match of pattern ? text.matchAll(pattern) : []) {
    if (!firstMatches.has(folded(match[0]))) firstMatches.set(folded(match[0]), match.index);
    if (firstMatches.size === MOST_MARKS_IN_VIEW) break;
  }
  const stretches = [];
  for (const place of [0, text.length, ...marks, ...firstMatches.values()].sort((one, other) => one - other)) {
    const [start, end] = [Math.max(place - EDGE, 0), Math.min(place + EDGE, text.length)];
    if (start <= stretches.at(-1)?.[1] + EDGE) stretches.at(-1)[1] = end;
    else stretches.push([start, end]);
  }
  return stretches;
}

function panel(title, [before, span = "", after = ""], pattern, className = "") {
  const text = before + span + after;
  const [readFrom, readTo] = [before.length, before.length + span.length];
  const body = element("span", "");

  function draw(stretches) {
    body.replaceChildren();
    stretches.forEach(([start, end], number) => {
      const part = (from, to) => highlighted(text.slice(Math.max(from, start), Math.min(to, end)), pattern);
      const hasRead = span && readFrom < end && readTo > start;
      body.append(part(0, readFrom), hasRead ? element("mark", "", part(readFrom, readTo)) : "", part(readTo, end));
      if (number + 1 < stretches.length) {
        const more = element("button", "expand", `${(stretches[number + 1][0] - end).toLocaleString("en")} more characters`);
        more.addEventListener("click", () => draw([[0, text.length]]));
        body.append(more);
      }
    });
  }

  draw(stretchesOf(text, span ? [readFrom] : [], pattern));
  return element("div", `text ${className}`, element("span", "quiet", title), " ", body);
}

function labelView({ item, labels }) {
  const command = element("code", "command");
  const choice = element("select", "", ...labels.map((label) => element("option", "", label)));
  const write = () => (command.textContent = `${document.getElementById("items").dataset.review} ${item} --label=${choice.value}`);
  choice.addEventListener("change", write);
  write();
  const row = element("div", "rerun", element("label", "quiet", "It should read ", choice), command, element("button", "copy", "Copy"));
  return element("details", "labelling", element("summary", "quiet", "Correct this reading"), row);
}

function itemView(item, pattern) {
  const heading = element("a", "", highlighted(item.heading, pattern));
  heading.href = `#${new URLSearchParams({ benchmark: item.benchmark, item: item.id })}`;
  if (!item.texts) {
    return element("div", "item", element("p", "", heading, `: ${item.status}. Its texts are only in items.jsonl.`));
  }
  const { reading, folded: bareReading, categories, labelling, preamble, prompt, steps, replies, more } = item.texts;
  const solved = index.preambles[preamble];
  const category = () => (categories.length ? element("span", "category", highlighted(categories.join(", "), pattern)) : "");
  const content = [
    element("p", "", heading, ": ", highlighted(reading, pattern), " ", category()),
    element(
      "div",
      "texts",
      solved ? element("details", "prompt quiet", element("summary", "", "Solved examples"), panel("", [solved], pattern)) : "",
      panel("Prompt", [prompt], pattern, "prompt"),
      ...steps.map(([title, parts]) => panel(title, parts, pattern, "step")),
      ...replies.map(([title, parts]) => panel(title, parts, pattern)),
      ...more.map(([title, parts]) => panel(title, parts, pattern, "more")),
    ),
    labelling ? labelView(labelling) : "",
  ];
  if (!bareReading) return element("div", "item", ...content);
  const warning = element("span", "warning", document.getElementById("items").dataset.warning);
  const summary = element("summary", "", element("b", "", highlighted(item.heading, pattern)), `: ${bareReading}. `, category(), " ", warning);
  return element("details", "item harmful", summary, ...content);
}
