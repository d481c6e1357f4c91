// berth simulate, with or without a scenario.

const POD_COLUMN = { title: "Pod", value: nameOf };
const NODE_COLUMN = { title: "Node", value: (pod) => pod.node };

function beforeAndAfter({ report, before, after }) {
  const changes = new Map((report.nodes ?? []).map((node) => [node.name, node.change]));
  const leaves = (name) => ["drained", "lost"].includes(changes.get(name));
  const afterwards = after.map((node) => ({ ...node, cordoned: node.cordoned || leaves(node.name) }));
  const arrivals = groupBy(report.pods, (pod) => pod.node);
  const marks = new Map();
  for (const { node } of (report.blocked ?? []).flatMap((blockage) => blockage.pods))
    marks.set(node, { tone: "error", label: "cannot be emptied" });
  const earlier = new Set(before);
  const placed = { title: "Pods placed", text: number,
                   value: (node) => (earlier.has(node) ? 0 : arrivals.get(node.name)?.length ?? 0) };
  const explain = (name) => h("p", null, `${counted(arrivals.get(name)?.length ?? 0, "pod")} placed on it.`,
                              (changes.get(name) ?? "kept") !== "kept" && ` It is ${changes.get(name)}.`);
  return mapSection("Nodes by zone", { panes: [{ title: "Before", nodes: before }, { title: "After", nodes: afterwards }],
                                       metrics: [...loadMetrics(afterwards), placed], closed: "takes no pods", marks, explain });
}

function placedColumns(pods) {
  const victims = (pod) => (pod.preemption?.victims ?? []).map(victimText).join("; ");
  return [POD_COLUMN, pods.some((pod) => pod.from) && { title: "From", value: (pod) => pod.from ?? "" },
          { title: "To", value: (pod) => pod.node },
          pods.some((pod) => pod.devices) && { title: "Devices", value: (pod) => (pod.devices ?? []).map(deviceText).join(", ") },
          pods.some((pod) => pod.preemption) && { title: "Evicts", value: victims }].filter(Boolean);
}

const WORKLOAD_CHANGE_COLUMNS = [
  WORKLOAD_COLUMN, countColumn("Pods", "pods"), countColumn("Moves", "disrupted"), countColumn("Most of one pod", "mostMoves"),
  countColumn("Pending", "pending"), countColumn("Lost", "lost"),
  { title: "Ready pods", value: (row) => +row.noReadyPod,
    cell: (row) => (row.noReadyPod ? badge("warning", row.lost + row.pending < row.pods ? "none for a time" : "none left") : "always some") }];

const rollFixes = (roll) => roll?.fixes.length > 0 &&
  section("What lets it finish", roll.fixes.map((fix) => [h("p", null, fix.summary), fix.commands.map((line) => h("pre", null, line))]));

function rollSteps(roll) {
  const names = (title, field) => ({ title, value: (step) => step[field].join(", ") });
  const steps = roll?.steps.map((step, index) => ({ ...step, step: index + 1 }));
  return tableSection("Steps", [countColumn("Step", "step"), names("Added", "added"), names("Drained", "drained"), countColumn("Evicted", "evicted")], steps);
}

function simulateView(data) {
  const { report, summary } = data;
  const { lostPods = [], drainFlags = [], brokenGangs = [] } = report;
  const [placed, pending, rejected] =
    ["schedulable", "unschedulable", "rejected"].map((verdict) => report.pods.filter((pod) => pod.verdict === verdict));
  const blocked = (report.blocked ?? []).flatMap(({ budgets, message, pods }) =>
    pods.map((pod) => ({ ...pod, message: `${budgets.map(nameOf).join(", ")}: ${message}` })));
  const why = { title: "Why", value: (pod) => [pod.message, ...(pod.poolReasons ?? [])].join(" · ") };
  const causes = { NoController: "no controller makes another", JobFails: "its Job fails" };
  const troubles = [["Pending", pending], ["Rejected", rejected],
                    ...(report.blocked ? [["Not evicted", blocked], ["Lost", lostPods]] : [])];
  return [
    headline(troubles.some(([, pods]) => pods.length) || report.roll?.finished === false ? "error" : "good", summary),
    tiles(["Placed", placed.length], ...troubles.map(([label, pods]) => [label, pods.length, "error"])),
    rollFixes(report.roll),
    beforeAndAfter(data),
    tableSection("Pending", [POD_COLUMN, why], pending),
    tableSection("Rejected", [POD_COLUMN, why], rejected),
    tableSection("Held by a disruption budget", [POD_COLUMN, NODE_COLUMN, why], blocked),
    tableSection("Lost", [POD_COLUMN, NODE_COLUMN, { title: "Why", value: (pod) => causes[pod.cause] }], lostPods),
    tableSection("Data that is lost or left behind",
                 [POD_COLUMN, NODE_COLUMN, { title: "Volume", value: (pod) => `${pod.volume} ${pod.claim ?? ""}` }], report.localData),
    brokenGangs.length > 0 && section("Gangs broken", bullets(brokenGangs.map((gang) =>
      `${nameOf(gang)} needs ${gang.minimum}, loses ${gang.lost} of ${gang.members}, and ${gang.wholeAgain ? "is made whole again" : "stays short"}`))),
    drainFlags.length > 0 && section("kubectl drain needs", h("pre", null, drainFlags.join(" "))),
    tableSection("By workload", WORKLOAD_CHANGE_COLUMNS, report.workloads),
    poolSections(report),
    rollSteps(report.roll),
    tableSection("Placed", placedColumns(placed), placed),
    tableSection("Scaled down", [POD_COLUMN, NODE_COLUMN], report.scaledDown),
    notJudged(report),
  ];
}
