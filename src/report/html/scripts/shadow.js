// berth shadow.

function shadowDifferences(report, verdict, title, total, item) {
  const latest = report.differences.filter((each) => each.verdict === verdict).reverse();
  return total > 0 && section(title, item(latest),
    total > latest.length && h("p.faint", null, `These are the latest ${number(latest.length)} of ${number(total)}.`));
}

const SHADOW_COLUMNS = [{ title: "Time", value: (each) => each.time, cell: (each) => h("span.gauge", null, each.time) },
                        { title: "Pod", value: nameOf }];

function brokenRuleTable(differences) {
  const rules = (each) => each.bound.reasons.map((reason) => reason.plugin);
  return table([...SHADOW_COLUMNS, { title: "Node", value: (each) => each.node },
                { title: "Rule", value: (each) => [...new Set(rules(each))].join(", ") },
                { title: "How", cell: (each) => each.bound.reasons.map((reason) => h("div", null, reason.detail ?? reason.message)) }],
               differences, 10);
}

const leftPendingTable = (differences) =>
  table([...SHADOW_COLUMNS, { title: "Fits", value: (each) => each.preferred.name },
         { title: "The scheduler says", value: (each) => each.message ?? "" }], differences, 10);

const outscoredList = (differences) =>
  list(differences, ({ bound, preferred, ...pod }, index) =>
    fold([h("b", null, nameOf(pod)), `went to ${bound.name}, but ${preferred.name} beats it by ${number(preferred.total - bound.total)}`],
         () => scoreTable({ node: preferred.name }, [preferred, bound]), index === 0), 10);

function shadowView({ report, summary }) {
  const verdicts = [["agreed", 2], ["outscored", 0], ["infeasible", 4], ["unsure", "rest"]]
    .map(([name, series]) => ({ name, series, value: report[name] }));
  const ofBindings = { title: "Bindings", value: (row) => row.bindings,
                       cell: (row) => gauge(row.bindings / report.bindings, number(row.bindings)) };
  const rules = Object.entries(report.brokenRules).map(([plugin, bindings]) => ({ plugin, bindings }));
  const span = (seconds) => (seconds < 120 ? counted(Math.floor(seconds), "second")
                             : seconds < 7200 ? counted(Math.floor(seconds / 60), "minute") : counted(Math.floor(seconds / 3600), "hour"));
  return [
    headline(report.infeasible > 0 ? "error" : report.bindings > 0 ? "good" : "unknown", summary),
    tiles(["Agreed", report.agreed, "good"], ["Outscored", report.outscored, "info"], ["Infeasible", report.infeasible, "error"],
          ["Unsure", report.unsure], ["Left Pending, but fits", report.leftPendingButFits, "warning"]),
    section(`${counted(report.bindings, "binding")} of ${report.schedulerNames.join(", ")}`,
            report.bindings > 0 && [stack(verdicts, report.bindings), legend(verdicts)],
            h("p.faint", null, `Watched for ${span(report.seconds)} from ${report.started}.`,
              report.interruptedSeconds >= 1 && ` A watch was down for ${span(report.interruptedSeconds)}.`,
              report.otherSchedulers > 0 && ` Not compared: ${counted(report.otherSchedulers, "binding")} of other schedulers.`)),
    shadowDifferences(report, "infeasible", "Broken rules", report.infeasible, (latest) => [
      table([{ title: "Rule", value: (row) => row.plugin }, ofBindings], rules), h("h3", null, "Pods"), brokenRuleTable(latest)]),
    shadowDifferences(report, "leftPendingButFits", "Left Pending", report.leftPendingButFits, leftPendingTable),
    shadowDifferences(report, "outscored", "Outscored", report.outscored, outscoredList),
    tableSection("Unsure", [{ title: "Cause", value: (row) => row.message }, ofBindings], report.unsureCauses),
  ];
}
