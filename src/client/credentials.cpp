#include "client/credentials.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/log.h"
#include "base/text.h"
#include "client/pem.h"

namespace berth::client {
namespace {

using namespace std::chrono_literals;

constexpr Duration kRereadEvery = 10s;
// However often the server refuses or the plugin fails.
constexpr Duration kLeastBetweenRefreshes = 1s;

Result<std::string> read_secret(const std::string& path) {
  auto text = read_small_file(path);
  if (text && trim(*text).empty()) return fail("the file is empty", {path});
  return text;
}

// A user with a token besides can do without the token's file, and then keeps the last authorization.
Result<Credential> read_files(const Login& login, const Credential& last) {
  constexpr std::string_view kBearer = "Bearer ";
  Credential credential = login.fixed;
  if (!login.token_file.empty()) {
    const auto token = read_secret(login.token_file);
    if (!token && !login.fixed.authorization.starts_with(kBearer)) return fail(token.error());
    credential.authorization = token ? fmt::format("{}{}", kBearer, trim(*token)) : last.authorization;
  }
  for (const auto& [path, field] : {std::pair(&login.certificate_file, &credential.certificate),
                                    std::pair(&login.key_file, &credential.key)}) {
    if (path->empty()) continue;
    auto text = read_secret(*path);
    if (!text) return fail(text.error());
    *field = std::move(*text);
  }
  return credential.check().map([&] { return credential; });
}

}  // namespace

Result<std::string> read_small_file(const std::string& path) {
  constexpr size_t kLargest = size_t{64} << 20U;
  constexpr size_t kBlock = 4096;
  const auto failure = [&] {
    return fail("cannot read it: " + std::generic_category().message(errno), {path});
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) return failure();
  std::string text;
  std::array<char, kBlock> block{};
  while (std::feof(file.get()) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) return failure();
    if (text.size() > kLargest) return fail("the file is too large", {path});
  }
  return text;
}

Result<std::shared_ptr<Credentials>> Credentials::open(Login login) {
  auto first = read_files(login, login.fixed);
  if (!first) return fail(first.error());
  return std::make_shared<Credentials>(std::move(login), std::move(*first));
}

Credentials::Credentials(Login login, Credential first)
    : login_(std::move(login)), current_(std::make_shared<const Credential>(std::move(first))) {}

Result<std::shared_ptr<const Credential>> Credentials::current(Instant now) {
  const std::scoped_lock lock(mutex_);
  if (now < fresh_until_ || now < refreshed_ + kLeastBetweenRefreshes) return current_;
  if (login_.plugin) return from_plugin(now);
  reread_files(now);
  return current_;
}

void Credentials::refused(const std::shared_ptr<const Credential>& credential) {
  const std::scoped_lock lock(mutex_);
  if (current_ && *current_ == credential) fresh_until_ = Instant::min();
}

// A file can be caught halfway through its replacement, so a failure keeps what worked.
void Credentials::reread_files(Instant now) {
  refreshed_ = now;
  fresh_until_ = now + kRereadEvery;
  auto found = read_files(login_, **current_);
  if (!found) return log_warning("Keeping the earlier credentials", {{"err", found.error().text()}});
  if (*found != **current_) current_ = std::make_shared<const Credential>(std::move(*found));
}

Result<std::shared_ptr<const Credential>> Credentials::from_plugin(Instant now) {
  if (!answer_.valid()) {
    std::packaged_task<Result<ExecCredential>(std::stop_token)> task(
        [plugin = *login_.plugin](const std::stop_token& stop) { return run_exec_plugin(plugin, stop); });
    answer_ = task.get_future();
    runner_ = std::jthread(std::move(task));
  }
  if (answer_.wait_for(0s) != std::future_status::ready) return nullptr;
  auto answer = answer_.get();
  refreshed_ = now;
  if (!answer) return current_ = fail(answer.error());
  const Time wall = std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
  fresh_until_ = answer->expires ? now + (*answer->expires - wall) : Instant::max();
  if (!current_ || **current_ != answer->credential) {
    current_ = std::make_shared<const Credential>(std::move(answer->credential));
  }
  return current_;
}

}  // namespace berth::client
