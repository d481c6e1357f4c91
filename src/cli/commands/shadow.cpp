#include "base/format.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/named_release.h"
#include "cli/output.h"
#include "cli/profiles.h"
#include "client/kubeconfig.h"
#include "live/shadow/shadow_service.h"
#include "report/html/html_page.h"
#include "report/shadow_report.h"

namespace berth::cli {
namespace {

struct ShadowFlags {
  std::optional<std::string> duration;
  std::string max_lag = format_duration(ShadowOptions().max_lag);
  std::string output = "text";
  KubeconfigChoice kubeconfig{.interactive = true};
  ProfileFlags profiles;
  ListenOptions listen{.address = "127.0.0.1"};
  int64_t secure_port = 0;

  std::vector<Flag> describe() {
    std::vector<Flag> flags = {
        {"--for", &duration, "How long to watch (default until Ctrl-C or SIGTERM)", "DURATION"},
        {"--max-lag", &max_lag,
         "How far a watch, the scheduler's or berth's, may be behind another (default " + max_lag + ")",
         "DURATION"},
        output_flag(output, {"text", "json", "html"})};
    add_kubeconfig_flags(flags, kubeconfig.file, kubeconfig.context);
    add_flags(flags, profiles.describe());
    add_flags(
        flags,
        {{"--secure-port", &secure_port, "The HTTPS port of /metrics; by default nothing is served", "PORT"},
         {"--bind-address", &listen.address, "Where to serve them, to anyone (default 127.0.0.1)", "IP"},
         {"--tls-cert-file", &listen.tls.cert_file, "The certificate to serve; by default a self-signed one",
          "FILE"},
         {"--tls-private-key-file", &listen.tls.key_file, "The key of that certificate", "FILE"}},
        "Serving metrics");
    return flags;
  }
};

// Says on standard error how it is going: in a line that is redrawn on a terminal, and in a few notes.
class ShadowProgress {
 public:
  explicit ShadowProgress(std::optional<Duration> duration) : duration_(duration) {}

  void show(const Shadow& shadow) {
    const bool is_reading = shadow.phase() == Shadow::Phase::Reading;
    if (!is_reading && !std::exchange(has_begun_, true)) {
      print_note(fmt::format("watching {} and {}", counted(shadow.cluster().nodes().count(), "node"),
                             counted(static_cast<int64_t>(shadow.cluster().pods().size()), "placed pod")));
    }
    watched_ = std::chrono::floor<std::chrono::seconds>(shadow.watched());
    if (!errors_go_to_terminal()) return;
    if (is_reading) return print_status("Reading the cluster");
    const std::string state = !shadow.is_current()                        ? "Reconnecting"
                              : shadow.phase() != Shadow::Phase::Watching ? "Finishing"
                              : duration_ ? format_duration(watched_) + "/" + format_duration(*duration_)
                                          : format_duration(watched_);
    print_status(fmt::format("{}  {}", state, shadow_counts_text(shadow.counts())));
  }

  // A pod that is deleted takes its report with it, so the log has the worst as it happens.
  void tell(const ShadowDifference& difference) {
    constexpr int64_t kNotesAtOnce = 10;
    constexpr Duration kBetweenNotes = std::chrono::seconds(10);
    if (difference.verdict == ShadowVerdict::Outscored) return;
    next_note_ = std::max(next_note_, watched_ - (kNotesAtOnce - 1) * kBetweenNotes);
    if (next_note_ > watched_) return;
    next_note_ += kBetweenNotes;
    print_note(shadow_difference_text(difference));
  }

 private:
  std::optional<Duration> duration_;
  bool has_begun_ = false;
  Duration watched_{};
  Duration next_note_ = Duration::min();
};

Result<ShadowOptions> shadow_options(const ShadowFlags& flags) {
  ShadowOptions options;
  if (flags.duration) {
    options.duration = parse_duration(*flags.duration);
    if (options.duration <= Duration()) return fail("--for takes a positive duration, such as 30m or 24h");
  }
  options.max_lag = parse_duration(flags.max_lag).value_or(Duration());
  if (options.max_lag <= Duration() || options.max_lag > std::chrono::minutes(1))
    return fail("--max-lag takes a positive duration of at most 1m");
  ProfileFlags given = flags.profiles;
  given.config.release_may_change = true;
  Result<Configuration> config = load_config(given);
  if (!config) return fail(config.error());
  Result<ClusterAccess> access = load_kubeconfig(flags.kubeconfig);
  if (!access) return fail(access.error());
  follow_server(*config, access->endpoint);
  options.api_server = std::move(access->endpoint);
  options.profiles = std::move(config->profiles);
  options.features = config->features;
  options.extenders = std::move(config->extenders);
  options.max_backoff = config->backoff.max;
  return options;
}

std::string shadow_report(const ShadowFindings& found, std::string_view format, const NamedRelease& named) {
  if (format == "text") return named.in_text(shadow_text(found, output_palette()));
  if (format == "json") return named.in_json(shadow_json(found));
  return html_page({.command = "shadow",
                    .json = named.in_json(shadow_json(found)),
                    .text = named.in_text(shadow_text(found)),
                    .summary = shadow_summary(found)});
}

Result<Exit> run_shadow(const ShadowFlags& flags) {
  if (flags.secure_port < 0 || flags.secure_port > UINT16_MAX)
    return fail("--secure-port must be from 0 to 65535");
  if (flags.secure_port == 0 && flags.listen.address != ShadowFlags().listen.address)
    return fail("--bind-address needs --secure-port");
  std::optional<ListenOptions> listen;
  if (flags.secure_port != 0) listen.emplace(flags.listen).port = static_cast<uint16_t>(flags.secure_port);
  Result<ShadowOptions> options = shadow_options(flags);
  if (!options) return fail(options.error());
  const NamedRelease named{options->features.release()};
  ShadowProgress progress(options->duration);
  options->on_difference = [&progress](const ShadowDifference& each) { progress.tell(each); };
  const Result<ShadowOutcome> outcome =
      serve_shadow(std::move(*options), listen, [&progress](const Shadow& shadow) { progress.show(shadow); });
  if (!outcome) return fail(outcome.error());
  if (!outcome->is_whole) print_error({"a watch was down at the end, so the last bindings may be missing"});
  const Exit exit = outcome->findings.counts.infeasible > 0 ? Exit::BadNews
                    : outcome->is_whole                     ? Exit::AllWell
                                                            : Exit::NoAnswer;
  return print(shadow_report(outcome->findings, flags.output, named), exit);
}

}  // namespace

Command shadow_command() {
  const auto flags = std::make_shared<ShadowFlags>();
  return {
      .name = "shadow",
      .summary = "Watch the cluster's own scheduler, and compare each binding with berth's decision",
      .details =
          "It only lists and watches. It reports when the time is up, or on Ctrl-C or SIGTERM. The exit code "
          "is 1 if a binding broke a rule of berth's.",
      .examples = {{"Does berth agree with kube-scheduler?", "berth shadow --stock --for 1h"},
                   {"Where would berth's own profile differ?",
                    "berth shadow --for 24h -o html > shadow.html"},
                   {"Follow a configured scheduler, and serve metrics",
                    "berth shadow --config scheduler.yaml --secure-port 10260"}},
      .flags = flags->describe(),
      .run = [flags] { return run_shadow(*flags); }};
}

}  // namespace berth::cli
