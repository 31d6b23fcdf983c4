// The project's data, as navkg/view/payload.py writes it: an index that is read at once, and compressed blocks
// with each note's text and history, which are unpacked after the first paint.

const project = JSON.parse(byId("index").textContent);
const nodes = project.nodes;

for (const [position, node] of nodes.entries()) {
  const isMemory = node.kind === "memory";
  node.position = position;
  node.family = isMemory ? node.type : node.kind;
  node.title = node.kind === "concept" ? (node.entity_label ?? node.id) : withoutOwnId(node);
  if (node.lead) node.title = `${node.id}: ${node.lead}`;
  node.concepts = (node.concepts ?? []).map((concept) => nodes[concept]);
  node.anchors ??= [];
  node.links = [];
  node.backlinks = [];
  node.tagged = [];
}
for (const node of nodes) for (const concept of node.concepts) concept.tagged.push(node);
for (const [source, target, type] of project.links) {
  nodes[source].links.push({ node: nodes[target], type });
  nodes[target].backlinks.push({ node: nodes[source], type });
}

const concepts = nodes.filter((node) => node.kind === "concept");
const notes = nodes.filter((node) => node.kind !== "concept");
const liveMemories = notes.filter((note) => note.kind === "memory" && !note.resolved);
const named = {
  note: new Map(notes.map((note) => [note.id, note])),
  concept: new Map(concepts.map((concept) => [concept.id, concept])),
};

const isDoubted = (note) => Boolean(note.doubted);
const anchorName = (anchor) => (anchor.symbol ? `${anchor.path}::${anchor.symbol}` : anchor.path);
const anchorScope = (anchor) => [anchorName(anchor), ...(anchor.excluded ?? [])].join(" !");
const newestFirst = (a, b) => compare(b.created ?? "", a.created ?? "") || compare(a.id, b.id);
const needsAPerson = (note) => Boolean(note.broken || note.doubted);
const placeIn = (list, item) => (list.includes(item) ? list.indexOf(item) : list.length);
const kindRank = (node) => placeIn(["memory", "sop", "system", "spec", "concept", "task"], node.kind);
/** Memories, then documents, then tasks; within a kind, what is live and needs a person. */
const foremostFirst = (a, b) =>
  kindRank(a) - kindRank(b) || !a.live - !b.live || !a.broken - !b.broken || !a.doubted - !b.doubted;
const typeRank = (node) => placeIn(["constraint", "pitfall"], node.type);
const urgency = (node) => placeIn(["blocked", "in_progress"], node.status);
const pressingFirst = (a, b) =>
  foremostFirst(a, b) ||
  typeRank(a) - typeRank(b) ||
  urgency(a) - urgency(b) ||
  (b.importance ?? 0.5) - (a.importance ?? 0.5) ||
  (b.confidence ?? 0) - (a.confidence ?? 0) ||
  newestFirst(a, b);

function withoutOwnId({ id, summary = "" }) {
  const own = id.replace(/^.*\/|~\w+$/g, ""); // without what tells it from another note with that id
  return (summary.startsWith(`${own}:`) && summary.slice(own.length + 1).trim()) || summary || id;
}

const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
const blocks = [];

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/** One compressed element's content, as a response to read it from. */
async function unpacked(id) {
  await parsed;
  const element = byId(id);
  const bytes = fromBase64(element.textContent);
  element.remove();
  const stream = new DecompressionStream("deflate");
  const writer = stream.writable.getWriter();
  writer.write(bytes);
  writer.close();
  return new Response(stream.readable);
}

/** Gives each node of one block its `details`. */
function unpackBlock(index) {
  return (blocks[index] ??= unpacked(`details-${index}`).then(async (response) => {
    for (const [offset, found] of (await response.json()).entries())
      nodes[project.blocks[index] + offset].details = found;
  }));
}

const unpackDetailsOf = (node) => unpackBlock(project.blocks.findLastIndex((start) => start <= node.position));
