// The report of `navkg health`.

const SEVERITIES = {
  defect: ["bad", "defects"],
  warning: ["warn", "warnings"],
  advisory: ["plain", "advisories"],
  notice: ["plain", "notices"],
};

function healthRing() {
  const { score, ok } = project.health;
  const tone = !ok ? "bad" : score >= 90 && !notes.some(needsAPerson) ? "good" : "warn";
  return el(
    `.ring.${tone}`,
    { style: { "--share": score / 100 }, role: "img", "aria-label": `${score} out of 100` },
    el("b", score),
  );
}

function healthVerdict() {
  const { ok, groups } = project.health;
  const pressing = attentionCounts();
  const counts = Object.entries(SEVERITIES).flatMap(([severity, [, many]]) => {
    const count = groups.reduce((sum, group) => sum + (group.severity === severity ? group.count : 0), 0);
    // A notice clears by itself.
    return count && severity !== "notice" ? plural(count, severity, many) : [];
  });
  return [
    el("p.verdict", !ok ? "Needs repair" : pressing.length ? "Needs a person" : "No defects"),
    el("p.muted", [...pressing, ...counts].join(", ") || "Nothing to look at"),
  ];
}

/** A finding's fix may offer several commands. */
const remedy = (fix) =>
  fix.split(/(, (?:or|then) )/).map((part) => (/^(?:navkg|git|\$EDITOR) /.test(part) ? shell(part) : part));

function finding({ message, path, line, node, fix }) {
  const place = line ? `${path}:${line}` : path;
  const note = nodes[node];
  return el(
    ".finding",
    { tabindex: -1 },
    note && el("a.title", { href: nodeAddress(note) }, titleOf(note)),
    el("p", message),
    el(".details", path && el("span.path", place), el("span", remedy(fix))),
  );
}

function healthPage() {
  const group = ({ severity, code, count, findings }) =>
    card(
      [capitalised(spaced(code)), flag(SEVERITIES[severity][0], severity)],
      count,
      paged(findings, 5, finding, 25),
      count > findings.length &&
        el(
          "p.footnote",
          `The page holds the first ${findings.length}; `,
          shell("navkg health --json"),
          " lists them all.",
        ),
    );
  const page = el(
    ".reading",
    el("header.heading.health", healthRing(), el("div", el("h1", "Health"), healthVerdict())),
    attentionCard(),
    project.health.groups.map(group),
  );
  return { title: "Health", page };
}
