// The input is an archive, a gzip file, a dump with logs or Helm's output. Since checksums stop most edits to
// a packed file, it is also packed here, and must then give the objects that it gives unpacked.
#include <zlib.h>

#include "base/hash.h"
#include "base/json_writer.h"
#include "fuzz/fuzz.h"
#include "input/bytes/archive.h"
#include "input/dumps/must_gather.h"
#include "input/parse_objects.h"
#include "input/tar.h"

namespace berth {
namespace {

std::string gzip_member(std::string text) {
  constexpr int kSmallGzipWindow = 16 + 9;
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kSmallGzipWindow, 1, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  require(deflate(&stream, Z_FINISH) == Z_STREAM_END, "zlib packs it");
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

// Each object with its line and template, and then any error, as if bytes were a file.
std::string transcript_of(std::string_view bytes) {
  std::string transcript;
  const Result<> read = parse_objects(bytes, "input", {}, [&](const InputObject& object) {
    transcript += fmt::format("{} {} {}\n", object.source.line, object.rendered_from,
                              JsonWriter().value(object.tree).take());
    return Result<>();
  });
  if (read) return transcript;
  require(read.error().source.file.starts_with("input") && !read.error().cause.empty(),
          "an error names the file and the cause");
  return fmt::format("{}{}: {}", transcript, read.error().source.line, read.error().cause);
}

}  // namespace

void fuzz(std::string_view input) {
  const GatheredFile place = gathered_file(input.substr(0, input.find('\n')));
  require(place.holds_resources || (!place.kind && !place.is_telltale), "only a gather's path has a kind");

  const std::string plain = transcript_of(input);
  if (is_archive(input) != false || is_compressed(input)) return;
  const std::string text(input);
  const size_t cut = hash_text(input) % (input.size() + 1);
  const std::string gzip = gzip_member(text.substr(0, cut)) + gzip_member(text.substr(cut));
  require_same(transcript_of(gzip), plain, "gzip changes nothing");
  const std::string tar =
      tar_entry("notes.txt", text) + tar_entry("a/b.yaml", cut % 3 == 0 ? gzip : text) + tar_end();
  require_same(transcript_of(cut % 2 == 0 ? tar : gzip_member(tar)), plain, "tar changes nothing");
}

}  // namespace berth
