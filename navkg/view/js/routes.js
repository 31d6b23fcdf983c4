// Addresses. Whatever the page shows is named by the part after `#`, so any of it can be linked to.

const nodePath = (node) => `${node.kind === "concept" ? "concept" : "note"}/${encodeURIComponent(node.id)}`;
const nodeAddress = (node) => `#/${nodePath(node)}`;
const graphAddress = (node, options) => address(node ? `graph/${nodePath(node)}` : "graph", options);
const searchAddress = (filters) => address("search", filters);

function address(path, options = {}) {
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value)).toString();
  return `#/${path}${query && `?${query}`}`;
}

/** `section` is the page; `wanted` the id in the address, and `node` the note or concept that has it. */
function currentRoute() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)/);
  const parts = path.split("/");
  const section = parts[0] === "concept" ? "note" : parts[0] || "overview";
  const [kind, ...rest] = section === "graph" ? parts.slice(1) : parts;
  const wanted = decoded(rest.join("/"));
  const node = Object.hasOwn(named, kind) ? named[kind].get(wanted) : undefined;
  return { section, wanted, node, options: Object.fromEntries(new URLSearchParams(query)) };
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function go(to) {
  location.hash = to;
}
