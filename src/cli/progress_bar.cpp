#include "cli/progress_bar.h"

#include "base/format.h"
#include "cli/output.h"

namespace berth::cli {

ProgressBar::ProgressBar()
    : enabled_(errors_go_to_terminal()), next_draw_(Clock::now() + std::chrono::milliseconds(400)) {}

void ProgressBar::show(std::string_view task, int64_t done, int64_t total) {
  constexpr int64_t kBarWidth = 24;
  constexpr std::chrono::milliseconds kFrame(100);
  if (!enabled_ || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + kFrame;
  if (total <= 0) return print_status(fmt::format("{}: {}", task, done));
  const std::string filled(kBarWidth * std::min(done, total) / total, '#');
  print_status(fmt::format("{} [{:<{}}] {}/{}", task, filled, kBarWidth, done, total));
}

}  // namespace berth::cli
