#include "live/serving/routes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/json_writer.h"
#include "base/log.h"
#include "base/text.h"
#include "client/http.h"

namespace berth::live {
namespace {

constexpr std::string_view kJsonLinesType = "application/x-ndjson";

HttpResponse not_found() { return {HttpStatus::NotFound, "404 page not found\n"}; }

// One of /healthz, /livez and /readyz.
class Probe {
 public:
  Probe(std::string_view name, std::vector<HealthCheck> checks, Metrics& metrics)
      : name_(name), checks_(std::move(checks)), metrics_(metrics) {
    if (checks_.empty()) checks_.push_back({"ping", [] { return Result<>(); }});
  }

  HttpResponse answer_one(std::string_view name) const {
    const auto check = std::ranges::find(checks_, name, &HealthCheck::name);
    if (check == checks_.end()) return not_found();
    const Result<> outcome = run(*check);
    if (outcome) return {HttpStatus::Ok, "ok"};
    return {HttpStatus::InternalError, fmt::format("internal server error: {}\n", outcome.error().text())};
  }

  // Anyone may read this, so it withholds the reasons.
  HttpResponse answer_all(const std::vector<HttpField>& query) const {
    std::set<std::string> excluded;
    for (const std::string& name : values_of(query, "exclude")) excluded.emplace(trim(name));
    std::string report;
    bool passed = true;
    for (const HealthCheck& check : checks_) {
      if (excluded.erase(check.name) != 0) {
        report += fmt::format("[+]{} excluded: ok\n", check.name);
      } else if (run(check)) {
        report += fmt::format("[+]{} ok\n", check.name);
      } else {
        report += fmt::format("[-]{} failed: reason withheld\n", check.name);
        passed = false;
      }
    }
    if (passed && values_of(query, "verbose").empty()) return {HttpStatus::Ok, "ok"};
    report += warn_of_unknown(excluded) + fmt::format("{} check {}\n", name_, passed ? "passed" : "failed");
    return {passed ? HttpStatus::Ok : HttpStatus::InternalError, report};
  }

 private:
  static std::string warn_of_unknown(const std::set<std::string>& names) {
    if (names.empty()) return {};
    std::vector<std::string> shown;
    for (const std::string& name : names) shown.push_back('"' + printable(name) + '"');
    return fmt::format("warn: some health checks cannot be excluded: no matches for {}\n", join(shown, ","));
  }

  Result<> run(const HealthCheck& check) const {
    Result<> outcome = check.run();
    metrics_.health_checked(name_, check.name, outcome.has_value());
    if (!outcome && log_enabled(2)) {
      log_info("A health check failed",
               {{"probe", name_}, {"check", check.name}, {"err", outcome.error().text()}});
    }
    return outcome;
  }

  std::string_view name_;
  std::vector<HealthCheck> checks_;
  Metrics& metrics_;
};

std::optional<Probe> find_probe(std::string_view name, const ServedContent& content, Metrics& metrics) {
  if (name == "healthz") return Probe(name, content.healthz, metrics);
  if (name == "readyz") return Probe(name, content.readyz, metrics);
  if (name == "livez") return Probe(name, {}, metrics);
  return std::nullopt;
}

}  // namespace

HttpResponse route(const HttpRequest& request, const ServedContent& content, Metrics& metrics) {
  if (request.method != "GET" && request.method != "HEAD") {
    return {HttpStatus::MethodNotAllowed, "only GET and HEAD are served\n"};
  }
  const std::string_view path = request.target.path;
  if (path == "/metrics") return {HttpStatus::Ok, metrics.text(), kPrometheusType};
  if (path == "/metrics/slis") return {HttpStatus::Ok, metrics.health_text(), kPrometheusType};
  if (path == "/configz" && content.config) {
    return {HttpStatus::Ok,
            JsonWriter().open_map().key("componentconfig").raw(content.config()).close_map().take(),
            kJsonType};
  }
  if (path == "/debug/decisions" && content.decisions) {
    Result<std::string> lines = content.decisions(request.target.query);
    if (!lines) return {HttpStatus::BadRequest, printable(lines.error().cause) + '\n'};
    return {HttpStatus::Ok, std::move(*lines), kJsonLinesType};
  }
  const std::vector<std::string_view> segments = split(path.substr(1), '/');
  if (segments.empty() || segments.size() > 2) return not_found();
  const std::optional<Probe> probe = find_probe(segments.front(), content, metrics);
  if (!probe) return not_found();
  return segments.size() == 1 ? probe->answer_all(request.target.query) : probe->answer_one(segments.back());
}

}  // namespace berth::live
