// matches(), find() and findAll().
#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

const Regex& paid_regex(Call& call) {
  call.costs(match_cost(count_code_points(call[0].text()), count_code_points(call[1].text())));
  return call.regex();
}

Val matches(Call& call) {
  const Regex& regex = paid_regex(call);
  return regex.error() ? Val::error(*regex.error())
                       : Val::of_bool(regex.matches(call[0].text(), call.meter()));
}

Val find_first(Call& call) {
  const Regex& regex = paid_regex(call);
  if (regex.error()) return Val::error("Illegal regex: " + *regex.error());
  return call[0].part(regex.find(call[0].text(), 0, call.meter()).value_or(""));
}

Val find_all(Call& call) {
  const Regex& regex = paid_regex(call);
  if (regex.error()) return Val::error("Illegal regex: " + *regex.error());
  const std::string_view text = call[0].text();
  const uint64_t most = call.size() == 3 ? call[2].natural() : text.size() + 1;
  std::vector<Val> found;
  std::optional<size_t> last_end;
  for (size_t from = 0; from <= text.size() && found.size() < most;) {
    call.meter().work(2 * sizeof(Val));
    const std::optional<std::string_view> match = regex.find(text, from, call.meter());
    if (!match) break;
    const size_t end = match->end() - text.begin();
    // An empty match right after another does not count.
    if (!match->empty() || end != last_end) found.push_back(call[0].part(*match));
    last_end = end;
    from = end > from ? end : from + std::max<size_t>(first_code_point(text.substr(from)).size(), 1);
  }
  return Val::of_list(std::move(found));
}

}  // namespace

Overloads regex_functions() {
  using enum Val::Type;
  return {
      {"matches", kGlobal, {String, String}, matches},
      {"matches", kGlobal, {Any, Any}, refuse_plainly},
      {"matches", kMember, {String, String}, matches},
      {"matches", kMember, {Any, Any}, refuse_plainly},
      {"find", kMember, {String, String}, find_first},
      {"find", kMember, {Any, Any}, refuse_plainly},
      {"findAll", kMember, {String, String}, find_all},
      {"findAll", kMember, {Any, Any}, refuse_plainly},
      {"findAll", kMember, {String, String, Int}, find_all},
      {"findAll", kMember, {Any, Any, Any}, refuse_plainly},
  };
}

}  // namespace berth::cel
