#include "debugger/inspector/web_server.h"

#include <poll.h>
#include <sys/socket.h>

#include <utility>

#include "debugger/inspector/discovery.h"
#include "debugger/protocol/inbox.h"
#include "debugger/protocol/sockets.h"
#include "vm/stack/background.h"
#include "vm/support/beast.h"

namespace weft::debugger {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;

constexpr int kMaxGreetings = 32, kSecondsForRequest = 10;

// A blocking socket, as Beast's SyncStream. Beast's state is for one thread at a time, yet others must be able to send
// while the reader waits. So all hold a lock, and the reader lets go of it here.
class Wire {
 public:
  using executor_type = asio::io_context::executor_type;

  Wire(int socket, std::mutex& mutex) : socket_(socket), mutex_(mutex) {}

  // For a timer that is never started.
  static executor_type get_executor() {
    [[clang::no_destroy]] static asio::io_context context;
    return context.get_executor();
  }

  template <class Buffers>
  size_t read_some(const Buffers& buffers, beast::error_code& error) {
    error = {};
    for (asio::mutable_buffer buffer : beast::buffers_range_ref(buffers)) {
      if (buffer.size() == 0) continue;
      mutex_.unlock();
      ssize_t count = TEMP_FAILURE_RETRY(recv(socket_, buffer.data(), buffer.size(), 0));
      mutex_.lock();
      if (count <= 0) error = asio::error::eof;
      return std::max<ssize_t>(count, 0);
    }
    return 0;
  }

  template <class Buffers>
  size_t write_some(const Buffers& buffers, beast::error_code& error) {
    std::string bytes = beast::buffers_to_string(buffers);
    ssize_t count = TEMP_FAILURE_RETRY(send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    error = count < 0 ? asio::error::broken_pipe : beast::error_code();
    return std::max<ssize_t>(count, 0);
  }

  // The concept asks for these two, which would throw.
  template <class Buffers>
  size_t read_some(const Buffers& buffers);
  template <class Buffers>
  size_t write_some(const Buffers& buffers);

  friend void beast_close_socket(Wire& wire) { shutdown(wire.socket_, SHUT_RDWR); }
  friend void teardown(beast::role_type, Wire& wire, beast::error_code& error) {
    error = {};
    beast_close_socket(wire);
  }

 private:
  int socket_;
  std::mutex& mutex_;
};

class WebSocket final : public Connection {
 public:
  explicit WebSocket(int socket) : Connection(socket, socket), stream_(socket, mutex_) {
    stream_.read_message_max(Deframer::kMaxBodyBytes);
    stream_.auto_fragment(false);
  }

  bool speaks_devtools() const override { return true; }

  // Answers the request. True if it has opened the WebSocket.
  bool greet(const Discovery& discovery) {
    std::lock_guard lock(mutex_);
    Request request;
    beast::flat_buffer buffer;
    beast::error_code error;
    set_patience(kSecondsForRequest);
    http::read(stream_.next_layer(), buffer, request, error);
    set_patience(0);
    if (error || request.method() != http::verb::get) return reply(http::status::bad_request, "Only GET is served.\n");
    std::string_view host = request[http::field::host];
    if (request.count(http::field::host) != 1 || !is_own_host(host))
      return reply(http::status::forbidden, "Host must be 127.0.0.1 or localhost.\n");
    size_t origins = request.count(http::field::origin);
    if (origins > 1 || (origins == 1 && !is_own_origin(request[http::field::origin])))
      return reply(http::status::forbidden, "No web page may connect.\n");
    if (std::optional<std::string> page = discovery.page_at(request.target(), host))
      return reply(http::status::ok, *page);
    if (!discovery.is_socket(request.target())) return reply(http::status::not_found, "See /json/list.\n");
    stream_.accept(request, error);
    return !error;
  }

  void send_text(std::string_view body) override {
    std::lock_guard lock(mutex_);
    beast::error_code ignored;
    stream_.write(asio::const_buffer(body.data(), body.size()), ignored);
  }

  std::optional<std::string> receive() override {
    std::lock_guard lock(mutex_);
    beast::flat_buffer buffer;
    beast::error_code error;
    stream_.read(buffer, error);
    return error ? std::nullopt : std::optional(beast::buffers_to_string(buffer.data()));
  }

 private:
  using Request = http::request<http::empty_body>;

  void set_patience(int seconds) const {
    timeval limit{.tv_sec = seconds};
    setsockopt(descriptor(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  }

  bool reply(http::status status, std::string body) {
    constexpr unsigned kVersion = 11;
    http::response<http::string_body> response(status, kVersion);
    response.set(http::field::content_type,
                 status == http::status::ok ? "application/json; charset=UTF-8" : "text/plain; charset=UTF-8");
    response.keep_alive(false);
    response.content_length(body.size());
    response.body() = std::move(body);
    beast::error_code ignored;
    http::write(stream_.next_layer(), response, ignored);
    return false;
  }

  std::mutex mutex_;
  beast::websocket::stream<Wire, false> stream_;
};

}  // namespace

void serve_web(int listener, const Discovery& discovery, Inbox& inbox) {
  // The first timer starts Asio's timer service, which opens descriptors. That is done now, since it would throw later
  // if the program had used them all up.
  asio::steady_timer first_timer(Wire::get_executor());
  start_in_background([listener, discovery, &inbox] {
    using namespace std::chrono_literals;
    static std::atomic<int> greetings = 0;
    for (pollfd waiting{listener, POLLIN, 0}; poll(&waiting, 1, -1) > 0;) {
      int socket = greetings < kMaxGreetings ? accept_own_user(listener) : -1;
      if (socket < 0) {
        std::this_thread::sleep_for(20ms);
        continue;
      }
      greetings++;
      start_in_background([socket, discovery, &inbox] {
        if (auto peer = std::make_shared<WebSocket>(socket); peer->greet(discovery)) inbox.adopt(peer);
        greetings--;
      }).detach();
    }
  }).detach();
}

}  // namespace weft::debugger
