#include "vm/node/threads/port.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "vm/stack/fork_observer.h"

namespace weft::js::node {
namespace {

// One lock serves all ports. No message may be destroyed under it, since that may close the ports in the message.
struct Exchange {
  static Exchange& get() {
    [[clang::no_destroy]] static Exchange exchange;
    return exchange;
  }

  ForkSafeMutex mutex;
  std::multimap<std::string, Port*> groups;
};

}  // namespace

void Port::entangle(Port& first, Port& second) {
  first.peer_ = &second;
  second.peer_ = &first;
}

void Port::join(const std::string& name) {
  std::lock_guard lock(Exchange::get().mutex);
  group_ = name;
  Exchange::get().groups.emplace(name, this);
}

void Port::close() {
  std::deque<std::shared_ptr<const Message>> unread;
  std::lock_guard lock(Exchange::get().mutex);
  unread.swap(queue_);
  if (std::exchange(group_, std::nullopt))
    std::erase_if(Exchange::get().groups, [this](const auto& member) { return member.second == this; });
  if (Port* peer = std::exchange(peer_, nullptr)) {
    peer->peer_ = nullptr;
    peer->bell_.ring();
  }
}

bool Port::send(const std::shared_ptr<const Message>& message) {
  std::unique_lock lock(Exchange::get().mutex);
  if (group_) {
    for (auto [member, end] = Exchange::get().groups.equal_range(*group_); member != end; ++member) {
      if (member->second == this) continue;
      member->second->queue_.push_back(message);
      member->second->bell_.ring();
    }
  }
  bool is_lost = std::ranges::any_of(message->ports, [this](const auto& port) { return port.get() == peer_; });
  if (!peer_ || is_lost) return is_lost;
  peer_->queue_.push_back(message);
  Bell bell = peer_->bell_;
  lock.unlock();  // Otherwise the thread that wakes would only wait for the lock.
  bell.ring();
  return false;
}

std::shared_ptr<const Message> Port::take() {
  std::lock_guard lock(Exchange::get().mutex);
  if (queue_.empty()) return nullptr;
  std::shared_ptr<const Message> message = std::move(queue_.front());
  queue_.pop_front();
  return message;
}

size_t Port::waiting_count() const {
  std::lock_guard lock(Exchange::get().mutex);
  return queue_.size();
}

bool Port::has_ended() const {
  std::lock_guard lock(Exchange::get().mutex);
  return queue_.empty() && !peer_ && !group_;
}

void Port::set_bell(Bell bell) {
  std::lock_guard lock(Exchange::get().mutex);
  bell_ = std::move(bell);
}

void Port::ring() {
  std::lock_guard lock(Exchange::get().mutex);
  bell_.ring();
}

}  // namespace weft::js::node
