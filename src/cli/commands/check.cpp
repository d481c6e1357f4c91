#include "base/format.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/offline.h"
#include "cli/output.h"
#include "load/live/server_dry_run.h"
#include "load/unjudged.h"
#include "report/check_report.h"
#include "report/html/html_page.h"

namespace berth::cli {
namespace {

struct CheckFlags {
  OfflineFlags offline;
  bool strict = false;
  std::vector<std::string> fail_on;
  bool no_fixes = false;
  bool no_server_dry_run = false;
  ApplyOptions apply;
  WordedSwitch validate{"strict"};
  std::vector<std::string> previous;
};

// kubectl also takes true and false.
Result<ApplyOptions> apply_options(const CheckFlags& flags) {
  ApplyOptions options = flags.apply;
  if (options.force_conflicts && !options.server_side)
    return fail("--force-conflicts only works with --server-side");
  const std::string& word = flags.validate.word;
  const std::optional<bool> is_on = word == "strict" ? true : word == "ignore" ? false : parse_switch(word);
  if (!is_on && word != "warn") return fail("--validate must be strict, warn or ignore");
  options.field_validation = !is_on   ? FieldValidation::Warn
                             : *is_on ? FieldValidation::Strict
                                      : FieldValidation::Ignore;
  return options;
}

std::string report(const Checked& checked, const Strictness& strictness, const Cluster& cluster,
                   std::string_view format) {
  const NamedRelease named{cluster.features().release()};
  if (format == "text") return named.in_text(check_text(checked, strictness, output_palette()));
  if (format == "json") return named.in_json(check_json(checked, strictness));
  const std::vector<Remark> remarks = check_remarks(checked, strictness);
  if (format != "html") return ci_report(format, "berth check", remarks);
  return html_page({.command = "check",
                    .json = named.in_json(check_json(checked, strictness)),
                    .text = named.in_text(check_text(checked, strictness)),
                    .before = take_census(cluster),
                    .remarks = remarks});
}

// With an answer to every request, it hardly matters that the hooks themselves could not be listed.
void account_for(const ServerDryRun& dry_run, std::vector<NotJudged>& of_input) {
  constexpr size_t kMostGaps = 5;
  const std::span<const std::string> gaps = dry_run.gaps();
  if (!gaps.empty()) {
    return print_note(fmt::format("the API server's dry run left some objects to berth's own rules: {}{}",
                                  join(gaps.first(std::min(kMostGaps, gaps.size())), "; "),
                                  gaps.size() > kMostGaps ? "; and more" : ""));
  }
  std::erase_if(of_input, [](NotJudged& each) {
    const std::optional<Kind> kind = find_kind("admissionregistration.k8s.io/v1", each.subject);
    if (kind != Kind::ValidatingAdmissionPolicy) return kind.has_value();
    each.reason += ", and one that goes by the caller may answer a controller otherwise than it did you";
    return false;
  });
}

Result<Exit> run_check(const CheckFlags& flags) {
  if (flags.offline.files.empty()) return fail("check needs -f, with what is about to be applied");
  const Result<ApplyOptions> apply = apply_options(flags);
  if (!apply) return fail(apply.error());
  const Result<std::unique_ptr<Loaded>> result =
      load_input(flags.offline, {.applied_documents = Documents::Keep,
                                 .whole_cluster = false,
                                 .apply = *apply,
                                 .previous_files = flags.previous,
                                 .server_dry_run = !flags.no_server_dry_run});
  if (!result) return fail(result.error());
  Loaded& loaded = **result;

  Checked checked =
      check(loaded.setup(flags.offline), loaded.applied, flags.no_fixes ? Fixes::Skip : Fixes::Search);
  if (loaded.dry_run) account_for(*loaded.dry_run, loaded.not_judged);
  std::ranges::copy(loaded.not_judged, std::back_inserter(checked.not_judged));
  for (const Manifest& each : loaded.applied.manifests()) {
    if (each.makes_pods()) note_extenders(checked.not_judged, loaded.extenders, *each.object);
  }
  checked.unused_trust = loaded.complete(checked.not_judged);
  const auto fails_on = [&flags](const char* what) { return std::ranges::count(flags.fail_on, what) > 0; };
  const Strictness strictness{flags.strict, fails_on("preemption"), fails_on("warning"),
                              fails_on("scale-up")};
  return print(report(checked, strictness, loaded.snapshot.cluster(), flags.offline.output),
               strictness.fails(checked) ? Exit::BadNews : Exit::AllWell);
}

}  // namespace

Command check_command() {
  const auto flags = std::make_shared<CheckFlags>();
  Command command{
      .name = "check",
      .summary = "Say whether every pod of an apply would be admitted and placed",
      .details =
          "It plays admission, quotas, scheduling and rollouts for the objects of -f, and searches for the "
          "smallest fix. Nothing is applied. The exit code is 1 if a pod would be refused or stay Pending, "
          "or a rollout would stick.",
      .examples = {{"Check a manifest against your kubeconfig's cluster", "berth check -f app.yaml"},
                   {"Check a chart against a dump",
                    "helm template shop . | berth check -n shop -c cluster.yaml -f -"},
                   {"In CI, also fail on what cannot be judged",
                    "berth check -f manifests/ --strict -o junit > berth.xml"}},
      .flags = flags->offline.describe({"text", "json", "html", "sarif", "junit", "github"}),
      .run = [flags] { return run_check(*flags); }};
  command.flags.push_back({"--strict", &flags->strict, "Also fail if something could not be judged"});
  command.flags.push_back(
      {"--fail-on",
       &flags->fail_on,
       "Also fail if a pod would be preempted, there is a warning, or a pool must add a node",
       "WHAT",
       {"preemption", "warning", "scale-up"}});
  command.flags.push_back({"--no-fixes", &flags->no_fixes, "Do not search for fixes"});
  command.flags.push_back({"--no-server-dry-run", &flags->no_server_dry_run,
                           "Do not ask a live cluster's API server what it would do with each object"});
  add_flags(command.flags,
            {{"--server-side", &flags->apply.server_side, "Merge as kubectl apply --server-side does"},
             {"--field-manager", &flags->apply.field_manager,
              "Whose fields these are under --server-side (default kubectl)", "NAME"},
             {"--force-conflicts", &flags->apply.force_conflicts, "Take over the fields of other managers"},
             {"--validate", &flags->validate,
              "What an unknown field does: =strict (the default), =warn or =ignore"},
             {"--previous", &flags->previous,
              "The release that is being replaced, as helm get manifest prints it", "FILE"}},
            "Apply");
  return command;
}

}  // namespace berth::cli
