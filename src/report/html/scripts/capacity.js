// berth capacity.

function capacityDoubts({ moreByPreemption, pendingFirst, range }) {
  return [moreByPreemption && "The next pod would preempt pods of lower priority, which this count does not do.",
          pendingFirst > 0 && `${counted(pendingFirst, "Pending pod")} took room first.`,
          range && `The number may depend on how ties are broken: ${counted(range.seeds, "seed")} gave ` +
                   `${number(range.least)} to ${number(range.most)}.`].filter(Boolean);
}

function capacityView({ report, summary, before }) {
  const placed = new Map(Object.entries(report.nodes));
  const byNodes = report.shortages.filter((shortage) => shortage.nodes);
  const columns = [{ title: "Reason", value: (shortage) => shortage.message },
                   { title: "Nodes", value: (shortage) => shortage.nodes,
                     cell: (shortage) => gauge(shortage.nodes / before.length, number(shortage.nodes)) }];
  return [
    headline(report.copies > 0 ? "good" : "error", summary),
    tiles(["Copies", report.copies], ["Pods", report.pods], ["Nodes used", placed.size]),
    section("What runs out first", h("pre", null, report.limitedBy ?? "Nothing did before berth stopped counting."),
            byNodes.length > 0 && table(columns, byNodes), bullets(report.poolReasons), bullets(capacityDoubts(report))),
    poolSections(report),
    placedMap("Where the copies go", "New pods", before, placed),
    notJudged(report),
  ];
}
