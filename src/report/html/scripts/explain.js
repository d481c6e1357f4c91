// berth explain.

const SERIES_COLOURS = 8;

const victimText = (victim) =>
  `${nameOf(victim)} (priority ${victim.priority})` +
  victim.brokenBudgets.map((budget) => `, breaks the disruption budget ${budget}`).join("");

// Plugins that give every node the same points decide nothing, so they share one grey piece.
function scoreTable(pod, ranking) {
  const plugins = Object.keys(ranking[0].scores);
  const decides = (plugin) => ranking.length === 1 || ranking.some((node) => node.scores[plugin] !== ranking[0].scores[plugin]);
  const telling = plugins.filter(decides);
  const alike = plugins.filter((plugin) => !telling.includes(plugin));
  const parts = (node) => [
    ...(alike.length ? [{ name: `The same everywhere: ${alike.join(", ")}`, series: "rest",
                          value: sum(alike, (plugin) => node.scores[plugin]) }] : []),
    ...telling.map((name, index) => ({ name, value: node.scores[name], series: index % SERIES_COLOURS })),
  ];
  const whole = largest(ranking, (node) => node.total);
  const name = (node) => (node.name === pod.node ? h("b", null, node.name) : node.name);
  return [h("h3", null, "Scores"), legend(parts(ranking[0])),
          table([{ title: "Node", value: (node) => node.name, cell: name },
                 { title: "Points by plugin", cell: (node) => stack(parts(node), whole) },
                 { title: "Total", value: (node) => node.total }], ranking, 8),
          pod.tied > 1 && h("p.faint", null, `${number(pod.tied)} nodes tie, and one was drawn at random.`)];
}

function missTable(pod) {
  const reasons = pod.nodes.flatMap((node) => (node.reasons ?? []).map((reason) => ({ node: node.name, ...reason })));
  const groups = [...groupBy(reasons, (reason) => reason.message).values()].sort((a, b) => b.length - a.length);
  const nodes = (group) => new Set(group.map((reason) => reason.node)).size;
  return groups.length > 0 && [
    h("h3", null, "Where it does not fit"),
    table([{ title: "Reason", value: ([first]) => first.message },
           { title: "Nodes", value: nodes, cell: (group) => gauge(nodes(group) / pod.nodes.length, number(nodes(group))) },
           { title: "For example", cell: ([first]) => `${first.node}: ${first.detail ?? first.plugin}` }], groups)];
}

function verdictMap(pod, ranking, nodes) {
  const verdicts = new Map(pod.nodes.map((node) => [node.name, node]));
  const score = { title: "Score", value: (node) => verdicts.get(node.name)?.total, text: number, lacking: "does not fit",
                  least: ranking.at(-1)?.total };
  const explain = (name) => {
    const { total, scores, reasons } = verdicts.get(name) ?? { reasons: [] };
    return bullets(reasons?.map((reason) => `${reason.detail ?? reason.message} [${reason.plugin}]`) ??
                   [`Score ${total}: ${Object.entries(scores).map((entry) => entry.join(" ")).join(", ")}`]);
  };
  const marks = new Map(pod.node ? [[pod.node, { tone: "good", label: "chosen" }]] : []);
  return [h("h3", null, "Nodes by zone"),
          new HeatMap({ panes: [{ nodes }], metrics: [score, ...loadMetrics(nodes)], marks, explain }).element];
}

function podBody(pod, nodes) {
  const ranking = pod.nodes.filter((node) => node.feasible)
    .sort((a, b) => (b.name === pod.node) - (a.name === pod.node) || b.total - a.total);
  const fix = ({ summary, target, patch, commands = [] }) =>
    [h("p", null, `${target.kind} ${nameOf(target)}: ${summary}`), patch.length > 0 && h("pre", null, JSON.stringify(patch)),
      commands.map((command) => h("pre", null, command))];
  return [
    pod.message && h("pre", null, pod.message), bullets(pod.admission),
    pod.gang && h("p", null, `Its gang ${pod.gang.name} needs ${pod.gang.minimum}. It has ${pod.gang.members}, and ${pod.gang.fit} fit.`),
    pod.hold && h("p", null, `berth run would hold room for the gang ${nameOf(pod.hold)} on ${pod.hold.nodes.join(", ")}.`),
    pod.devices?.length > 0 && [h("h3", null, "Its devices"), bullets(pod.devices.map((each) => `${each.request}: ${deviceText(each)}`))],
    pod.preemption && [h("h3", null, `It would evict from ${pod.preemption.node}`), bullets(pod.preemption.victims.map(victimText))],
    pod.fixes.length > 0 && [h("h3", null, "Fixes, of which one is enough"), pod.fixes.map(fix)],
    pod.node && scoreTable(pod, ranking), missTable(pod), pod.nodes.length > 0 && verdictMap(pod, ranking, nodes),
  ];
}

function podVerdict(pod) {
  const now = pod.boundTo ? `is on ${pod.boundTo}; placed anew, it ` : "";
  if (pod.node) return { tone: "good", word: "fits", text: `${now}goes to ${pod.node}` };
  if (pod.verdict === "rejected") return { tone: "error", word: "rejected", text: "never reaches the scheduler" };
  if (pod.preemption) return { tone: "warning", word: "preempts", text: `${now}fits ${pod.preemption.node} only by preemption` };
  return { tone: "error", word: "Pending", text: `${now}stays Pending` };
}

// From --decision-log. A pod of the same name that came before is not this one.
function historySection({ history }) {
  const item = (record, index, owner) => {
    const what = record.node ? `went to ${record.node}` : "was given no node";
    const ranking = record.best ?? [];
    return fold([badge(record.node ? "good" : "error", record.outcome), h("b", null, owner), `${what} at ${record.time}`],
                () => [record.message && h("pre", null, record.message), ranking.length > 0 && scoreTable(record, ranking),
                       bullets(record.rejections?.map((each) => `${counted(each.nodes, "node")}: ${each.message}`))],
                index === 0);
  };
  const records = (history ?? []).flatMap((pod) => [
    ...pod.decisions.toReversed().map((record) => [record, nameOf(pod)]),
    ...pod.namesakes.toReversed().map((record) => [record, `Another pod named ${nameOf(pod)}`])]);
  return history && section("At the time", records.length ? list(records, ([record, owner], index) => item(record, index, owner))
                                                          : h("p", null, "The log has no such decision."));
}

function workloadSection({ workloads }) {
  return workloads.length > 0 && section("Workloads that lack pods or are stalled", table([
    { title: "Workload", value: (each) => `${each.kind} ${nameOf(each)}` },
    { title: "Missing", value: (each) => each.missing },
    { title: "The cluster reports", value: (each) => each.reported ?? "" },
    { title: "berth predicts", value: (each) => each.predicted ?? "" }], workloads));
}

function explainView({ report, before }) {
  const { pods, workloads } = report;
  const fitting = sum(pods, (pod) => pod.verdict === "schedulable");
  const item = (pod, index) => {
    const { tone, word, text } = podVerdict(pod);
    return fold([badge(tone, word), h("b", null, nameOf(pod)), text], () => podBody(pod, before), index === 0);
  };
  if (pods.length === 1 && workloads.length === 0) {
    const { tone, text } = podVerdict(pods[0]);
    return [headline(tone, `${nameOf(pods[0])} ${text}`), historySection(report),
            h("section", null, report.history && h("h2", null, "Now"), podBody(pods[0], before)), notJudged(report)];
  }
  const title = [pods.length && `${number(fitting)} of ${counted(pods.length, "pod")} can be placed`,
                 workloads.length && `${counted(workloads.length, "workload")} stalled or short of pods`]
    .filter(Boolean).join("; ") || "No pod was judged";
  return [headline(fitting === pods.length && workloads.length === 0 ? "good" : "error", title), historySection(report),
          pods.length > 0 && section("Pods", list(pods, item)), workloadSection(report), notJudged(report)];
}
