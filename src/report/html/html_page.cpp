#include "report/html/html_page.h"

#include <openssl/sha.h>

#include "base/base64.h"
#include "base/format.h"
#include "report/census_report.h"
#include "report/html/assets.h"
#include "report/parts.h"

namespace berth::report {
namespace {

// The policy allows the page's own style and script, and nothing else: no other source, and no markup from
// text.
constexpr std::string_view kSkeleton = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '{style_hash}'; script-src '{script_hash}'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>berth {command}</title>
<style>{style}</style>
</head>
<body>
<p class="command">berth {command}</p>
<main><pre>{text}</pre></main>
<script type="application/json" id="data">{data}</script>
<script type="module">{script}</script>
</body>
</html>
)";

std::string policy_hash(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return "sha256-" + encode_base64(std::string(digest.begin(), digest.end()));
}

// Without a "<", nothing in it can end the element that holds it.
std::string inert_json(std::string_view json) {
  std::string out;
  out.reserve(json.size());
  for (const char& c : json) out += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return out;
}

void write_remarks(JsonWriter& json, std::span<const Remark> remarks) {
  constexpr auto kLevels = std::to_array({"pass", "unknown", "note", "warning", "error"});
  json.key("remarks").open_list();
  for (const Remark& remark : remarks) {
    json.open_map().field("level", kLevels.at(static_cast<size_t>(remark.level))).field("rule", remark.rule);
    json.field("subject", remark.subject)
        .field("summary", remark.summary)
        .field("source", place_text(remark.source, remark.rendered_from));
    write_list(json, "details", remark.details);
    json.close_map();
  }
  json.close_list();
}

std::string page_data(const PageContent& content) {
  JsonWriter json;
  json.open_map().field("command", content.command).key("report").raw(content.json);
  json.field("summary", content.summary);
  write_nodes(json.key("before"), content.before);
  write_nodes(json.key("after"), content.after);
  write_remarks(json, content.remarks);
  return inert_json(json.close_map().take());
}

}  // namespace

std::string html_page(const PageContent& content) {
  return fmt::format(kSkeleton, fmt::arg("command", content.command), fmt::arg("style", page_style()),
                     fmt::arg("style_hash", policy_hash(page_style())), fmt::arg("script", page_script()),
                     fmt::arg("script_hash", policy_hash(page_script())),
                     fmt::arg("text", xml_text(content.text)), fmt::arg("data", page_data(content)));
}

}  // namespace berth::report
