// berth plan.

const costText = (cost) => cost.toFixed(cost < 10 ? 3 : 2);
const troubleColumns = [textColumn("Workload", "subject"), countColumn("Pods", "pods"), textColumn("Why", "reason")];

function mixTable(changes) {
  const rows = [...groupBy(changes, (node) => JSON.stringify([node.pool, node.type, node.zone, node.price]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, nodes]) => ({ ...nodes[0], ...Object.fromEntries(["keep", "add", "remove"].map(
      (change) => [change, sum(nodes, (node) => node.change === change)])) }));
  const price = { title: "Price of one", value: (row) => row.price ?? 0, cell: (row) => (row.price === null ? "–" : costText(row.price)) };
  return tableSection("Nodes by type", [textColumn("Pool", "pool"), textColumn("Type", "type"), textColumn("Zone", "zone"),
                                        countColumn("Keep", "keep"), countColumn("Add", "add"), countColumn("Remove", "remove"), price], rows);
}

function planMap({ report, before, after }) {
  const changes = new Map(report.changes.map((node) => [node.name, node]));
  const words = { keep: "kept", add: "added", remove: "removed" };
  const explain = (name) => {
    const { change, type, staysBecause } = changes.get(name);
    return h("p", null, `${type ? `This ${type}` : "It"} is ${words[change]}.`, staysBecause && ` It may not be removed: ${staysBecause}.`);
  };
  const marks = new Map(report.changes.filter((node) => node.staysBecause)
                          .map((node) => [node.name, { tone: "warning", label: "may not be removed" }]));
  const panes = [before.length > 0 && { title: "Before", nodes: before }, { title: "After", nodes: after }].filter(Boolean);
  const [pods, cpu, memory] = LOAD_METRICS;
  return mapSection("Nodes by zone", { panes, metrics: [cpu, memory, pods, ...acceleratorMetrics(after)], marks, explain });
}

function planView(data) {
  const { report, summary } = data;
  const unit = report.price === null ? "size" : "price";
  const [cost, now, packed] = ["", "Now", "IfPacked"].map((suffix) => report[unit + suffix]);
  const bound = report.lowerBound ?? report.sizeLowerBound;
  const title = unit === "price" ? "Price" : "Size";
  const proof = [
    `The scheduler places ${counted(report.pods, "pod")} on these nodes under ${counted(report.seeds, "seed")}` +
      (report.survive ? `, also after the loss of any ${report.survive}.` : "."),
    !report.holdsFromScratch && "That rests on where the pods are now: placed anew, they may need more.",
    ...report.factors.map((factor) => `${costText(factor.amount)} of the lower bound is because ${factor.cause}.`),
    report.nearestMiss && `The nearest cheaper nodes that were tried leave ${report.nearestMiss}`,
    packed !== null && packed < cost && `A profile that packs (MostAllocated) would save ${costText(cost - packed)} more.`];
  return [
    headline(report.holds ? "good" : "error", summary),
    tiles([`${title} now`, costText(now)], [`${title} planned`, costText(cost)], ["Lower bound", bound === null ? "–" : costText(bound)],
          ["Nodes added", report.add.length], ["Nodes removed", report.remove.length], ["Evictions", report.evictions]),
    report.notes.length > 0 && section("Before you start", bullets(report.notes)),
    tableSection("Not placed", troubleColumns, report.unplaced),
    tableSection("No nodes let these survive the loss", troubleColumns, report.exposed),
    planMap(data),
    mixTable(report.changes),
    bound !== null && section("How good it is", bullets(proof.filter(Boolean))),
    report.remove.length > 0 &&
      section("Order of drains", h("p", null, "Add the new nodes and cordon all of these. Then drain and delete each in turn."),
              report.drainFlags.length > 0 && h("pre", null, `kubectl drain ${report.drainFlags.join(" ")} NODE`),
              table([countColumn("Turn", "turn"), textColumn("Node", "name")], report.remove.map((name, index) => ({ name, turn: index + 1 })))),
    tableSection("May not be removed", [textColumn("Node", "name"), textColumn("Why", "staysBecause")],
                 report.changes.filter((node) => node.staysBecause)),
    notJudged(report),
  ];
}
