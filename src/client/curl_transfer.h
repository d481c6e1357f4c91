// One libcurl easy handle, set up for an endpoint and used for call after call.
#pragma once

#include <curl/curl.h>

#include <array>

#include "client/credentials.h"
#include "client/loop.h"
#include "client/url.h"

namespace berth::client {

class CurlTransfer {
 public:
  // All three must outlive it.
  CurlTransfer(const Loop& loop, const Endpoint& endpoint, const Url& url);
  CurlTransfer(const CurlTransfer&) = delete;
  CurlTransfer& operator=(const CurlTransfer&) = delete;
  ~CurlTransfer() { curl_easy_cleanup(easy_); }

  CURL* handle() const { return easy_; }
  // The request must stay in place until the handle has left its multi handle.
  void prepare(CallId call, const Request& request, std::shared_ptr<const Credential> credential);
  CallId call() const { return call_; }
  const std::shared_ptr<const Credential>& credential() const { return credential_; }

  int copies_sent() const { return copies_sent_; }
  // When some of the reply last arrived, or Instant::min().
  Instant last_heard() const { return last_heard_; }
  bool has_body() const { return !body_.empty(); }
  // What has arrived of the body since the last time.
  std::string take_body() { return std::exchange(body_, {}); }
  // The reply so far, without its body.
  Reply head() const;
  // Whether an HTTP/2 reply has filled its buffer since the last time. Ask each time that libcurl has run.
  bool take_overflow();
  // Whether the transfer, having ended so, is one that a GOAWAY left out.
  bool was_turned_away(CURLcode code) const;
  std::string describe_failure(CURLcode code) const;

 private:
  struct FreeList {
    void operator()(curl_slist* list) const { curl_slist_free_all(list); }
  };
  using List = std::unique_ptr<curl_slist, FreeList>;

  static void append(List& list, const std::string& line);
  void set_up_tls();
  void set_headers(const Request& request);

  const Loop& loop_;
  const Endpoint& endpoint_;
  const Url& url_;
  CURL* easy_;
  std::string base_;
  List connect_to_;
  List headers_;
  std::shared_ptr<const Credential> credential_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  CallId call_ = 0;
  Instant send_by_;
  Instant last_heard_;
  int copies_sent_ = 0;
  long buffer_bytes_ = 0;
  curl_off_t bytes_noted_ = 0;
  std::string body_;
};

}  // namespace berth::client
