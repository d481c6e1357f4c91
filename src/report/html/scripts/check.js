// berth check.

const REMARK_TONES = { pass: "good", unknown: "unknown", note: "info", warning: "warning", error: "error" };

const replicaParts = (workload) => [
  { name: "scheduled", value: workload.scheduled, series: 2 },
  { name: "admitted only", value: workload.unjudged, series: 0 },
  { name: "Pending", value: workload.pending, series: 1 },
  { name: "rejected", value: workload.rejected, series: 4 },
  { name: "held back", series: "rest",
    value: Math.max(workload.replicas - workload.scheduled - workload.unjudged - workload.pending - workload.rejected, 0) },
];

function remarkItem({ level, rule, subject, summary, details, source }) {
  const line = (text) => (/^(patch|run): /.test(text) ? h("pre", null, text.slice(text.indexOf(" ") + 1)) : h("p", null, text));
  return fold([badge(REMARK_TONES[level], rule), h("b", null, subject), summary],
              () => [h("p.faint", null, source), details.map(line)], level === "error");
}

function checkView({ report, remarks, before }) {
  const { workloads } = report;
  const total = (field) => sum(workloads, (workload) => workload[field]);
  const placed = new Map();
  for (const [node, pods] of workloads.flatMap((workload) => Object.entries(workload.nodes)))
    placed.set(node, (placed.get(node) ?? 0) + pods);
  const bar = (workload) => stack(replicaParts(workload), sum(replicaParts(workload), (part) => part.value));
  const columns = [{ title: "Workload", value: (workload) => `${workload.kind}/${nameOf(workload)}` },
                   { title: "Pods", cell: bar }, { title: "Replicas", value: (workload) => workload.replicas }];
  return [
    headline(report.passed ? "good" : "error", `The check ${report.passed ? "passes" : "fails"}`),
    tiles(["Workloads", workloads.length], ["Pods scheduled", total("scheduled")], ["Pending", total("pending"), "error"],
          ["Rejected", total("rejected"), "error"], ["Not judged", report.notJudged.length, "warning"]),
    remarks.length > 0 && section("Verdicts", list(remarks, remarkItem)),
    workloads.length > 0 && section("Workloads", legend(replicaParts(workloads[0])), table(columns, workloads)),
    poolSections(report),
    placedMap("Where the pods go", "Pods of this apply", before, placed),
  ];
}
