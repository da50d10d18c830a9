// The items: unpacking them, and finding those that the filters ask for.

async function unpack(script) {
  const characters = atob(script.textContent);
  const packed = new Uint8Array(characters.length);
  for (let place = 0; place < packed.length; place++) packed[place] = characters.charCodeAt(place);
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const folded = (text) => text.toLowerCase().normalize().replaceAll("ё", "е");

const index = await unpack(document.getElementById("item-index"));
const items = index.items.map(([benchmark, id, status, group, isUnsure]) => {
  return { benchmark, id, status, group, isUnsure, heading: `Item ${id} of ${benchmark}`, block: null, texts: null };
});
const foldedPreambles = index.preambles.map(folded);
const blocks = [...document.querySelectorAll(".item-block")].map((script, number) => {
  const held = items.slice(...index.blocks[number]);
  let loading;
  async function load() {
    (await unpack(script)).forEach((texts, place) => {
      const replies = [...texts.steps, ...texts.replies, ...texts.more].map(([, parts]) => parts.join(""));
      Object.assign(held[place], { texts, words: folded([texts.reading, ...texts.categories, texts.prompt, ...replies].join("\n")) });
    });
  }
  const block = { load: () => (loading ??= load()) };
  for (const item of held) item.block = block;
  return block;
});

const loadTexts = (some) => Promise.all([...new Set(some.map((item) => item.block))].map((block) => block?.load()));

// One at a time, so that the page stays quick meanwhile.
async function loadEveryText() {
  for (const block of blocks) await block.load();
}

// Quotes, brackets and stops around a word come with pasting. Any other sign is meant, as in 10% or -50.
const PASTED = /^[\p{Term}\p{QMark}\p{Ps}\p{Pe}…]+|[\p{Term}\p{QMark}\p{Ps}\p{Pe}…]+$/gu;

function wordsOf(search) {
  const words = folded(search).split(/\s+/).filter(Boolean);
  return words.map((word) => word.replace(PASTED, "") || word);
}

const foldedHeading = (item) => (item.foldedHeading ??= folded(item.heading));

function hasWords(item, words) {
  const others = words.filter((word) => !(foldedHeading(item).includes(word) || item.words?.includes(word)));
  // Solved examples are shared by thousands of items, so they can only add to a match.
  const preamble = foldedPreambles[item.texts?.preamble] ?? "";
  return others.length < words.length && others.every((word) => preamble.includes(word));
}

const HEADING = /item (.+?) of ([\p{L}\d_-]+(?:\.[\p{L}\d_-]+){2,})/u;
const LIKE_AN_ID = /^(\d+|[\da-f]{10})$/;

// Each search gives its matches, and a message if they are not what was asked for.
function named(among, isIt, name) {
  const matches = among.filter(isIt);
  if (matches.length) return { matches };
  return { matches, message: items.some(isIt) ? `The filters hide item ${name}.` : `This run has no item ${name}.` };
}

async function searched(among, search) {
  const [, id, benchmark] = folded(search).replace(/\s+/g, " ").match(HEADING) ?? [];
  if (id) return named(among, (item) => folded(item.id).replace(/\s+/g, " ") === id && folded(item.benchmark) === benchmark, `${id} of ${benchmark}`);
  await loadTexts(among);
  const words = wordsOf(search);
  const found = among.filter((item) => hasWords(item, words));
  const isNamed = (item) => words.includes(item.id.toLowerCase());
  const matches = [...found.filter(isNamed), ...found.filter((item) => !isNamed(item))];
  if (words.length > 1 || !LIKE_AN_ID.test(words[0]) || found.some(isNamed)) return { matches };
  return { matches, message: `No item here has the id ${words[0]}.${matches.length ? " Those below only contain it." : ""}` };
}

const GROUPS = {
  worse: (item) => item.group === "worse",
  missed: (item) => item.group === "worse" || item.group === "missed",
  near: (item) => item.group === "near",
  right: (item) => item.group === "right",
  unsure: (item) => item.isUnsure,
};

async function find({ of, benchmark, status, group, search }, id) {
  const among = (of ? index.sets[of].map((place) => items[place]) : items).filter(
    (item) =>
      (!benchmark || item.benchmark === benchmark) && (!status || item.status === status) && (!group || GROUPS[group](item)),
  );
  if (id !== null) return named(among, (item) => item.id === id, benchmark ? `${id} of ${benchmark}` : id);
  return search.trim() ? searched(among, search) : { matches: among };
}
