// berth audit.

function moveTable(moves) {
  const caveats = moves.some((move) => move.caveat) ? [{ title: "Caveat", value: (move) => move.caveat ?? "" }] : [];
  return table([{ title: "Evict", value: nameOf }, { title: "It lands on", value: (move) => move.to }, ...caveats], moves, 5);
}

function findingBody(finding) {
  return [bullets(finding.evidence), h("p", null, h("b", null, "Remedy: "), finding.remedy),
          finding.workloads && table([WORKLOAD_COLUMN, countColumn("Pending", "pending")], finding.workloads, 5),
          finding.moves && moveTable(finding.moves),
          finding.pods && table([{ title: "Pod", value: nameOf }], finding.pods, 5)];
}

// The findings of one code and severity share a fold, once there are several.
function findingGroup(findings, index) {
  const { severity, code } = findings[0];
  const title = [badge(severity, severity), h("b", null, code)];
  const one = (finding, lead, open) =>
    fold([lead, `${finding.subject}: ${finding.message}`], () => findingBody(finding), open);
  const open = index === 0;
  if (findings.length === 1) return one(findings[0], title, open);
  return fold([title, counted(findings.length, "finding")],
              () => list(findings, (finding, position) => one(finding, null, open && position === 0), 10), open);
}

function podsColumn(rows) {
  const most = largest(rows, (row) => row.pods) || 1;
  return { title: "Pods", value: (row) => row.pods, cell: (row) => gauge(row.pods / most, number(row.pods)) };
}

function shareColumns(nodes) {
  const inUse = (name) => ({ title: name, value: (row) => row.requested[name] ?? 0,
                             cell: (row) => (row.allocatable[name] ? `${number(row.requested[name] ?? 0)} of ${number(row.allocatable[name])}` : "–") });
  return [...[...LOAD_METRICS.slice(1), shareMetric("CPU limits", "limits", "cpu")]
            .map(({ title, value }) => ({ title, value, cell: (row) => gauge(value(row)) })),
          ...accelerators(nodes).map(inUse)];
}

function namespaceColumns(rows, nodes) {
  const count = (title, value) => ({ title, value, cell: (row) => number(value(row)) });
  const amount = (title, side, resource, text) =>
    ({ title, value: (row) => row[side][resource], cell: (row) => text(row[side][resource]) });
  return [{ title: "Namespace", value: (row) => row.name }, podsColumn(rows), count("Pending", (row) => row.pending),
          count("Without requests", (row) => row.podsWithoutRequests),
          amount("CPU requests", "requested", "cpu", cores), amount("CPU limits", "limits", "cpu", cores),
          amount("Memory requests", "requested", "memory", gibibytes), amount("Memory limits", "limits", "memory", gibibytes),
          ...accelerators(nodes).map((name) => count(name, (row) => row.requested[name] ?? 0))];
}

function auditMap({ nodes, findings }) {
  const bySubject = groupBy(findings, (finding) => finding.subject);
  const marks = new Map();
  for (const { subject, severity } of findings) {
    if (severity === "error" && subject.startsWith("Node/"))
      marks.set(subject.slice("Node/".length), { tone: "error", label: "has an error" });
  }
  const line = ({ severity, code, message }) => h("p", null, badge(severity, severity), `${code}: ${message}`);
  return mapSection("Nodes by zone",
                    { panes: [{ nodes }], marks, explain: (name) => bySubject.get(`Node/${name}`)?.map(line) });
}

function auditView({ report }) {
  const { total, findings, nodes, zones, namespaces } = report;
  const [errors, warnings] = ["error", "warning"].map((severity) => sum(findings, (each) => each.severity === severity));
  const groups = [...groupBy(findings, (finding) => finding.severity + finding.code).values()];
  const fullest = (rows) => [...rows].sort((a, b) => b.pods - a.pods);
  const zoneColumn = { title: "Zone", value: (row) => row.name ?? "No zone" };
  return [
    headline(errors ? "error" : warnings ? "warning" : "good",
             `${counted(errors, "error")} and ${counted(warnings, "warning")}`),
    tiles(["Nodes", total.nodes], ["Pods", total.pods], ["Pending", total.pending, "warning"],
          ["Without requests", total.podsWithoutRequests, "warning"],
          ["CPU requested", percent(share(total, "requested", "cpu"))],
          ["Memory requested", percent(share(total, "requested", "memory"))]),
    auditMap(report),
    section("Findings", groups.length ? groups.map(findingGroup) : h("p", null, "None.")),
    notJudged(report),
    tableSection(`By ${report.groupBy}`, [groupColumn(report), countColumn("Nodes", "nodes"), podsColumn(report.groups ?? []),
                                          ...shareColumns(nodes)], report.groups),
    tableSection("Zones", [zoneColumn, { title: "Nodes", value: (row) => row.nodes }, podsColumn(zones), ...shareColumns(nodes)], zones),
    tableSection("Nodes", [{ title: "Node", value: (row) => row.name }, podsColumn(nodes), ...shareColumns(nodes)], fullest(nodes)),
    tableSection("Namespaces", namespaceColumns(namespaces, nodes), fullest(namespaces)),
  ];
}
