// An audit in words: for a terminal, and as remarks for CI systems.
#include <limits>

#include "base/format.h"
#include "base/text.h"
#include "report/audit_report.h"
#include "report/census_report.h"
#include "report/parts.h"

namespace berth::report {
namespace {

constexpr size_t kFewRows = 10;
constexpr size_t kFewFindings = 5;
constexpr size_t kFewMoves = 5;
constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();

Tone tone_of(Severity severity) {
  return std::array{Tone::Bad, Tone::Doubtful, Tone::Notable}.at(static_cast<size_t>(severity));
}

std::vector<std::string> finding_lines(const Finding& finding, size_t most_moves) {
  std::vector<std::string> lines;
  for (const std::string& line : finding.evidence) lines.push_back("- " + line);
  // The evidence names the first few.
  for (size_t i = 3; most_moves == kUnlimited && i < finding.workloads.size(); ++i)
    lines.push_back(fmt::format("also Pending: {} ({})", finding.workloads[i].first.subject(),
                                finding.workloads[i].second));
  const std::span moves = std::span(finding.moves).first(std::min(most_moves, finding.moves.size()));
  for (const auto& [pod, to, caveat] : moves) {
    lines.push_back(
        fmt::format("move: {} to {}{}", pod->meta.key().text(), to, caveat.empty() ? "" : "; " + caveat));
  }
  if (moves.size() < finding.moves.size())
    lines.push_back(fmt::format("and {} more, which --all shows", finding.moves.size() - moves.size()));
  return lines;
}

// The findings have one code and one severity. A remedy that the next shares is given after that.
void print_alike(Page& page, std::span<const Finding> findings, Breadth breadth) {
  const bool all = breadth == Breadth::EveryNode;
  const std::span shown = findings.first(std::min(all ? kUnlimited : kFewFindings, findings.size()));
  page.line();
  page.line(fmt::format("{}: {}", name_of(shown.front().severity), shown.front().code), 0,
            tone_of(shown.front().severity));
  for (size_t i = 0; i < shown.size(); ++i) {
    page.paragraph(shown[i].subject + ": " + shown[i].message, kIndent, 2 * kIndent);
    for (const std::string& line : finding_lines(shown[i], all ? kUnlimited : kFewMoves))
      page.paragraph(line, 2 * kIndent, kIndent);
    if (i + 1 == shown.size() && shown.size() < findings.size())
      page.line(fmt::format("and {} more, which --all shows", findings.size() - shown.size()), kIndent,
                Tone::Faint);
    if (i + 1 == shown.size() || shown[i + 1].remedy != shown[i].remedy)
      page.paragraph("remedy: " + shown[i].remedy, kIndent, kIndent, Tone::Good);
  }
}

}  // namespace

std::string audit_text(const Audit& audit, Breadth breadth, Palette palette) {
  Page page(palette);
  print_census(page, audit.census, breadth == Breadth::EveryNode ? kUnlimited : kFewRows);
  for (auto first = audit.findings.begin(); first != audit.findings.end();) {
    const auto end = std::find_if(first, audit.findings.end(), [&](const Finding& each) {
      return each.code != first->code || each.severity != first->severity;
    });
    print_alike(page, {std::exchange(first, end), end}, breadth);
  }
  print_not_judged(page, audit.not_judged);
  page.line();
  const int64_t errors = audit.count(Severity::Error);
  page.line(fmt::format("{}, {} and {}.", counted(errors, "error"),
                        counted(audit.count(Severity::Warning), "warning"),
                        counted(audit.count(Severity::Info), "note")),
            0, errors > 0 ? Tone::Bad : Tone::Good);
  return page.take();
}

std::vector<Remark> audit_remarks(const Audit& audit, const Source& source) {
  constexpr std::array kLevels = {Remark::Level::Error, Remark::Level::Warning, Remark::Level::Note};
  std::vector<Remark> remarks;
  for (const Finding& finding : audit.findings) {
    remarks.push_back({kLevels.at(static_cast<size_t>(finding.severity)), std::string(finding.code),
                       finding.subject, finding.message, finding_lines(finding, kFewMoves), source});
    remarks.back().details.push_back("remedy: " + finding.remedy);
  }
  for (const std::string_view code : audit.codes) {
    if (std::ranges::count(audit.findings, code, &Finding::code) == 0)
      remarks.push_back({Remark::Level::Pass, std::string(code), "Cluster", "none was found", {}, source});
  }
  for (const NotJudged& item : audit.not_judged)
    remarks.push_back(remark_of(item, Remark::Level::Unknown, source));
  return remarks;
}

}  // namespace berth::report
