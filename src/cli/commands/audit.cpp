#include "cli/commands.h"
#include "cli/offline.h"
#include "cli/output.h"
#include "load/unjudged.h"
#include "report/audit_report.h"
#include "report/html/html_page.h"

namespace berth::cli {
namespace {

struct AuditFlags {
  OfflineFlags offline;
  bool all = false;
};

std::string audit_report(const Audit& result, const AuditFlags& flags, const NamedRelease& named) {
  const std::string& format = flags.offline.output;
  const Breadth breadth = flags.all ? Breadth::EveryNode : Breadth::Summary;
  if (format == "text") return named.in_text(audit_text(result, breadth, output_palette()));
  if (format == "json") return named.in_json(audit_json(result));
  if (format == "html")
    return html_page(
        {"audit", named.in_json(audit_json(result)), named.in_text(audit_text(result, breadth))});
  const std::vector<std::string>& files = flags.offline.cluster_files;
  const Source source =
      files.empty() ? Source() : Source{files.front() == "-" ? "standard input" : files.front(), 1};
  return ci_report(format, "berth audit", audit_remarks(result, source));
}

// What is said of nodes and zones bears on every namespace, and stays.
void keep_namespace(Audit& result, const Symbol& ns) {
  std::erase_if(result.findings, [&](const Finding& each) { return !each.ns.empty() && each.ns != ns; });
  std::erase_if(result.census.namespaces, [&](const Footprint& each) { return each.name != ns; });
}

Result<Exit> run_audit(const AuditFlags& flags) {
  const Result<std::unique_ptr<Loaded>> read = load_input(flags.offline, {.custom_resources = true});
  if (!read) return fail(read.error());
  Loaded& loaded = **read;
  if (!loaded.snapshot.shows_room())
    return fail("audit needs the cluster's nodes and pods, and the input has no nodes");

  Audit result = audit(loaded.setup(flags.offline));
  add_new(result.not_judged, missing_kinds(loaded.snapshot));
  add_new(result.not_judged, loaded.not_judged);
  for (const ExtenderSettings& extender : loaded.extenders) {
    if (extender.decides())
      result.not_judged.push_back(
          {"Extender/" + extender.name(), "it may overrule where pods are said to fit"});
  }
  loaded.complete(result.not_judged);
  if (flags.offline.in_one_namespace()) {
    if (!loaded.snapshot.knows_namespace(loaded.ns)) return fail("there is no namespace " + loaded.ns.str());
    keep_namespace(result, loaded.ns);
  }
  return print(audit_report(result, flags, loaded.named()),
               result.count(Severity::Error) > 0 ? Exit::BadNews : Exit::AllWell);
}

}  // namespace

Command audit_command() {
  const auto flags = std::make_shared<AuditFlags>();
  Command command{.name = "audit",
                  .summary = "Say where the cluster is lopsided or fragile",
                  .details =
                      "It reports pile-ups, pods that stay Pending, and what the loss of a node or a zone "
                      "would cost. The exit code is 1 if a finding is an error.",
                  .examples = {{"Audit your kubeconfig's cluster", "berth audit"},
                               {"Draw a dump as a page with a heat map",
                                "berth audit -c cluster.yaml -o html > audit.html"}},
                  .flags = flags->offline.describe({"text", "json", "html", "sarif", "junit", "github"}),
                  .run = [flags] { return run_audit(*flags); }};
  std::erase_if(command.flags, [](const Flag& flag) {
    return flag.names.starts_with("-f") || flag.names.starts_with("-p");
  });
  command.flags.push_back(flags->offline.group_by_flag());
  command.flags.push_back(
      {"--all", &flags->all, "Show every row, finding and move in text, not only the first few"});
  return command;
}

}  // namespace berth::cli
