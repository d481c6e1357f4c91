// The formats that CI systems read, for any command that has findings.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "report/room.h"

namespace berth::report {

struct Remark {
  // A Pass is a test that JUnit lists; the other formats leave it out.
  enum class Level : uint8_t { Pass, Unknown, Note, Warning, Error };

  Level level = Level::Error;
  std::string rule;     // a code, such as "Rejected"
  std::string subject;  // "Deployment/shop/web"
  std::string summary;  // one line
  std::vector<std::string> details;
  Source source;
  std::string rendered_from;  // a Helm template
};

// "out.yaml:12", or "out.yaml:12, from shop/templates/web.yaml".
std::string place_text(const Source& source, std::string_view rendered_from);

// In the format "sarif" (2.1.0), "junit" (a test case for each remark) or "github" (workflow commands).
std::string ci_report(std::string_view format, std::string_view suite, std::span<const Remark> remarks);

// For an element's content or a quoted attribute, in XML or HTML. Each line is made printable(), which leaves
// no character that XML forbids.
std::string xml_text(std::string_view text);

}  // namespace berth::report
