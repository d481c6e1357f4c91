#include "client/curl_transfer.h"

#include <fmt/core.h>

namespace berth::client {
namespace {

constexpr long kConnectSeconds = 10;
// The least that libcurl takes. It allocates one for each call.
constexpr long kUploadBufferBytes = 16384;
// Whichever call reads the socket fills the other calls' buffers too, with all that has arrived for them.
// These leave room for that. libcurl's 16 KiB overflow with every list; see take_overflow().
constexpr long kReadBufferBytes = 1L << 20;
constexpr long kWriteReplyBufferBytes = 1L << 16;
// A created object comes back about as it was sent, and most of those are bindings and events. Dozens are
// under way at once, and a buffer below 16 KiB comes from the allocator's small pages.
constexpr size_t kSmallObjectBytes = 1024;
constexpr long kSmallReplyBufferBytes = 16000;
constexpr long kHttpPort = 80;

long buffer_bytes_for(const Request& request) {
  if (request.method == Method::Get) return kReadBufferBytes;
  const bool is_small = request.method == Method::Post && request.body.size() < kSmallObjectBytes;
  return is_small ? kSmallReplyBufferBytes : kWriteReplyBufferBytes;
}

// The text must outlive its use.
void set_blob(CURL* easy, CURLoption option, const std::string& text) {
  curl_blob blob{const_cast<char*>(text.data()), text.size(), CURL_BLOB_NOCOPY};
  curl_easy_setopt(easy, option, text.empty() ? nullptr : &blob);
}

// kubectl leaves names to a SOCKS proxy, which libcurl spells socks5h.
std::string proxy_for_curl(std::string proxy) {
  constexpr std::string_view kSocks = "socks5:";
  return proxy.starts_with(kSocks) ? proxy.replace(0, kSocks.size(), "socks5h:") : proxy;
}

}  // namespace

CurlTransfer::CurlTransfer(const Loop& loop, const Endpoint& endpoint, const Url& url)
    : loop_(loop), endpoint_(endpoint), url_(url), easy_(curl_easy_init()), base_(url.text()) {
  const curl_write_callback on_body = [](char* data, size_t, size_t size, void* self) {
    auto& transfer = *static_cast<CurlTransfer*>(self);
    transfer.last_heard_ = transfer.loop_.now();
    transfer.body_.append(data, size);
    return size;
  };
  const curl_write_callback on_header = [](char*, size_t, size_t size, void* self) {
    auto& transfer = *static_cast<CurlTransfer*>(self);
    transfer.last_heard_ = transfer.loop_.now();
    return size;
  };
  // Runs on an open connection, just before each copy of the request is written.
  const curl_prereq_callback before_sending = [](void* self, char*, char*, int, int) {
    auto& transfer = *static_cast<CurlTransfer*>(self);
    if (transfer.loop_.now() > transfer.send_by_) return CURL_PREREQFUNC_ABORT;
    ++transfer.copies_sent_;
    return CURL_PREREQFUNC_OK;
  };
  curl_easy_setopt(easy_, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(easy_, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(easy_, CURLOPT_PREREQFUNCTION, before_sending);
  for (const CURLoption option :
       {CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_PREREQDATA, CURLOPT_PRIVATE}) {
    curl_easy_setopt(easy_, option, this);
  }
  curl_easy_setopt(easy_, CURLOPT_ERRORBUFFER, error_.data());
  curl_easy_setopt(easy_, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy_, CURLOPT_USERAGENT, "berth");
  curl_easy_setopt(easy_, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(easy_, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(easy_, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(easy_, CURLOPT_UPLOAD_BUFFERSIZE, kUploadBufferBytes);
  if (endpoint.compress) curl_easy_setopt(easy_, CURLOPT_ACCEPT_ENCODING, "gzip");
  // Setting both keeps libcurl from reading the environment by rules of its own.
  curl_easy_setopt(easy_, CURLOPT_PROXY, proxy_for_curl(endpoint.proxy).c_str());
  curl_easy_setopt(easy_, CURLOPT_NOPROXY, "");
  // For an HTTP proxy whose address has no port, libcurl's own choice is 1080.
  if (!endpoint.proxy.starts_with("https:") && !endpoint.proxy.starts_with("socks"))
    curl_easy_setopt(easy_, CURLOPT_PROXYPORT, kHttpPort);
  // kubectl trusts the server's authorities for the proxy too.
  set_blob(easy_, CURLOPT_PROXY_CAINFO_BLOB, endpoint.authority);
  curl_easy_setopt(easy_, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  if (url.is_tls()) set_up_tls();
}

void CurlTransfer::set_up_tls() {
  curl_easy_setopt(easy_, CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_2TLS});
  curl_easy_setopt(easy_, CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
  curl_easy_setopt(easy_, CURLOPT_PIPEWAIT, 1L);
  if (!endpoint_.authority.empty() || endpoint_.insecure) {
    curl_easy_setopt(easy_, CURLOPT_CAINFO, nullptr);
    curl_easy_setopt(easy_, CURLOPT_CAPATH, nullptr);
    set_blob(easy_, CURLOPT_CAINFO_BLOB, endpoint_.authority);
  }
  if (endpoint_.insecure) {
    curl_easy_setopt(easy_, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(easy_, CURLOPT_SSL_VERIFYHOST, 0L);
  }
  if (!endpoint_.tls_server_name.empty()) {
    // libcurl takes the name to verify from the URL, so the URL gets it and the real host goes here.
    Url named = url_;
    named.host = endpoint_.tls_server_name;
    base_ = named.text();
    append(connect_to_, "::" + url_.authority());
    curl_easy_setopt(easy_, CURLOPT_CONNECT_TO, connect_to_.get());
  }
}

void CurlTransfer::append(List& list, const std::string& line) {
  list.reset(curl_slist_append(list.release(), line.c_str()));
}

void CurlTransfer::set_headers(const Request& request) {
  headers_.reset();
  append(headers_, fmt::format("Accept: {}", request.accept));
  if (request.method != Method::Get) {
    append(headers_, fmt::format("Content-Type: {}", request.content_type));
    append(headers_, "Expect:");
  }
  if (connect_to_) append(headers_, "Host: " + url_.authority());
  if (credential_ && !credential_->authorization.empty()) {
    append(headers_, "Authorization: " + credential_->authorization);
  }
  if (url_.is_tls()) {
    for (const std::string& line : endpoint_.headers) append(headers_, line);
  }
  curl_easy_setopt(easy_, CURLOPT_HTTPHEADER, headers_.get());
}

void CurlTransfer::prepare(CallId call, const Request& request,
                           std::shared_ptr<const Credential> credential) {
  call_ = call;
  send_by_ = request.send_by;
  last_heard_ = Instant::min();
  copies_sent_ = 0;
  bytes_noted_ = 0;
  error_.front() = '\0';
  body_.clear();
  if (credential != credential_) {
    credential_ = std::move(credential);
    set_blob(easy_, CURLOPT_SSLCERT_BLOB, credential_->certificate);
    set_blob(easy_, CURLOPT_SSLKEY_BLOB, credential_->key);
  }
  buffer_bytes_ = buffer_bytes_for(request);
  curl_easy_setopt(easy_, CURLOPT_BUFFERSIZE, buffer_bytes_);
  curl_easy_setopt(easy_, CURLOPT_URL, (base_ + request.path).c_str());
  if (request.method == Method::Get) {
    curl_easy_setopt(easy_, CURLOPT_HTTPGET, 1L);
  } else {
    curl_easy_setopt(easy_, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    curl_easy_setopt(easy_, CURLOPT_POSTFIELDS, request.body.data());
  }
  curl_easy_setopt(easy_, CURLOPT_CUSTOMREQUEST, method_name(request.method));
  set_headers(request);
}

Reply CurlTransfer::head() const {
  long status = 0;
  curl_off_t retry_after = 0;
  const char* content_type = nullptr;
  curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(easy_, CURLINFO_RETRY_AFTER, &retry_after);
  curl_easy_getinfo(easy_, CURLINFO_CONTENT_TYPE, &content_type);
  Reply reply{.status = static_cast<int>(status), .copies_sent = copies_sent_};
  if (content_type != nullptr) reply.content_type = content_type;
  constexpr curl_off_t kLongestRetrySeconds = 60;
  if (retry_after > 0) reply.retry_after = std::chrono::seconds(std::min(retry_after, kLongestRetrySeconds));
  return reply;
}

// libcurl 7.88 suspends a connection's HTTP/2 parser when a buffer overflows, and resumes it only for new
// bytes from the server. Until then it withholds what it has read already, such as the end of the reply.
bool CurlTransfer::take_overflow() {
  long head = 0;
  long version = 0;
  curl_off_t body = 0;
  curl_easy_getinfo(easy_, CURLINFO_HEADER_SIZE, &head);
  curl_easy_getinfo(easy_, CURLINFO_SIZE_DOWNLOAD_T, &body);
  curl_easy_getinfo(easy_, CURLINFO_HTTP_VERSION, &version);
  // Until this call hears anything, the counts may be the last call's.
  const curl_off_t bytes = last_heard_ == Instant::min() ? 0 : head + body;
  return bytes - std::exchange(bytes_noted_, bytes) >= buffer_bytes_ && version == CURL_HTTP_VERSION_2_0;
}

// libcurl sends such a request again by itself, unless it was the last on its connection. That one it fails
// with this code. A stream that the server resets has another.
bool CurlTransfer::was_turned_away(CURLcode code) const {
  return code == CURLE_HTTP2 && last_heard_ == Instant::min();
}

std::string CurlTransfer::describe_failure(CURLcode code) const {
  if (code == CURLE_ABORTED_BY_CALLBACK) return "the request was too late to be sent";
  return error_.front() == '\0' ? curl_easy_strerror(code) : error_.data();
}

}  // namespace berth::client
