// The input is YAML. Read item by item, with the block scanner and the second thread, it must give the trees
// and lines that libyaml gives alone.
#include "base/text.h"
#include "fuzz/fuzz.h"
#include "fuzz/reading.h"

namespace berth {

void fuzz(std::string_view input) {
  require_objects_or_an_error(input);
  // The character that input/yaml/yaml_dialect.cpp keeps for itself.
  if (lower_case(input).find("fdd0") != input.npos || input.find("\ufdd0") != input.npos) return;
  // A comment in front keeps the text from the JSON reader.
  const std::string text =
      filler_before(input, '#').append(input.find('{') != input.npos ? "#\n" : "").append(input);
  const Reading quick = Reading::item_by_item(text, true);
  const Reading whole = Reading::whole(text, true);
  // Of several faults, they may meet different ones first.
  if (quick.error && whole.error) return;
  // The whole reading keeps duplicate keys, and so does not look for this.
  if (quick.error && quick.error->cause.starts_with("a second object starts here")) return;
  require_same(quick.error.value_or(Error()).text(), whole.error.value_or(Error()).text(),
               "the scanner refuses what libyaml refuses, and nothing else");
  if (!whole.repeats_items) require_same(quick.transcript, whole.transcript, "the scanner reads as libyaml");
}

}  // namespace berth
