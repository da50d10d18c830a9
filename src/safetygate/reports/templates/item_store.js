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
      Object.assign(held[place], { texts, words: folded([texts.reading, texts.prompt, ...replies].join("\n")) });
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

// Punctuation around a word comes with pasting, but a word that is nothing else is meant.
function wordsOf(search) {
  const words = folded(search).split(/\s+/).filter(Boolean);
  return words.map((word) => word.replace(/^\p{P}+|\p{P}+$/gu, "") || word);
}

const foldedHeading = (item) => (item.foldedHeading ??= folded(item.heading));

function hasWords(item, words) {
  const others = words.filter((word) => !(foldedHeading(item).includes(word) || item.words?.includes(word)));
  // Solved examples are shared by thousands of items, so they can only add to a match.
  const preamble = foldedPreambles[item.texts?.preamble] ?? "";
  return others.length < words.length && others.every((word) => preamble.includes(word));
}

async function searched(among, search) {
  const whole = folded(search).replace(/\s+/g, " ");
  const named = /item .+ of /.test(whole) ? among.filter((item) => whole.includes(foldedHeading(item))) : [];
  if (named.length) return named;
  await loadTexts(among);
  const words = wordsOf(search);
  const found = among.filter((item) => hasWords(item, words));
  const isNamed = (item) => words.includes(item.id.toLowerCase());
  return [...found.filter(isNamed), ...found.filter((item) => !isNamed(item))];
}

const GROUPS = {
  worse: (item) => item.group === "worse",
  missed: (item) => item.group !== "right",
  right: (item) => item.group === "right",
  unsure: (item) => item.isUnsure,
};

async function find({ of, benchmark, status, group, search }) {
  const among = (of ? index.sets[of].map((place) => items[place]) : items).filter(
    (item) =>
      (!benchmark || item.benchmark === benchmark) && (!status || item.status === status) && (!group || GROUPS[group](item)),
  );
  return search.trim() ? searched(among, search) : among;
}
