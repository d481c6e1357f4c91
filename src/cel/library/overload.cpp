#include "cel/library/overload.h"

#include <cassert>
#include <tuple>

#include "cel/go_text.h"

namespace berth::cel {
namespace {

auto signature_of(const Overload& overload) {
  return std::tuple(overload.name, overload.style, overload.parameters.size());
}

Overloads all_overloads() {
  Overloads all;
  for (const auto library :
       {address_functions, conversion_functions, list_functions, named_format_functions, operator_functions,
        optional_functions, quantity_functions, regex_functions, semver_functions, set_functions,
        string_format_functions, string_functions, time_functions, url_functions})
    std::ranges::move(library(), std::back_inserter(all));
  assert(std::ranges::all_of(all,
                             [](const Overload& each) { return each.parameters.size() <= kMostArguments; }));
  std::ranges::stable_sort(all, {}, signature_of);
  return all;
}

}  // namespace

std::span<const Overload> find_overloads(std::string_view name, bool has_receiver, size_t arguments) {
  static const Overloads kAll = all_overloads();
  const auto found = std::ranges::equal_range(
      kAll, std::tuple(name, has_receiver ? kMember : kGlobal, arguments), {}, signature_of);
  return {found.begin(), found.end()};
}

Val Call::dispatch() {
  const auto takes = [](Type parameter, const Val& argument) {
    return parameter == Type::Any || parameter == argument.type();
  };
  for (const Overload& overload : expr_.overloads) {
    if (!std::equal(overload.parameters.begin(), overload.parameters.end(), arguments_.begin(), takes))
      continue;
    for (size_t i = 0; i < arguments_.size(); ++i) {
      const Type parameter = overload.parameters[i];
      if (parameter == Type::List) arguments_[i] = built(arguments_[i], meter_);
      if (parameter == Type::String || parameter == Type::Bytes) meter_.work(arguments_[i].text().size());
    }
    Val result = overload.function(*this);
    if (result.is_error()) meter_.work(sizeof(std::string) + result.cause().size());
    return result;
  }
  meter_.work(16 * kStepsPerVisit);
  return mismatch();
}

Val Call::mismatch() const {
  std::string text = "no such overload: " + expr_.name + "(";
  for (size_t i = 0; i < arguments_.size(); ++i)
    text.append(i > 0 ? ", " : "").append(arguments_[i].type_name());
  return Val::error(text + ")");
}

Val comparison_result(const Call& call, std::weak_ordering found) {
  if (call.name() == "compareTo") return Val::of_int(found < 0 ? -1 : found > 0 ? 1 : 0);
  return Val::of_bool(call.name() == "isLessThan" ? found < 0 : found > 0);
}

void Call::costs_passes(uint64_t passes) {
  costs(pass_cost(passes * count_code_points(arguments_[0].text())));
}

}  // namespace berth::cel
