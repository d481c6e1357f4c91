// berth verify. The remarks are the scenarios, in the report's order.

const RESULT_TONES = { passed: "good", failed: "error", inconclusive: "warning", skipped: "unknown" };

function verifyView({ report, remarks }) {
  const count = (result) => report.scenarios.filter((scenario) => scenario.result === result).length;
  const item = ({ name, result, reason, summary }, index) =>
    fold([badge(RESULT_TONES[result], result), h("b", null, name), reason ?? summary],
         () => h("pre", null, remarks[index].details.join("\n")), result === "failed");
  const worst = ["failed", "inconclusive"].find(count) ?? "passed";
  return [
    headline(RESULT_TONES[worst], `${report.schedulerName}: ${counted(count(worst), "scenario")} ${worst}`),
    tiles(["Passed", count("passed")], ["Failed", count("failed"), "error"],
          ["Inconclusive", count("inconclusive"), "warning"], ["Skipped", count("skipped")]),
    section("Scenarios", list(report.scenarios, item)),
    bullets(report.leftovers),
  ];
}
