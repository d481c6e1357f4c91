#include "base/format.h"
#include "base/text.h"
#include "report/check_report.h"
#include "report/parts.h"
#include "report/pool_parts.h"

namespace berth::report {
namespace {

constexpr size_t kDetailIndent = 6;

void print_verdict(Page& page, const Remark& remark) {
  const std::string_view mark = remark.level == Remark::Level::Error     ? "FAIL"
                                : remark.level == Remark::Level::Warning ? "WARN"
                                : remark.rule == "Admitted"              ? "?"
                                                                         : "ok";
  page.line(fmt::format("{:<{}}{} ({}): {}", mark, kDetailIndent, remark.subject,
                        place_text(remark.source, remark.rendered_from), remark.summary),
            0,
            mark == "FAIL" ? Tone::Bad
            : mark == "ok" ? Tone::Good
                           : Tone::Doubtful);
  for (const std::string& line : remark.details) {
    const size_t indent =
        kDetailIndent +
        (line.starts_with("- ") || line.starts_with("patch: ") || line.starts_with("run: ") ? 2 : 0);
    // Kubernetes' messages and patches stay on one line, to be searched for and copied.
    if (line.starts_with("- ")) {
      page.paragraph(line, indent, 2);
    } else {
      page.line(line, indent);
    }
  }
}

void print_warnings(Page& page, const Checked& checked) {
  if (checked.warnings.empty()) return;
  page.line();
  page.line("Warnings:");
  for (const Warning& each : checked.warnings)
    page.paragraph(fmt::format("{}: {}: {}", place_text(each.source, checked.rendered_from(each.source)),
                               each.subject, each.message),
                   2, 2);
}

void print_unused_trust(Page& page, const Checked& checked) {
  if (checked.unused_trust.empty()) return;
  page.line();
  page.line("Trusted, but matching nothing in this check:");
  for (const auto& [subject, source] : checked.unused_trust)
    page.line(fmt::format("{}: {}", source.text(), subject), 2);
}

std::string conclusion(const Checked& checked, const Strictness& strictness) {
  const auto failed =
      std::ranges::count_if(checked.workloads, [&](const auto& each) { return strictness.fails(each); });
  std::string text =
      fmt::format("{}: {} checked, {} failing", strictness.fails(checked) ? "Failed" : "Passed",
                  counted(std::ssize(checked.workloads), "workload"), failed);
  if (checked.other_objects > 0) text += ", " + counted(checked.other_objects, "other object");
  if (!checked.refused.empty()) text += fmt::format(" ({} rejected)", checked.refused.size());
  if (strictness.warnings && !checked.warnings.empty())
    text += ", " + counted(std::ssize(checked.warnings), "warning");
  if (const int64_t unjudged = count_unjudged(checked.not_judged); unjudged > 0)
    text += ", " + counted(unjudged, "thing") + " not judged";
  return text + ".";
}

}  // namespace

std::string check_text(const Checked& checked, const Strictness& strictness, Palette palette) {
  Page page(palette);
  for (const Remark& remark : verdict_remarks(checked, strictness)) print_verdict(page, remark);
  if (checked.tool != ApplyTool::Kubectl) {
    page.line();
    page.paragraph(
        fmt::format("Played as {}{}{}.", tool_name(checked.tool),
                    checked.deleted.empty() ? "" : ", which deletes ", join(checked.deleted, ", ")),
        0, 2);
  }
  if (!checked.new_nodes.empty()) page.line();
  print_new_nodes(page, "The apply", checked.new_nodes);
  print_warnings(page, checked);
  print_not_judged(page, checked.not_judged);
  print_unused_trust(page, checked);
  page.line();
  page.line(conclusion(checked, strictness), 0, strictness.fails(checked) ? Tone::Bad : Tone::Good);
  return page.take();
}

}  // namespace berth::report
