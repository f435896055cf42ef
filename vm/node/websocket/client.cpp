#include "vm/node/websocket/client.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <functional>

#include "vm/support/beast.h"

namespace weft::js::node {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;

struct WebSocketClient::Scheduler {
  void run() {
    context.restart();
    context.poll();
  }

  asio::io_context context{1};
  asio::steady_timer timer{context};  // Each stream has one, and the first makes Asio open its descriptors.
};

namespace {

// Memory, as Beast's AsyncStream. A write is done at once, and a read waits for `offer`.
class Wire {
 public:
  using executor_type = asio::io_context::executor_type;

  Wire(asio::io_context& context, std::string& output) : executor_(context.get_executor()), output_(output) {}

  executor_type get_executor() const { return executor_; }

  // The bytes must last until they are replaced.
  void offer(std::string_view bytes) {
    input_ = bytes;
    if (!input_.empty() && waiting_read_) std::exchange(waiting_read_, nullptr)();
  }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    waiting_read_ = [this, buffers, held = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))] {
      size_t count = asio::buffer_copy(buffers, asio::buffer(input_.data(), input_.size()));
      input_.remove_prefix(count);
      complete(std::move(*held), count);
    };
    offer(input_);
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    std::string bytes = beast::buffers_to_string(buffers);
    output_ += bytes;
    complete(std::forward<Handler>(handler), bytes.size());
  }

  // The script closes the socket.
  friend void beast_close_socket(Wire&) {}
  template <class Handler>
  friend void async_teardown(beast::role_type, Wire& wire, Handler&& handler) {
    wire.complete(std::forward<Handler>(handler));
  }

 private:
  template <class Handler, class... Results>
  void complete(Handler&& handler, Results... results) {
    asio::post(executor_, beast::bind_front_handler(std::forward<Handler>(handler), beast::error_code(), results...));
  }

  executor_type executor_;
  std::string& output_;
  std::string_view input_;
  std::function<void()> waiting_read_;
};

// The scheduler's queue is empty whenever a call returns. So no handler outlives the client, except the pending read,
// which the client owns.
class Client final : public WebSocketClient {
 public:
  Client(std::shared_ptr<Scheduler> scheduler, const Request& request)
      : scheduler_(std::move(scheduler)), stream_(scheduler_->context, output) {
    websocket::permessage_deflate compression;
    compression.client_enable = true;
    stream_.set_option(compression);
    stream_.set_option(websocket::stream_base::decorator([headers = request.headers](websocket::request_type& head) {
      for (size_t index = 0; index + 1 < headers.size(); index += 2) head.set(headers[index], headers[index + 1]);
    }));
    stream_.auto_fragment(false);
    stream_.read_message_max(request.longest_message);
    stream_.async_handshake(response_, request.host, request.target, [this](beast::error_code error) {
      if (error) return fail(error, response_.result_int());
      is_open_ = true;
      events.push_back({.kind = Event::kOpen,
                        .content = std::string(response_[beast::http::field::sec_websocket_protocol]),
                        .extensions = std::string(response_[beast::http::field::sec_websocket_extensions])});
      read();
    });
    scheduler_->run();
  }

  void receive(std::string_view bytes) override {
    stream_.next_layer().offer(bytes);
    scheduler_->run();
    stream_.next_layer().offer({});
  }

  void send(std::string_view message, bool is_text) override {
    if (!is_open_) return;
    stream_.text(is_text);
    stream_.async_write(asio::buffer(message.data(), message.size()), [](beast::error_code, size_t) {});
    scheduler_->run();
  }

  void close(uint16_t code, std::string_view reason) override {
    if (!std::exchange(is_open_, false)) return;
    websocket::close_reason farewell(code);
    farewell.reason = reason.substr(0, farewell.reason.max_size());
    stream_.async_close(farewell, [this](beast::error_code error) { end(error ? error : websocket::error::closed); });
    scheduler_->run();
  }

 private:
  void fail(beast::error_code error, unsigned status = 0) {
    events.push_back({Event::kFailure, error.message(), static_cast<uint16_t>(status), {}});
  }

  void read() {
    stream_.async_read(message_, [this](beast::error_code error, size_t) {
      if (error == asio::error::operation_aborted) return;  // A close has taken over.
      if (error) return end(error);
      events.push_back(
          {stream_.got_text() ? Event::kText : Event::kBinary, beast::buffers_to_string(message_.data()), 0, {}});
      message_ = {};
      read();
    });
  }

  void end(beast::error_code error) {
    is_open_ = false;
    if (std::exchange(has_ended_, true)) return;
    if (error != websocket::error::closed) return fail(error);
    const websocket::close_reason& farewell = stream_.reason();
    events.push_back({Event::kClose, {farewell.reason.begin(), farewell.reason.end()}, farewell.code, {}});
  }

  std::shared_ptr<Scheduler> scheduler_;
  websocket::response_type response_;
  beast::flat_buffer message_;
  websocket::stream<Wire> stream_;
  bool is_open_ = false;
  bool has_ended_ = false;
};

}  // namespace

// Asio would end the process if it could not open its descriptors, so this tries first.
std::shared_ptr<WebSocketClient::Scheduler> WebSocketClient::create_scheduler() {
  int trials[3];
  for (int& trial : trials) trial = open("/", O_PATH | O_CLOEXEC);
  for (int trial : trials) ::close(trial);
  return std::ranges::count(trials, -1) == 0 ? std::make_shared<Scheduler>() : nullptr;
}

std::unique_ptr<WebSocketClient> WebSocketClient::start(std::shared_ptr<Scheduler> scheduler, const Request& request) {
  return std::make_unique<Client>(std::move(scheduler), request);
}

}  // namespace weft::js::node
